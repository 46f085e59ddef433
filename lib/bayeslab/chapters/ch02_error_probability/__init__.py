"""2. The error probability."""
