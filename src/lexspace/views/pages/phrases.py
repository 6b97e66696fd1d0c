"""Wording that several pages share."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from lexspace.space.lookup import word_class
from lexspace.space.suffixes import read_suffix
from lexspace.views.blocks import Column, Note, Span, Style

_PARTS_OF_SPEECH = {"NOUN": "noun", "PROPN": "name", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
_MOST_LISTED = 60

BEST_LOG_DICE = 14
DENSE = Note("These vectors are dense: their dimensions have no names, so no contexts can explain the result.")
TOO_RARE = Note("No collocate occurs often enough to show.")


def fixed(value: float | None, decimals: int = 3, sign: str = "") -> str:
    return "–" if value is None or not math.isfinite(value) else f"{value:{sign}z,.{decimals}f}"


def amount(value: float | None) -> str:
    """A count in full, and any other quantity to about four figures.

    >>> amount(1234567), amount(12.3456), amount(0.5)
    ('1,234,567', '12.35', '0.5')
    """
    if value is None or not math.isfinite(value):
        return "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:z.4g}"


def percent(share: float | None) -> str:
    return "–" if share is None or not math.isfinite(share) else f"{share:z.0%}"


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else fixed(value)


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{amount(number)} {noun if number == 1 else plural or noun + 's'}"


def part_of_speech(pos: str | None) -> str:
    return _PARTS_OF_SPEECH.get(pos or "", pos or "")


def summary(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def sentence(message: str) -> str:
    return message[:1].upper() + message[1:]


def numbers(*names: str, page_only: bool = False) -> list[Column]:
    return [Column(name, "number", page_only) for name in names]


def bare(word: str, pos: str | None = None) -> str:
    """A word without the part of speech that was added to choose it.

    >>> bare("run-v", "VERB"), bare("vitamin-a", "NOUN"), bare("run/VERB")
    ('run', 'vitamin-a', 'run')
    """
    typed = read_suffix(word)
    was_obeyed = typed.is_sure and typed.pos in (pos, word_class(pos))
    return typed.stem if was_obeyed or word.endswith(f"/{typed.pos}") else word


def key(word: str, pos: str | None) -> str:
    """A name that finds this very word again."""
    return f"{bare(word, pos)}/{pos}" if pos else word


def heading(template: str, word: str) -> str:
    return re.sub(r"\bX\b", lambda _: word, template)


def listed(items: Iterable[str | Span], most: int | None = None, between: str = ", ") -> list[str | Span]:
    items = list(items)
    parts = [part for item in items[:most] for part in (between, item)][1:]
    return [*parts, Span(f" and {len(items) - most:,} more", "quiet")] if most and len(items) > most else parts


def sentences(lines: pl.DataFrame) -> Iterator[tuple[str, list[Span]]]:
    return ((row["document"] or "", marked(row)) for row in lines.iter_rows(named=True))


def marked(quote: Mapping[str, Any] | None) -> list[Span]:
    """A sentence with its word and collocate marked."""
    if not quote or quote["text"] is None:
        return []
    text, done, parts = quote["text"], 0, []
    styles: tuple[Style, Style] = ("word", "collocate")
    marks = [(start, rank, stop) for rank, style in enumerate(styles) for start, stop in quote[f"{style}_spans"]]
    for start, rank, stop in sorted(marks):
        start = max(start, done)
        parts += [Span(text[done:start]), Span(text[start:stop], styles[rank])]
        done = max(stop, done)
    return [part for part in (*parts, Span(text[done:])) if part.text]


def lookup_notes(missing: Sequence[str] = (), approximate: Mapping[str, str] | None = None) -> list[Note]:
    notes = []
    if missing:
        notes.append(_warning("No vector", missing))
    if approximate:
        means = dict.fromkeys(name for name, found in approximate.items() if name.split() == found.split(" + "))
        if others := [f"{name} as {found}" for name, found in approximate.items() if name not in means]:
            notes.append(_warning("Matched approximately", others))
        if means:
            notes.append(_warning("Matched approximately, as the mean of their words", list(means), 10))
    return notes


def _warning(title: str, items: Sequence[str], most: int = _MOST_LISTED) -> Note:
    return Note([Span(f"{title} ({len(items):,}): ", "strong"), *listed(items, most)], warning=True)
