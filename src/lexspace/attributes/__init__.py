"""Facts about entities, predicted from their vectors."""
