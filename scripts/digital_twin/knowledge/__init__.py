"""The knowledge base: notes, the wiki and saved outputs."""
