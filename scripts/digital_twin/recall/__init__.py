"""Find messages, documents and observations again."""
