"""What an agent is told about the owner."""
