"""One small module for each format."""
