"""Documents to CoNLL-U: a spaCy pipeline with its shortcuts, and the writer."""
