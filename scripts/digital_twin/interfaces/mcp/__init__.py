"""The agent's way in: a Model Context Protocol server over stdio."""
