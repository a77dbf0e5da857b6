"""Conversations: their state, their messages and the claim that finalizes them."""
