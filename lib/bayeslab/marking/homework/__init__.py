"""Homework for marks: `assign` writes the notebooks and a key, and `mark` reads what comes back."""
