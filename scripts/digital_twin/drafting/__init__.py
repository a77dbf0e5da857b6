"""Writing in the owner's voice: what the agent is given for a draft, and how the draft is checked."""
