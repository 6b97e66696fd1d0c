"""`probe`: which attributes of a table the vectors encode."""

from collections.abc import Mapping, Sequence
from typing import Any

from lexspace.attributes.answers import Probe
from lexspace.space.recipe import Recipe


def probe(
    space: Any,
    table: Any,
    *,
    splits: int = 1,
    seed: int = 0,
    split_column: str | None = None,
    group_by: str | None = None,
    entity: str | None = None,
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    aliases: Any = None,
    min_count: int = 15,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Probe:
    """`kinds` maps a column to number, date, boolean, category or categories; `aliases` is a mapping or a table."""
    raise NotImplementedError
