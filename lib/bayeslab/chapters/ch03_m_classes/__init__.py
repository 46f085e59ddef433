"""3. M classes."""
