"""8. Logistic regression."""
