"""Back a home up, bring a backup back, and rebuild a damaged database."""
