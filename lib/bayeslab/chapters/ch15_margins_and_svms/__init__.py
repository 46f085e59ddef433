"""15. Margins and support vector machines."""
