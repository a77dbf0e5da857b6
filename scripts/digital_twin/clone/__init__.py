"""The twin as a likeness of the owner: drafts, calibration and impersonation."""
