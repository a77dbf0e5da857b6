"""What is known about the owner, how sure it is, and what to ask next."""
