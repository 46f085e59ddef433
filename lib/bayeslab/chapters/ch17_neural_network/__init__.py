"""17. A small neural network."""
