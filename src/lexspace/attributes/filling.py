"""`fill`: predict the unknown cells of a table."""

from collections.abc import Mapping, Sequence
from typing import Any

from lexspace.attributes.answers import Filled
from lexspace.files import PathLike
from lexspace.space.recipe import Recipe


def fill_table(
    space: Any,
    table: Any = None,
    *,
    output: PathLike | None = None,
    seed: int = 0,
    entity: str | None = None,
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    aliases: Any = None,
    min_count: int = 15,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Filled:
    """The full result. `space` may be None or left out. `output` is written, and may not be an input."""
    raise NotImplementedError


def fill(space: Any, table: Any = None, **options: Any) -> Any:
    """The filled table alone: pandas for pandas, otherwise Polars."""
    raise NotImplementedError
