"""Other programs: the agent's files, the clients that the twin is connected to, and models run by command."""
