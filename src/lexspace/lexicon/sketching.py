"""Word sketches: a word's typical company, relation by relation, and the contrast between two words."""

from dataclasses import dataclass

import polars as pl

from lexspace.errors import LexspaceError
from lexspace.files import PathLike
from lexspace.lexicon.collocates import check_size, collocates, name_relations, per_million
from lexspace.lexicon.examples import examples
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace, with_counts
from lexspace.space.loading import load
from lexspace.space.lookup import Entry, Match, word_class

_MOST_PREPOSITIONS = 8
_FREQUENT = 300  # occurrences
_LEAST_SHARE = 0.002  # of a word's contexts
_CLEAR_LEAD = 2  # in logDice: four times as typical


@dataclass(frozen=True, eq=False)
class Sketch(Result):
    word: str
    pos: str | None
    frequency: int
    per_million: float
    collocates: pl.DataFrame
    """relation, heading (X stands for the word), total (of the relation), collocate, count, per_million, score
    (logDice), and example: text, word_spans, collocate_spans and document, or null if the space keeps no text."""
    approximate: dict[str, str]


@dataclass(frozen=True, eq=False)
class Contrast(Result):
    word: str
    other: str
    pos: str | None
    frequency: int
    other_frequency: int
    collocates: pl.DataFrame
    """relation, heading, collocate, side ("word", "both" or "other"), and count, score and example for each of the
    two (other_count, …). A score is 0 where its count is."""
    approximate: dict[str, str]


def sketch(
    space: Space | PathLike, word: str, other: str | None = None, *, top: int = 10, contexts: str | None = None
) -> Sketch | Contrast:
    """A word's `top` collocates in each relation, by logDice. With `other`: what they share and what parts them."""
    check_size("the number of collocates", top)
    counted = with_counts(load(space), "a word sketch")
    if other is not None:
        return _contrast(counted, word, other, top, contexts)
    match = counted.find(word)
    entry = match.entries[0]
    table = _without_noise(counted, entry, contexts)
    table = table.filter(pl.col("count") >= _least_count(entry.frequency))
    table = table.sort("score", "collocate", descending=[True, False]).filter(
        pl.int_range(pl.len()).over("relation") < top
    )
    table = _arrange(counted, table, contexts)
    rate = per_million(counted)
    table = table.with_columns(examples(counted, entry.row, table), per_million=pl.col("count") * rate)
    table = table.select("relation", "total", "collocate", "count", "per_million", "score", "example")
    frequency = int(entry.frequency)
    return Sketch(word, entry.pos, frequency, frequency * rate, name_relations(counted, table), _approximate(match))


def _contrast(space: CountSpace, word: str, other: str, top: int, contexts: str | None) -> Contrast:
    matches = [
        match or space.find(name) for name, match in zip((word, other), space.lookup([word, other]), strict=True)
    ]
    one, two = (match.entries[0] for match in matches)
    if word_class(one.pos) != word_class(two.pos):
        raise LexspaceError(f"{word!r} is {one.pos} and {other!r} is {two.pos}: a contrast needs one part of speech.")
    left, right = (_without_noise(space, entry, contexts) for entry in (one, two))
    both = left.join(right, on=["relation", "collocate"], how="full", coalesce=True, suffix="_2")
    score, score_2 = pl.col("score"), pl.col("score_2")
    both = both.with_columns(pl.col("count", "count_2", "score", "score_2").fill_null(0)).with_columns(
        total=pl.col("total").max().over("relation").fill_null(0)
        + pl.col("total_2").max().over("relation").fill_null(0),
        side=pl.when(score - score_2 >= _CLEAR_LEAD).then(0).when(score_2 - score >= _CLEAR_LEAD).then(2).otherwise(1),
    )
    attested = (pl.col("count") >= _least_count(one.frequency)) | (pl.col("count_2") >= _least_count(two.frequency))
    strength = (
        pl.when(pl.col("side") == 1)
        .then(pl.min_horizontal(score, score_2))
        .otherwise(pl.max_horizontal(score, score_2))
    )
    both = both.filter(attested).sort("side", -strength, "collocate")
    both = _arrange(space, both.filter(pl.int_range(pl.len()).over("relation", "side") < (top + 1) // 2), contexts)
    table = both.select(
        "relation",
        "collocate",
        pl.col("side").replace_strict({0: "word", 1: "both", 2: "other"}, return_dtype=pl.String),
        "count",
        "score",
        examples(space, one.row, both),
        other_count="count_2",
        other_score="score_2",
        other_example=examples(space, two.row, both.select("relation", count="count_2", words="words_2")),
    )
    frequencies = int(one.frequency), int(two.frequency)
    return Contrast(word, other, one.pos, *frequencies, name_relations(space, table), _approximate(*matches))


def _without_noise(space: CountSpace, entry: Entry, contexts: str | None) -> pl.DataFrame:
    """A frequent word collects the parser's mistakes: stray relations, punctuation, and itself as its own equal."""
    table = collocates(space, entry.row, space.counts.select(contexts))
    if entry.frequency < _FREQUENT or contexts:
        return table
    equating = [at for at, relation in enumerate(space.counts.relations) if relation.equates]
    return table.filter(
        pl.col("total") >= _LEAST_SHARE * pl.col("count").sum(),
        pl.col("collocate").str.contains(r"[^\p{P}]"),
        ~(pl.col("relation").is_in(equating) & (pl.col("collocate").str.to_lowercase() == entry.spelling.lower())),
    )


def _least_count(frequency: float) -> int:
    """With plenty of evidence, what occurs once or twice is mostly the parser's mistake."""
    return 1 + (frequency >= _FREQUENT) + (frequency >= 10 * _FREQUENT)


def _arrange(space: CountSpace, table: pl.DataFrame, contexts: str | None) -> pl.DataFrame:
    """Relations in the order of their definitions, then the commonest prepositions."""
    relations = space.counts.relations
    totals = dict(table.select("relation", "total").unique().sort("relation").iter_rows())
    marked = sorted((at for at in totals if "{}" in relations[at].template), key=lambda at: -totals[at])
    surplus = [] if contexts else [at for at in marked if "prep" in relations[at].labels][_MOST_PREPOSITIONS:]
    order = [at for at in totals if at not in marked] + [at for at in marked if at not in surplus]
    place = pl.col("relation").replace_strict(order, range(len(order)), return_dtype=pl.Int64)
    return table.filter(pl.col("relation").is_in(order)).sort(place, maintain_order=True)


def _approximate(*matches: Match) -> dict[str, str]:
    return {match.name: match.key for match in matches if match.approximate}
