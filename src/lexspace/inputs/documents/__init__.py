"""Raw text: files become documents, and documents paragraphs."""
