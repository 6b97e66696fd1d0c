"""What vectors know about the things that they name: `probe` a table of entities, and `fill` its gaps."""

from lexspace.inputs.entities.layouts import entity_names

__all__ = ["entity_names"]
