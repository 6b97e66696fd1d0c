"""Models that predict attributes. They know matrices only: no tables, and no spaces."""
