"""A live session in a client: its start, its prompts, its directives and its tool gate."""
