"""How the owner writes: habits counted from their own words, and how like them a text is."""
