"""The gaps in a series, predicted from the same entity's other periods."""
