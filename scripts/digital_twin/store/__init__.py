"""The home folder, its database and its files."""
