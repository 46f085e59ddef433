"""Appendix A. Linear algebra and numpy."""
