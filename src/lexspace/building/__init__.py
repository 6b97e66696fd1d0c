"""From corpus files to a stored space: shards, workers, merging and resuming."""
