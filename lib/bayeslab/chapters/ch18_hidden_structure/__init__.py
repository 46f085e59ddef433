"""18. Hidden structure: mixtures and principal components."""
