"""Tables of entities and their attributes, whether wide, long or by year."""
