"""Which of a word's collocates a sketch shows, and in what order."""

import polars as pl

from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry

_MOST_PREPOSITIONS = 8
_FREQUENT = 300  # occurrences
_LEAST_SHARE = 0.002  # of a frequent word's contexts, for a relation to be shown


def is_worth_showing(space: CountSpace, entry: Entry, contexts: str | None) -> pl.Expr:
    """A frequent word collects the parser's mistakes: stray relations, punctuation, and itself as its own equal."""
    is_attested = pl.col("count") >= _least_count(entry.frequency)
    if entry.frequency < _FREQUENT or contexts:
        return is_attested
    equating = [at for at, relation in enumerate(space.counts.relations) if relation.equates]
    is_itself = pl.col("collocate").str.to_lowercase() == entry.spelling.lower()
    is_own_equal = pl.col("relation").is_in(equating) & is_itself
    is_stray = pl.col("total") < _LEAST_SHARE * pl.col("count").sum()
    is_punctuation = ~pl.col("collocate").str.contains(r"[^\p{P}]")
    return is_attested & ~(is_own_equal | is_stray | is_punctuation)


def _least_count(frequency: float) -> int:
    """With plenty of evidence, what occurs once or twice is mostly the parser's mistake."""
    if frequency >= 10 * _FREQUENT:
        return 3
    return 2 if frequency >= _FREQUENT else 1


def in_reading_order(space: CountSpace, table: pl.DataFrame, contexts: str | None) -> pl.DataFrame:
    """Relations in the order of their definitions, then the commonest prepositions."""
    relations = space.counts.relations
    totals = dict(table.select("relation", "total").unique().sort("relation").iter_rows())
    fixed = [at for at in totals if "{}" not in relations[at].template]
    marked = sorted(totals.keys() - fixed, key=lambda at: (-totals[at], at))
    if not contexts:
        prepositions = [at for at in marked if "prep" in relations[at].labels]
        surplus = set(prepositions[_MOST_PREPOSITIONS:])
        marked = [at for at in marked if at not in surplus]
    order = fixed + marked
    place = pl.col("relation").replace_strict(order, range(len(order)), return_dtype=pl.Int64)
    return table.filter(pl.col("relation").is_in(order)).sort(place, maintain_order=True)
