"""Making backups: one archive of a home, on request or daily, encrypted if the owner wishes."""
