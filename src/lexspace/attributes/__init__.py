"""What vectors know about the things that they name: `probe` a table of entities, and `fill` its gaps."""

from lexspace.attributes.entities import entity_names

__all__ = ["entity_names"]
