"""Forgetting: choose what goes, fingerprint it so that it stays away, and erase every copy in the home."""
