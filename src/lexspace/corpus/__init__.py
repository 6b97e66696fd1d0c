"""Corpus readers and the parser."""
