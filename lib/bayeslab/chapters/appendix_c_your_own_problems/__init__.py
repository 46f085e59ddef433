"""Appendix C. Your own problems."""
