"""The ways in. They only translate to and from operations."""
