"""1. Two-class Bayes."""
