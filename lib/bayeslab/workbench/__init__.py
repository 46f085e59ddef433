"""The workbench: every classifier side by side, on your own data."""
