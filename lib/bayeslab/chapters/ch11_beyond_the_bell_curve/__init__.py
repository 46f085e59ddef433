"""11. Beyond the bell curve."""
