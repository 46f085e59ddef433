"""Any problem as a lab, with any models in it."""
