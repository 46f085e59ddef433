"""6. LDA and QDA."""
