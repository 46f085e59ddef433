"""14. Two projects."""
