"""`senses`: a word's senses, each with its label, share, collocates, neighbours and examples."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.inputs.sentences import read_sentences
from lexspace.lexicon.corpus_senses import describe
from lexspace.lexicon.own_senses import in_sentences
from lexspace.lexicon.quoting import QUOTE
from lexspace.notes import with_notes
from lexspace.results import Result
from lexspace.search.queries import find_entry, note_heads
from lexspace.search.senses.division import (
    check_number_of_senses,
    divide,
)
from lexspace.space.base import Space
from lexspace.space.lookup import Match, approximations, readings_table

_WORDS = pl.List(pl.String)
_SCHEMA: dict[str, Any] = {
    "sense": pl.Int64,
    "label": pl.String,
    "count": pl.Int64,
    "share": pl.Float64,
    "collocates": _WORDS,
    "relations": _WORDS,
    "neighbours": _WORDS,
    "examples": pl.List(QUOTE),
}


@dataclass(frozen=True, eq=False)
class Senses(Result):
    """A word's occurrences, divided into senses.

    Attributes
    ----------
    k
        The number of senses, if it was given.
    senses
        The commonest first: sense (from 1), label, count, share, collocates, relations (of each collocate; empty for
        the user's sentences, which are not parsed), neighbours, and examples (text, word_spans and document).
    lines
        The user's sentences, in their order: text, and sense, which is null where the word does not occur.
    readings
        As in a sketch.
    """

    word: str
    pos: str | None
    total: int
    k: int | None
    senses: pl.DataFrame
    lines: pl.DataFrame | None
    approximate: dict[str, str]
    readings: pl.DataFrame

    @property
    def main_table(self) -> str:  # type: ignore[override]
        return "senses" if self.lines is None else "lines"


@with_notes
def senses(space: Space | PathLike, word: str, k: int | None = None, *, sentences: Any = None) -> Senses:
    """Divide a word's occurrences into as many senses as the evidence supports, which is often one.

    Parameters
    ----------
    space
        A built space that keeps its sentences, or its path.
    word
        A word in any of its forms, or a phrase. `run/VERB` chooses a part of speech.
    k
        How many senses, if you want to decide that.
    sentences
        Your own, to divide in place of the corpus's: a list, or a file with one a line.

    Returns
    -------
    Senses

    Examples
    --------
    >>> found = lexspace.senses("sample.space", "apple")
    >>> found.senses["sense", "share"].rows()
    [(1, 1.0)]
    """
    check_number_of_senses(k)
    counts = load(space).counted("finding senses")
    counts.repeat_notes()
    if sentences is not None:
        known = counts.lookup_tokens([word])[0]
        return _result(word, known, k, *in_sentences(counts, word, known, k, read_sentences(sentences)))
    counts.kept_text("finding senses")
    match = find_entry(counts, word)
    note_heads(match.entries[0])
    division = divide(counts, match.entries[0], k)
    rows = [describe(counts, division, sense) for sense in range(len(division.model.biases))]
    return _result(word, match, k, rows, None)


def _result(
    word: str, match: Match | None, k: int | None, rows: list[dict[str, Any]], lines: pl.DataFrame | None
) -> Senses:
    total, matches = sum(row["count"] for row in rows), [match] if match else []
    numbered = [row | {"sense": sense, "share": row["count"] / total} for sense, row in enumerate(rows, 1)]
    return Senses(
        word=word,
        pos=match.entries[0].pos if match else None,
        total=total,
        k=k,
        senses=pl.DataFrame(numbered, _SCHEMA),
        lines=lines,
        approximate=approximations(matches),
        readings=readings_table(matches),
    )
