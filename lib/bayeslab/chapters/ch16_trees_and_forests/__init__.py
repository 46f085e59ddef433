"""16. Trees, forests and boosting."""
