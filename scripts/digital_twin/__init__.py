"""A local engine that learns one person and lends that knowledge to their AI agent."""

__version__ = "0.1.0"
