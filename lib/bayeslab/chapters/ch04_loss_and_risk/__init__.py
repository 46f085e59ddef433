"""4. Loss and risk."""
