"""The files in which vectors and counts are exchanged with other tools."""
