"""Annotated corpora, read into columns of integers."""
