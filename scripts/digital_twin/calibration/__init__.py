"""Measuring how well the twin predicts the owner."""
