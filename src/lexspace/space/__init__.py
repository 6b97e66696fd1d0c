"""Spaces of counts or vectors: lookup, weights, reduction, neighbours, storage and exchange."""
