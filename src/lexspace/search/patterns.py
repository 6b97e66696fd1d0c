"""A query in CQL, as a tree: a regular expression whose letters are conditions on tokens."""

from dataclasses import dataclass
from typing import TypeAlias

from lexspace.errors import LexspaceError

_SHOWN_AROUND = 40  # characters


class QueryError(LexspaceError):
    """A mistake at one place in a query."""

    def __init__(self, query: str, place: int, cause: str) -> None:
        before, after = query[max(place - _SHOWN_AROUND, 0) : place], query[place : place + _SHOWN_AROUND]
        before = "…" + before if place > _SHOWN_AROUND else before
        after = after + "…" if len(query) > place + _SHOWN_AROUND else after
        super().__init__(f"the query, at character {place + 1}: {cause}. Here: {before}▶{after}")


@dataclass(frozen=True)
class ValueTest:
    """As in `lemma="bank"%c`."""

    attribute: str
    pattern: str  # a regular expression for the whole value
    flags: str
    written: str
    place: int


@dataclass(frozen=True)
class Not:
    test: "Test"


@dataclass(frozen=True)
class AllOf:
    """Of no tests at all, it is `[]`, which every token passes."""

    tests: tuple["Test", ...]


@dataclass(frozen=True)
class AnyOf:
    tests: tuple["Test", ...]


Test: TypeAlias = ValueTest | Not | AllOf | AnyOf


@dataclass(frozen=True)
class OneToken:
    test: Test


@dataclass(frozen=True)
class Sequence:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Choice:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repetition:
    part: "Pattern"
    least: int
    most: int | None


Pattern: TypeAlias = OneToken | Sequence | Choice | Repetition


@dataclass(frozen=True)
class ParsedQuery:
    text: str
    pattern: Pattern
    opens_sentence: bool
    closes_sentence: bool
