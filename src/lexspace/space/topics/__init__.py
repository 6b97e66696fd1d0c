"""Topic vectors: words by the words that stand near them, whatever the grammar."""
