"""The owner's local page, and the HTTP API for their scripts."""
