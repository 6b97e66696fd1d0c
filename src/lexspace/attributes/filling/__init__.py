"""`fill`: trials on hidden cells, and the way back into the table."""
