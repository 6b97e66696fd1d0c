"""`compare`: how a word's company differs between two corpora. Named contexts need no alignment."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools
from lexspace.corpus.conditions import Where
from lexspace.corpus.tags import word_class
from lexspace.errors import LexspaceError, check_at_least
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.lexicon.change import Changes, changes
from lexspace.lexicon.collocates import CollocateResult, collocate_words, collocates, name_relations, per_million
from lexspace.lexicon.dispersion import LEAST_TESTED, count_variances, tested
from lexspace.lexicon.examples import examples
from lexspace.notes import with_notes
from lexspace.search.queries import find_entry, is_pattern
from lexspace.search.subcorpora import note_overlap, within
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry, Match, fold, folded, readings_table


@dataclass(frozen=True, eq=False)
class Comparison(CollocateResult):
    """A word's collocates in two corpora.

    Attributes
    ----------
    by_document
        Whether the tests allow for collocations that bunch in a few documents. That needs kept sentences.
    collocates
        Most significant first: relation, heading, collocate, side ("a" or "b": where it is more typical), score (G²),
        p, q, significant, log_ratio, and for each corpus count_a, per_million_a, share_a (of the word's contexts) and
        example_a (as in a sketch).
    readings
        As in a sketch, in the first corpus.
    """

    word: str
    pos: str | None
    a: str
    b: str
    frequency_a: int | None
    frequency_b: int | None
    tested: int
    significant: int
    by_document: bool
    collocates: pl.DataFrame
    approximate: dict[str, str]
    readings: pl.DataFrame


class _Side(NamedTuple):
    """The word in one of the two corpora."""

    letter: str
    space: CountSpace
    entry: Entry
    chosen: Bools  # the relations


@with_notes
def compare(
    a: Space | PathLike,
    b: Space | PathLike,
    word: str | None = None,
    *,
    where: Where = None,
    against: Where = None,
    top: int = 30,
    contexts: str | None = None,
) -> Comparison | Changes:
    """What sets two corpora apart.

    Parameters
    ----------
    a, b
        Two built spaces, or their paths. They may be the same.
    word
        A word or a query, whose collocates are tested. Without it, the words whose company differs most are ranked.
    where, against
        Conditions on the metadata, as in `lines`, which choose a subcorpus of `a` and one of `b`.
    top
        How many rows.
    contexts
        Presets, contexts or relations, parted by commas, in place of the usual ones.

    Returns
    -------
    Comparison, or without a word Changes

    Examples
    --------
    >>> lexspace.compare("starter", "starter", "tea").significant
    0
    """
    check_at_least(1, top, "the number of rows")
    first = load(a).counted("a comparison")
    second = first if a == b else load(b).counted("a comparison")
    spaces = [within(first, where), within(second, against, "--against")]
    if where or against:
        note_overlap(*spaces)
    for space in spaces:
        space.repeat_notes()
    chosen = _shared_relations(spaces, contexts)
    if word is None:
        return changes(spaces, chosen, top)

    matches = _matches(spaces, word)
    entries = [match.entries[0] for match in matches]
    spellings = " and ".join(dict.fromkeys(entry.spelling for entry in entries))
    sides = list(map(_Side, "ab", spaces, entries, chosen))
    both = _side_by_side(sides)
    totals = [max(float(both[f"count_{side.letter}"].sum()), 1) for side in sides]
    both = both.filter(pl.col("count_a") + pl.col("count_b") >= LEAST_TESTED).sort("relation", "collocate")
    both = tested(both, *totals).sort("score", descending=True, maintain_order=True)
    shown = both.head(top)
    table = shown.select("relation", "heading", "collocate", "side", "score", "p", "q", "significant", "log_ratio")
    for side, total in zip(sides, totals, strict=True):
        table = table.hstack(_figures(side, shown, total))
    return Comparison(
        word=word,
        pos=entries[0].pos,
        a=spaces[0].name,
        b=spaces[1].name,
        frequency_a=spaces[0].frequency(entries[0]),
        frequency_b=spaces[1].frequency(entries[1]),
        tested=both.height,
        significant=int(both["significant"].sum()),
        by_document=all(space.has_sentences for space in spaces),
        collocates=table,
        approximate={word: spellings} if any(match.approximate for match in matches) else {},
        readings=readings_table(matches[:1]),
    )


def _shared_relations(spaces: list[CountSpace], contexts: str | None) -> list[Bools]:
    """Only what both spaces set out to count can be compared."""
    shown = set()
    for space in spaces:
        relations = space.counts.relations
        shown |= {relations[at].template for at in np.flatnonzero(space.counts.select(contexts))}
    for space in spaces:
        shown &= {definition.name for definition in space.counts.defined}
    if not shown:
        raise LexspaceError(f"{spaces[0].name} and {spaces[1].name} share no contexts. Build both with the same ones.")
    return [np.array([relation.template in shown for relation in space.counts.relations]) for space in spaces]


def _matches(spaces: list[CountSpace], word: str) -> list[Match]:
    """The word on each side. Where the two would take it for different words, the more frequent one holds."""
    matches = [find_entry(space, word) if is_pattern(word) else space.find(word) for space in spaces]
    entries = [match.entries[0] for match in matches]
    if len({(fold(entry.spelling), word_class(entry.pos)) for entry in entries}) == 1:
        return matches
    usual = max(entries, key=lambda entry: entry.tokens)
    key = f"{usual.spelling}/{word_class(usual.pos)}"
    return [
        replace(match, entries=find_entry(space, key).entries) for match, space in zip(matches, spaces, strict=True)
    ]


def _side_by_side(sides: list[_Side]) -> pl.DataFrame:
    """Each collocate's count and variance on both sides, where both are known."""
    tables = []
    for side, names in zip(sides, _shared_names(sides), strict=True):
        table = collocates(side.space, side.entry, side.chosen, names)
        variance = table["count"].cast(pl.Float64)
        if side.space.text and table.height:
            variance = pl.Series(count_variances(side.space, side.entry, table))
        table = name_relations(side.space, table.with_columns(number="relation", variance=variance))
        own = pl.col("heading", "number", "words", "count", "variance").name.suffix(f"_{side.letter}")
        tables.append(table.select("relation", "collocate", own))
    both = tables[0].join(tables[1], on=["relation", "collocate"], how="full", coalesce=True)
    for side in sides:
        if side.space.counts.pruned:
            both = both.drop_nulls(f"count_{side.letter}")
    absent = pl.col("count_a", "count_b", "variance_a", "variance_b", "number_a", "number_b").fill_null(0)
    return both.with_columns(absent, heading=pl.coalesce("heading_a", "heading_b"))


def _shared_names(sides: list[_Side]) -> list[dict[int, str]]:
    """For each side, a name such as `internet/NOUN` for the collocates that the two corpora mostly spell differently.

    Each space shows a common word in its commonest spelling. Under two spellings, one collocate would seem to be two
    that each occur on one side only.
    """
    tables = []
    for side in sides:
        vocabulary, words = side.space.counts.vocabulary, collocate_words(side.space, side.entry)
        table = pl.DataFrame({"word": words, "spelling": vocabulary.spell(words), "pos": vocabulary.tags(words)})
        tables.append(table.with_columns(folded=folded(pl.col("spelling"))))
    pairs = tables[0].join(tables[1], on=["folded", "pos"], suffix="_b")
    differing = pairs.filter(pl.col("pos") != "PROPN", pl.col("spelling") != pl.col("spelling_b"))["folded"]
    spelling = pl.when(pl.col("pos") == "PROPN").then("spelling").otherwise("folded")
    name = pl.concat_str(spelling, pl.col("pos"), separator="/", ignore_nulls=True)
    affected = pl.col("folded").is_in(differing.implode())
    return [dict(table.filter(affected).select("word", name).iter_rows()) for table in tables]


def _figures(side: _Side, shown: pl.DataFrame, total: float) -> pl.DataFrame:
    letter = side.letter
    own = shown.select(relation=f"number_{letter}", words=f"words_{letter}", count=f"count_{letter}")
    table = own.select(
        "count",
        per_million=pl.col("count") * per_million(side.space),
        share=pl.col("count") / total,
    )
    table = table.with_columns(examples(side.space, side.entry, own))
    return table.select(pl.all().name.suffix(f"_{letter}"))
