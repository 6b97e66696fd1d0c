"""`probe`: splits, scores and the geolocation analysis."""
