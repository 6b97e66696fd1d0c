"""Classes of words, and the contexts that define them."""
