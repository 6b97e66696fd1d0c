"""The parser of CQL, the query language of CWB and Sketch Engine. docs/search.md describes what it takes."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import TypeVar

import polars as pl

from lexspace.errors import LexspaceError
from lexspace.search.patterns import (
    AllOf,
    AnyOf,
    Choice,
    Not,
    OneToken,
    ParsedQuery,
    Pattern,
    QueryError,
    Repetition,
    Sequence,
    Test,
    ValueTest,
)
from lexspace.space.text.types import ATTRIBUTES
from lexspace.strings import composed

Node = TypeVar("Node")

LONGEST_QUERY = 10_000  # characters
MOST_REPEATS = 200
_DEEPEST = 50  # brackets within brackets

_ATTRIBUTES = (*ATTRIBUTES, "deprel")
_OTHER_NAMES = {"form": "word", "upos": "pos", "xpos": "tag", "lc": "word", "lemma_lc": "lemma"}
_LOOKS_LIKE_CQL = re.compile(r'\s*(<s>|[(\s]*(\[|".))|.*\[\s*(\]|\w+\s*!?=)', re.DOTALL)
# The quotation marks include those that a word processor puts in.
_STRING = re.compile(r""""((?:\\.|""|[^"\\])*)"|'((?:\\.|''|[^'\\])*)'|“([^”]*)”""", re.DOTALL)
_SIGNS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


def is_cql(query: str) -> bool:
    return _LOOKS_LIKE_CQL.match(query) is not None


def parse_cql(query: str) -> ParsedQuery:
    if len(query) > LONGEST_QUERY:
        raise LexspaceError(f"a query may have {LONGEST_QUERY:,} characters at most, not {len(query):,}.")
    return _Parser(query).query()


class _Parser:
    """By recursive descent. Each method reads one construct, from `place` on."""

    def __init__(self, text: str) -> None:
        self.text, self.place, self.depth = text, 0, 0

    def query(self) -> ParsedQuery:
        opens = self.take("<s>")
        pattern = self.choice()
        closes = self.take("</s>")
        self.take(r"within\s+(s\b|<s\s*/>)")  # every match is
        self.take(";")
        if self.take(r"(?=within\b)"):
            raise self.mistake("a match always lies within a sentence, and --where chooses documents")
        if not self.take(r"\Z"):
            raise self.mistake('expected a token such as [lemma="bank"] or "bank", or the end of the query')
        return ParsedQuery(self.text, pattern, bool(opens), bool(closes))

    def choice(self) -> Pattern:
        return self.several(self.sequence, r"\|", Choice)

    def sequence(self) -> Pattern:
        parts = [self.repetition()]
        while self.take(r"""(?=[\[("'“])"""):
            parts.append(self.repetition())
        return parts[0] if len(parts) == 1 else Sequence(tuple(parts))

    def repetition(self) -> Pattern:
        part = self.unit()
        if sign := self.take(r"[*+?]"):
            return Repetition(part, *_SIGNS[sign[0]])
        if not self.take(r"(?=\{)"):
            return part
        start = self.place
        counts = self.take(r"\{\s*(?=,?\s*\d)(\d{0,9})\s*(,?)\s*(\d{0,9})\s*\}")
        if not counts or (counts[3] and not counts[2]):
            raise self.mistake("a repetition is written {2}, {0,4} or {1,}", start)
        least = int(counts[1] or 0)
        most = (int(counts[3]) if counts[3] else None) if counts[2] else least
        if most is not None and most < least:
            raise self.mistake(f"a repetition cannot run from {least} down to {most}", start)
        if max(least, most or 0) > MOST_REPEATS:
            raise self.mistake(f"a repetition may count to {MOST_REPEATS} at most, which is the limit", start)
        return Repetition(part, least, most)

    def unit(self) -> Pattern:
        if self.take(r"\("):
            return self.enclosed(self.choice, ")")
        if self.take(r"\[\s*\]"):
            return OneToken(AllOf(()))
        if self.take(r"\["):
            return OneToken(self.enclosed(self.any_of, "]"))
        if self.take(r"""(?=["'“])"""):
            return OneToken(self.value("word", self.place))
        raise self.mistake('expected a token such as [lemma="bank"] or "bank"')

    def any_of(self) -> Test:
        return self.several(self.all_of, r"\|", AnyOf)

    def all_of(self) -> Test:
        return self.several(self.test, "&", AllOf)

    def test(self) -> Test:
        is_negated = False
        while self.take("!"):
            is_negated = not is_negated
        test = self.enclosed(self.any_of, ")") if self.take(r"\(") else self.comparison()
        return Not(test) if is_negated else test

    def comparison(self) -> Test:
        name = self.take(r"\w+")
        if not name:
            raise self.mistake(f"expected an attribute: {', '.join(_ATTRIBUTES)}")
        attribute = _OTHER_NAMES.get(name[0].lower(), name[0].lower())
        if attribute not in _ATTRIBUTES:
            near = get_close_matches(attribute, _ATTRIBUTES) or _ATTRIBUTES
            raise self.mistake(f"there is no attribute {name[0]!r}. Take {' or '.join(near)}", name.start())
        sign = self.take(r"!?==?|(not\s+)?contains\b")
        if not sign:
            raise self.mistake("expected = or !=")
        flags = ("c" if name[0].lower().endswith("lc") else "") + ("l" if sign[0].endswith("==") else "")
        test = self.value(attribute, name.start(), flags, is_member=sign[0].endswith("contains"))
        return Not(test) if sign[0].startswith(("!", "not")) else test

    def value(self, attribute: str, start: int, flags: str = "", is_member: bool = False) -> ValueTest:
        string = self.take(_STRING.pattern)
        if not string:
            is_open = self.take(r"""(?=["'“])""")
            raise self.mistake("this quotation mark is never closed" if is_open else 'expected a value in "quotes"')
        quote = string[0][0]
        pattern = composed(string[0][1:-1]).replace(f"\\{quote}", quote).replace(2 * quote, quote)
        if self.take("%"):
            given = self.take(r"[cdl]+\b")
            if not given:
                raise self.mistake("after % come c (any case), d (any accents) or l (literally)")
            flags += given[0]
        if "l" in flags:
            pattern = pl.escape_regex(pattern)
        self.check_pattern(pattern, string.start())
        if is_member:  # of a set, such as Case=Gen|Number=Plur
            pattern = rf"(?:.*\|)?(?:{pattern})(?:\|.*)?"
        return ValueTest(attribute, pattern, flags, self.text[start : self.place], string.start())

    def check_pattern(self, pattern: str, place: int) -> None:
        try:
            pl.Series([""]).str.contains(pattern)
        except pl.exceptions.ComputeError as error:
            cause = str(error).partition("\n\nThis error")[0].rpartition("error: ")[2].strip(". \n")
            raise self.mistake(
                f'this is no regular expression ({cause}). A sign is itself after \\, as in "\\?"', place
            ) from None

    def several(self, read: Callable[[], Node], between: str, join: Callable[[tuple[Node, ...]], Node]) -> Node:
        parts = [read()]
        while self.take(between):
            parts.append(read())
        return parts[0] if len(parts) == 1 else join(tuple(parts))

    def enclosed(self, read: Callable[[], Node], closing: str) -> Node:
        opening = self.place
        self.depth += 1
        if self.depth > _DEEPEST:
            raise self.mistake(f"brackets may be {_DEEPEST} deep at most")
        inside = read()
        self.depth -= 1
        if not self.take(re.escape(closing)):
            raise self.mistake(f"expected the {closing} that closes the bracket at character {opening}")
        return inside

    def take(self, pattern: str) -> re.Match[str] | None:
        """Pass over white space, and then over this if it stands here."""
        while self.text[self.place : self.place + 1].isspace():
            self.place += 1
        found = re.compile(pattern, re.DOTALL).match(self.text, self.place)
        if found:
            self.place = found.end()
        return found

    def mistake(self, cause: str, place: int | None = None) -> QueryError:
        return QueryError(self.text, self.place if place is None else place, cause)
