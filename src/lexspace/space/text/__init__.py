"""The corpus that a space keeps: its tokens, their types, and its documents."""
