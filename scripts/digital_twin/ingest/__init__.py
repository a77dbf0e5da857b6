"""Import: entries are staged, the owner is found among their speakers, and only then is anything stored."""
