"""10. Your own data."""
