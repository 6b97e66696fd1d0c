"""Queries and subcorpora become occurrences."""
