"""Results as terminal text, JSON, HTML reports and the explorer."""
