"""A word's senses, found from the words around its occurrences."""
