"""The contrast between two words: the collocates that they share, and those that are typical of one."""

from dataclasses import dataclass, replace

import polars as pl

from lexspace.corpus.tags import word_class
from lexspace.errors import LexspaceError
from lexspace.lexicon.collocates import CollocateResult, collocates, name_relations, pruned_relations, scored
from lexspace.lexicon.examples import examples
from lexspace.lexicon.selection import in_reading_order, is_worth_showing
from lexspace.search.queries import find_entry, is_pattern
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry, Match, approximations, readings_table
from lexspace.space.suffixes import read_suffix

_CLEAR_LEAD = 2  # in logDice: four times as typical
_SIDES = pl.Enum(["word", "both", "other"])


@dataclass(frozen=True, eq=False)
class Contrast(CollocateResult):
    """What two words share, and what parts them.

    Attributes
    ----------
    collocates
        relation, heading, collocate, side ("word", "both" or "other"), and count, score and example for each of the two
        (other_count, …). A score is 0 where its count is. A count that a pruned space does not know is null, and so are
        its score and the side.
    readings
        As in a sketch.
    """

    word: str
    other: str
    pos: str | None
    frequency: int | None
    other_frequency: int | None
    where: list[str]
    collocates: pl.DataFrame
    approximate: dict[str, str]
    readings: pl.DataFrame


def contrast(space: CountSpace, word: str, other: str, top: int, contexts: str | None) -> Contrast:
    matches = []
    for name, match in zip((word, other), space.lookup([word, other]), strict=True):
        matches.append(match or (find_entry(space, name) if is_pattern(name) else space.find(name)))
    matches = _in_one_class(matches)
    one, two = (match.entries[0] for match in matches)
    if word_class(one.pos) != word_class(two.pos):
        raise LexspaceError(f"{word!r} is {one.pos} and {other!r} is {two.pos}: a contrast needs one part of speech.")

    table = _side_by_side(space, one, two, contexts)
    table = _strongest(_with_sides(table), (top + 1) // 2)
    table = in_reading_order(space, table, contexts)
    of_other = table.select("relation", count="other_count", words="other_words")
    table = table.select(
        "relation",
        "collocate",
        pl.col("side").cast(pl.String),
        "count",
        "score",
        examples(space, one, table),
        "other_count",
        "other_score",
        examples(space, two, of_other).alias("other_example"),
    )
    return Contrast(
        word=word,
        other=other,
        pos=one.pos,
        frequency=space.frequency(one),
        other_frequency=space.frequency(two),
        where=space.conditions,
        collocates=name_relations(space, table),
        approximate=approximations(matches),
        readings=readings_table(matches),
    )


def _in_one_class(matches: list[Match]) -> list[Match]:
    """If only one of the two names its part of speech, the other follows it where it can."""
    named = [match for match in matches if read_suffix(match.name).is_sure and read_suffix(match.name).pos]
    if len(named) != 1:
        return matches
    wanted = word_class(named[0].entries[0].pos)

    def following(match: Match) -> Match:
        readings = [own for own in match.readings if word_class(own.pos) == wanted and own.has_contexts]
        if word_class(match.entries[0].pos) == wanted or not readings:
            return match
        return replace(match, entries=(max(readings, key=lambda own: own.tokens),))

    return list(map(following, matches))


def _side_by_side(space: CountSpace, one: Entry, two: Entry, contexts: str | None) -> pl.DataFrame:
    """Every collocate that is worth showing for either word, with the true count for both."""
    tables = []
    for entry, prefix in ((one, ""), (two, "other_")):
        table = scored(space, entry, collocates(space, entry, space.counts.select(contexts)))
        table = table.with_columns(shown=is_worth_showing(space, entry, contexts))
        tables.append(table.select("relation", "collocate", pl.exclude("relation", "collocate").name.prefix(prefix)))
    both = tables[0].join(tables[1], on=["relation", "collocate"], how="full", coalesce=True)

    for entry, prefix in ((one, ""), (two, "other_")):
        absence_is_known = ~pl.col("relation").is_in(pruned_relations(space, entry))
        figures = pl.col(f"{prefix}count", f"{prefix}score")
        both = both.with_columns(pl.when(absence_is_known).then(figures.fill_null(0)).otherwise(figures))
    totals = pl.col("total", "other_total").max().over("relation")
    return both.with_columns(total=pl.sum_horizontal(totals)).filter(pl.col("shown") | pl.col("other_shown"))


def _with_sides(table: pl.DataFrame) -> pl.DataFrame:
    lead = pl.col("score") - pl.col("other_score")
    side = (
        pl.when(lead >= _CLEAR_LEAD)
        .then(pl.lit("word"))
        .when(lead <= -_CLEAR_LEAD)
        .then(pl.lit("other"))
        .when(lead.is_not_null())
        .then(pl.lit("both"))
    )
    lacks_one = (pl.col("count") == 0) | (pl.col("other_count") == 0)
    is_neither = ((side == "both") & lacks_one).fill_null(False)  # typical of one word no more than shared
    return table.filter(~is_neither).with_columns(side=side.cast(_SIDES))


def _strongest(table: pl.DataFrame, most: int) -> pl.DataFrame:
    """The best of each side in each relation. What both share is as strong as its weaker half."""
    scores = pl.col("score", "other_score")
    strength = pl.when(pl.col("side") == "both").then(pl.min_horizontal(scores)).otherwise(pl.max_horizontal(scores))
    table = table.sort("side", -strength, "collocate", nulls_last=True)
    return table.filter(pl.int_range(pl.len()).over("relation", "side") < most)
