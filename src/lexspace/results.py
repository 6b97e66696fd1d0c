"""What every result has in common."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Result:
    """An answer whose tables are Polars data frames. The terminal, JSON, notebook and HTML views all render it."""

    def _repr_html_(self) -> str:
        from lexspace.views.html import fragment

        return fragment(self)
