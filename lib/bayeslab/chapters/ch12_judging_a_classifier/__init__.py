"""12. Judging a classifier."""
