"""Goals, skills, suggestions, and the owner's approval of what the agent does."""
