"""Each file holds the lab of its own name."""
