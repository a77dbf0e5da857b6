"""From what the owner said to what the twin knows: recording, proposing, interviews, studies and finalizing."""
