"""What every result has in common."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class LongTable:
    """A table that may be too long to hold. It yields data frames of some of its rows each, and at least one."""

    height: int
    make: Callable[[], Iterator["pl.DataFrame"]] = field(repr=False)

    @classmethod
    def of(cls, frames: list["pl.DataFrame"]) -> "LongTable":
        return cls(sum(frame.height for frame in frames), frames.__iter__)

    def __iter__(self) -> Iterator["pl.DataFrame"]:
        return self.make()


@dataclass(frozen=True, eq=False)
class Result:
    """An answer whose tables are Polars data frames. The terminal, JSON, notebook and HTML views all render it."""

    main_table: ClassVar[str | None] = None
    """The field that `save` writes to a spreadsheet."""

    notes: list[str] = field(default_factory=list, kw_only=True)
    """What was skipped, how a file was read, and any method that changed with the size of the input."""
    inputs: list[Path] = field(default_factory=list, kw_only=True, repr=False)
    """The files that it was made from, which `save` will not replace."""
    call: str = field(default="", kw_only=True, repr=False)
    """The Python call or the command that made it, which its report names."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result to a file, whose extension chooses what is written.

        Parameters
        ----------
        path
            `.html` gets the report, and `.json` the whole result. `.csv`, `.tsv`, `.xlsx` and `.parquet` get its main
            table, as `--csv` does.

        Examples
        --------
        >>> lexspace.sketch("starter", "tea").save("tea.html")
        """
        from lexspace.views.saving import save

        save(self, path)

    def to_json(self) -> str:
        """The whole result as JSON, as `--json` prints it.

        Returns
        -------
        str
            An object of the result's fields. A table is a list of objects, and what is not a finite number is null.

        Examples
        --------
        >>> import json
        >>> json.loads(lexspace.sketch("starter", "tea").to_json())["pos"]
        'NOUN'
        """
        from lexspace.views.data import to_json

        return to_json(self)

    def json_fields(self) -> dict[str, Any]:
        """The fields, in the shape that JSON gives them."""
        common = {own.name for own in fields(Result)}
        values = {own.name: getattr(self, own.name) for own in fields(self) if own.name not in common}
        return values | {"notes": self.notes}

    def _repr_html_(self) -> str:
        from lexspace.views.html import fragment

        return fragment(self)
