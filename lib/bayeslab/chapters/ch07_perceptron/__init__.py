"""7. Least squares and the perceptron."""
