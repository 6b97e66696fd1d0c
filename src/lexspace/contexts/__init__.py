"""What counts as a context: one graph for every label scheme, and paths, windows and patterns."""
