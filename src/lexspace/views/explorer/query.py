"""What a URL asks for."""

from dataclasses import dataclass, field
from urllib.parse import parse_qs

from lexspace.errors import LexspaceError

LONGEST_WORD = 200
_MOST_FIELDS = 50


@dataclass(frozen=True)
class Query:
    word: str = ""
    also: list[str] = field(default_factory=list)
    """Further words whose lines are wanted."""
    other: str = ""
    relation: str = ""
    collocate: str = ""
    context: str = ""
    """A relation and collocate in one, as in `object_of:play`."""
    words: str = ""
    """A pasted list."""
    k: int | None = None
    offset: int = 0

    @classmethod
    def parse(cls, text: str) -> "Query":
        if text.count("&") >= _MOST_FIELDS:
            raise LexspaceError(f"the address has more than {_MOST_FIELDS} fields.")
        given = parse_qs(text)
        pasted = given.pop("words", [""])[0]
        if any(len(value) > LONGEST_WORD for values in given.values() for value in values):
            raise LexspaceError(f"a word can have at most {LONGEST_WORD} characters.")
        first = {name: values[0].strip() for name, values in given.items()}
        for name in ("k", "offset"):
            if name in first and not (first[name].isdecimal() and len(first[name]) < 16):
                raise LexspaceError(f"{name} must be a whole number, not {first[name]!r}.")
        return cls(
            also=given.get("also", []),
            words=pasted,
            k=int(first["k"]) if "k" in first else None,
            offset=int(first.get("offset", 0)),
            **{name: first.get(name, "") for name in ("word", "other", "relation", "collocate", "context")},
        )
