"""`compare`: how a word's company differs between two corpora. Named contexts need no alignment."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats
from lexspace.errors import LexspaceError
from lexspace.files import PathLike
from lexspace.lexicon.change import FALSE_DISCOVERIES, Changes, changes
from lexspace.lexicon.collocates import check_size, collocates, name_relations, per_million
from lexspace.lexicon.examples import examples
from lexspace.results import Result
from lexspace.significance import q_values
from lexspace.space.base import Space
from lexspace.space.counted import CountSpace, with_counts
from lexspace.space.loading import load
from lexspace.space.lookup import Entry, word_class
from lexspace.space.weights import Table, g_score

_LEAST_TESTED = 5


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    word: str
    pos: str | None
    a: str
    b: str
    frequency_a: int
    frequency_b: int
    tested: int
    significant: int
    by_document: bool
    """Whether the tests allow for collocations that bunch in a few documents. That needs kept sentences."""
    collocates: pl.DataFrame
    """Most significant first: relation, heading, collocate, side ("a" or "b": where it is more typical), score (G²),
    p, q, significant, log_ratio, and for each corpus count_a, per_million_a, share_a (of the word's contexts) and
    example_a (as in a sketch)."""


def compare(
    a: Space | PathLike, b: Space | PathLike, word: str | None = None, *, top: int = 30, contexts: str | None = None
) -> Comparison | Changes:
    """The collocates of `word` that set two corpora apart. Without a word, the words whose company differs most."""
    check_size("the number of rows", top)
    spaces = [with_counts(load(space), "a comparison") for space in (a, b)]
    chosen = _shared_relations(spaces, contexts)
    return changes(spaces, chosen, top) if word is None else _compare_word(spaces, chosen, word, top)


def _shared_relations(spaces: list[CountSpace], contexts: str | None) -> list[Bools]:
    """Only what both spaces set out to count can be compared."""
    chosen = [space.counts.select(contexts) for space in spaces]
    defined = [{definition.name for definition in space.counts.defined} for space in spaces]
    shown = [
        {relation.template for relation, on in zip(space.counts.relations, own, strict=True) if on}
        for space, own in zip(spaces, chosen, strict=True)
    ]
    known = defined[0] & defined[1] & (shown[0] | shown[1])
    if not known:
        raise LexspaceError(f"{spaces[0].name} and {spaces[1].name} share no contexts. Build both with the same ones.")
    return [np.array([relation.template in known for relation in space.counts.relations]) for space in spaces]


def _entries(spaces: list[CountSpace], word: str) -> list[Entry]:
    """The same part of speech on both sides: the one that is more frequent over both."""
    found = [space.find(word).entries[0] for space in spaces]
    if word_class(found[0].pos) == word_class(found[1].pos):
        return found
    usual = max(found, key=lambda entry: entry.frequency)
    return [space.find(f"{usual.spelling}/{word_class(usual.pos)}").entries[0] for space in spaces]


def _compare_word(spaces: list[CountSpace], chosen: list[Bools], word: str, top: int) -> Comparison:
    from scipy.special import chdtrc

    entries = _entries(spaces, word)
    sides = []
    for side, space, entry, own in zip("ab", spaces, entries, chosen, strict=True):
        table = collocates(space, entry.row, own)
        table = table.with_columns(number="relation", bunching=_bunching(space, entry.row, table))
        renamed = pl.col("number", "words", "count", "bunching").name.suffix(f"_{side}")
        sides.append(name_relations(space, table).select("relation", "heading", "collocate", renamed))
    both = sides[0].join(sides[1], on=["relation", "collocate"], how="full", coalesce=True)
    both = both.with_columns(pl.col("^(count|bunching|number)_.$").fill_null(0), heading=pl.coalesce("^heading.*$"))
    pruned = [side for side, space in zip("ab", spaces, strict=True) if space.counts.pruned]
    both = both.filter(True, *(pl.col(f"count_{side}") > 0 for side in pruned))
    total_a, total_b = (max(float(both[name].sum()), 1) for name in ("count_a", "count_b"))
    both = both.filter(pl.col("count_a") + pl.col("count_b") >= _LEAST_TESTED).sort("relation", "collocate")

    in_a, in_b = (both[name].to_numpy().astype(float) for name in ("count_a", "count_b"))
    inflation = np.maximum((both["bunching_a"] + both["bunching_b"]).to_numpy() / (in_a + in_b), 1)
    score = g_score(Table(in_a, np.array(total_a), in_a + in_b, np.array(total_a + total_b))) / inflation
    q = q_values(p := chdtrc(1, score))
    both = both.with_columns(
        side=pl.Series(np.where(in_a / total_a > in_b / total_b, "a", "b"), dtype=pl.String),
        score=score, p=p, q=q, significant=q < FALSE_DISCOVERIES,
        log_ratio=np.log2((in_a + 0.5) / total_a / (in_b + 0.5) * total_b),
    ).sort("score", descending=True, maintain_order=True)  # fmt: skip
    shown = both.head(top)
    columns = [shown.select("relation", "heading", "collocate", "side", "score", "p", "q", "significant", "log_ratio")]
    for side, space, entry, total in zip("ab", spaces, entries, (total_a, total_b), strict=True):
        listed = shown.select(relation=f"number_{side}", words=f"words_{side}", count=f"count_{side}")
        rates = {"per_million": pl.col("count") * per_million(space), "share": pl.col("count") / total}
        table = listed.select("count", **rates).with_columns(examples(space, entry.row, listed))
        columns.append(table.select(pl.all().name.suffix(f"_{side}")))
    return Comparison(
        word, entries[0].pos, spaces[0].name, spaces[1].name, int(entries[0].frequency), int(entries[1].frequency),
        both.height, int(both["significant"].sum()), all(space.text for space in spaces),
        pl.DataFrame([column for table in columns for column in table]),
    )  # fmt: skip


def _bunching(space: CountSpace, word: int, table: pl.DataFrame) -> Floats:
    """The variance of each count, judged by how it is spread over documents. If it is spread evenly: the count."""
    counts = table["count"].to_numpy().astype(float)
    if space.text is None or table.is_empty():
        return counts
    rows = table.select("relation", word="words").with_row_index("row").explode("word")
    arcs = space.text.by_document(word).join(rows, on=["relation", "word"])
    sizes = np.bincount(arcs["document"].to_numpy()).astype(float)
    row, document, count = arcs.group_by("row", "document").len().sort("row", "document").to_numpy().T.astype(np.int64)
    share = counts / counts.sum()
    # The sum over documents of (count - share * size)², expanded so that empty cells need no visit.
    return np.bincount(row, count * (count - 2 * share[row] * sizes[document]), len(counts)) + share**2 * (
        sizes @ sizes
    )
