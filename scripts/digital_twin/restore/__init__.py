"""Putting a backup in place, and repairing a damaged database."""
