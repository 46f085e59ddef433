"""5. Plug-in and naive Bayes."""
