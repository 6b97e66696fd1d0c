"""Questions about single words: sketches, lines, comparisons and similarity ratings."""
