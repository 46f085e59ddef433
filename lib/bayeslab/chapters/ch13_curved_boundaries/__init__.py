"""13. Curved boundaries and many classes."""
