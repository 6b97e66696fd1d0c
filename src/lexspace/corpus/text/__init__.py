"""Raw text to CoNLL-U: readers, the spaCy pipeline with its shortcuts, and the writer."""
