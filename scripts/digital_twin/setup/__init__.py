"""Making a home, checking it, and the demo."""
