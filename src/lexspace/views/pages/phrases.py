"""Wording that several pages share."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import polars as pl

from lexspace.space.lookup import word_class
from lexspace.space.suffixes import read_suffix
from lexspace.views.blocks import Column, Note, Span, Style, link

_PARTS_OF_SPEECH = {
    "NOUN": "noun",
    "PROPN": "name",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "ADP": "preposition",
    "AUX": "auxiliary",
    "CCONJ": "conjunction",
    "SCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
}
_MOST_LISTED, _MOST_FOLDED = 10, 20_000
_MOST_READINGS, _LEAST_NAMED_SHARE = 5, 0.002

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


def some_of(shown: int, size: int, noun: str, plural: str = "") -> str:
    return counted(size, noun, plural) if shown == size else f"{shown:,} of the {counted(size, noun, plural)}"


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
    if not most or len(items) <= most:
        return parts
    rest = listed(items[most:_MOST_FOLDED], between=between) + [" … --json has all"] * (len(items) > _MOST_FOLDED)
    return [*parts, Span(f" and {len(items) - most:,} more", "quiet", rest=rest)]


def sentences(lines: Iterable[pl.DataFrame]) -> Iterator[tuple[str, list[Span]]]:
    """Each line's document, and its sentence amid any wider context."""
    for frame in lines:
        for row in frame.drop("node", "relation", "metadata").iter_rows(named=True):
            before = len(row["left"]) - row["word_spans"][0][0]
            after = row["right"][len(row["text"]) - row["word_spans"][-1][1] :]
            parts = marked(row)
            if before:
                parts = [Span(row["left"][:before], "quiet"), *parts]
            yield row["document"], [*parts, Span(after, "quiet")] if after else parts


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


def significance(row: Mapping[str, Any]) -> Span:
    style: Style = "good" if row["significant"] else "quiet"
    return Span(p_value(row["q"]) + ("*" if row["significant"] else " "), style)


class _HasReadings(Protocol):
    @property
    def approximate(self) -> Mapping[str, str]: ...

    @property
    def readings(self) -> pl.DataFrame: ...


def meant(result: _HasReadings, word: str, pos: str | None) -> str:
    """The word that a typed one was taken for."""
    chosen = result.readings.filter(typed=word, chosen=True)["word"]
    return chosen[0] if len(chosen) else bare(word, pos)


def reading_notes(result: _HasReadings, view: str | Callable[[str, str], str] = "") -> list[Note]:
    """How each typed word was read, if it could be read otherwise or is not spelt as typed.

    Another reading links to `view`, which may be a function from the typed word and the reading to an address.
    """
    notes, read = [], set()
    for table in result.readings.unique(maintain_order=True).partition_by("typed"):
        typed, chosen = table["typed"][0], table.filter("chosen").to_dicts()
        is_worth_naming = pl.col("count") >= _LEAST_NAMED_SHARE * pl.col("count").sum()
        others = table.filter(is_worth_naming & ~pl.col("chosen")).head(_MOST_READINGS).to_dicts()
        if not chosen or not (others or typed in result.approximate):
            continue
        read.add(typed)
        text: list[str | Span] = [f"{bare(typed)!r} is read as ", *_reading(chosen[0], ""), "."]
        if typed in result.approximate:
            text[-1] = ", counting this form alone."
        for at, other in enumerate(others):
            name = f"{other['word']}/{other['pos']}"
            address = view(typed, name) if callable(view) else view and link(view, word=name)
            text += [", " if at else " Also: ", *_reading(other, address)]
        notes.append(Note([*text, "."] if others else text, warning=typed in result.approximate))
    return notes + lookup_notes(approximate={name: own for name, own in result.approximate.items() if name not in read})


def _reading(row: Mapping[str, Any], address: str) -> list[str | Span]:
    return [
        Span(f"{row['word']}/{row['pos']}", "strong", address),
        Span(f"\N{NO-BREAK SPACE}({row['count']:,})", "quiet"),
    ]


def lookup_notes(missing: Sequence[str] = (), approximate: Mapping[str, str] | None = None) -> list[Note]:
    notes = []
    if missing:
        notes.append(_warning("No vector", missing))
    if approximate:
        means = dict.fromkeys(name for name, found in approximate.items() if name.split() == found.split(" + "))
        if others := [f"{name} as {found}" for name, found in approximate.items() if name not in means]:
            notes.append(_warning("Matched approximately", others))
        if means:
            notes.append(_warning("Matched approximately, as the mean of their words", list(means)))
    return notes


def _warning(title: str, items: Sequence[str]) -> Note:
    return Note(
        [Span(f"{title} ({len(items):,}): ", "strong"), *listed(items, _MOST_LISTED)], warning=True, closing=True
    )
