"""Chats, transcripts and AI conversations that were saved as text, in any layout.

`stamps` finds times, `openings` finds the lines that may name a speaker, `layouts` judges whether they make a
conversation, and `turns` cuts the text at them.
"""
