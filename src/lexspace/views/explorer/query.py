"""What a URL asks for."""

from dataclasses import dataclass, field, fields
from typing import Any
from urllib.parse import parse_qs

from lexspace.corpus.conditions import is_condition
from lexspace.errors import LexspaceError

LONGEST_FIELD = 2000
MOST_ROWS = 1000
_MOST_FIELDS = 50


@dataclass(frozen=True)
class Query:
    word: str = ""
    """A word, a phrase or CQL."""
    also: list[str] = field(default_factory=list)
    """Further words whose lines are wanted."""
    where: list[str] = field(default_factory=list)
    against: list[str] = field(default_factory=list)
    other: str = ""
    relation: str = ""
    collocate: str = ""
    context: str = ""
    """A relation and collocate in one, as in `object_of:play`."""
    sort: str = ""
    by: str = ""
    pos: str = ""
    phrases: str = ""
    words: str = ""
    """A pasted list."""
    k: int | None = None
    sense: int | None = None
    offset: int = 0
    top: int = 0

    @classmethod
    def parse(cls, text: str) -> "Query":
        if text.count("&") >= _MOST_FIELDS:
            raise LexspaceError(f"the address has more than {_MOST_FIELDS} fields.")
        given = parse_qs(text)
        values: dict[str, Any] = {"words": given.pop("words", [""])[0]}
        if any(len(value) > LONGEST_FIELD for own in given.values() for value in own):
            raise LexspaceError(f"a word or a query can have at most {LONGEST_FIELD:,} characters.")
        for name in given.keys() & {own.name for own in fields(cls)}:
            first = given[name][0].strip()
            if name in ("k", "sense", "offset", "top"):
                if not (first.isdecimal() and len(first) < 16):
                    raise LexspaceError(f"{name} must be a whole number, not {first!r}.")
                values[name] = int(first)
            elif name in ("where", "against"):
                values[name] = [own.strip() for value in given[name] for own in _conditions(value) if own.strip()]
            else:
                values[name] = given[name] if name == "also" else first
        if values.get("top", 0) > MOST_ROWS:
            raise LexspaceError(f"a page shows {MOST_ROWS:,} rows at most. The command gives more.")
        return cls(**values)


def _conditions(text: str) -> list[str]:
    """A box holds several with semicolons between them. A value may have a semicolon too."""
    pieces = text.split(";")
    return pieces if all(is_condition(piece) or not piece.strip() for piece in pieces) else [text]
