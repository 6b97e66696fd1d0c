"""How unevenly a word or a collocation is spread over a corpus. One text can repeat it far more often than chance."""

from collections.abc import Callable

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.significance import q_values
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import Entry
from lexspace.space.text.parts import Arcs
from lexspace.space.text.stored import StoredText
from lexspace.space.weights import Contingency, g_score

FALSE_DISCOVERIES = 0.01
LEAST_TESTED = 5  # occurrences, over both corpora
_BLOCKS = 200
_LEAST_BLOCK = 100  # tokens

Division = Callable[[Ints], Ints]
"""From positions to the units that they lie in, which rise with them."""


def divisions(text: StoredText) -> list[Division]:
    """Documents are the units that vary. Where they are too few to tell, as when a corpus marks none, equal blocks of
    text serve as well, and the larger estimate holds."""
    documents = text.documents
    numbers = documents.numbers if text.stretches is None else documents.numbers[text.stretches]
    if len(np.unique(numbers)) >= _BLOCKS:
        return [documents.numbers_at]
    block = max(text.tokens // _BLOCKS, _LEAST_BLOCK)
    return [documents.numbers_at, lambda positions: text.ranks(positions) // block]


def count_variances(space: CountSpace, entry: Entry, collocates: pl.DataFrame) -> Floats:
    """The variance of each count in a table of collocates. For one that is spread evenly, it is about the count."""
    rows = collocates.select("relation", collocate="words").with_row_index("row").explode("collocate")
    arcs = Arcs.concatenated(space.arcs_of(entry))
    table = pl.DataFrame({"relation": arcs.relations, "collocate": arcs.collocates, "position": arcs.targets})
    table = table.join(rows, on=["relation", "collocate"])
    estimates = []
    for division in divisions(space.kept_text("a comparison")):
        units = division(table["position"].to_numpy())
        cells = table.select("row", unit=units).group_by("row", "unit").len("count").sort("row", "unit")
        row, unit, count = (cells[name].to_numpy() for name in ("row", "unit", "count"))
        estimates.append(variances(row, unit, count, np.bincount(units), collocates.height))
    return np.max(estimates, axis=0)


def variances(rows: Ints, units: Ints, counts: Ints, unit_sizes: Ints, size: int) -> Floats:
    """For each row, the sum over units of (count - expected count)², given its count in each unit that has it."""
    counts, unit_sizes = counts.astype(float), unit_sizes.astype(float)
    shares = np.bincount(rows, counts, size) / unit_sizes.sum()
    expected = shares[rows] * unit_sizes[units]
    # The square is multiplied out, so that the units without an occurrence need no visit.
    return np.bincount(rows, counts * (counts - 2 * expected), size) + shares**2 * np.sum(unit_sizes**2)


def tested(both: pl.DataFrame, total_a: float, total_b: float) -> pl.DataFrame:
    """G² for each row's count_a and count_b, divided by how much more they vary than chance allows.

    It needs variance_a and variance_b, and adds side, score, p, q, significant and log_ratio.
    """
    from scipy.special import chdtrc

    in_a, in_b = (both[name].to_numpy().astype(float) for name in ("count_a", "count_b"))
    overdispersion = np.maximum((both["variance_a"] + both["variance_b"]).to_numpy() / (in_a + in_b), 1)
    score = g_score(Contingency(in_a, np.array(total_a), in_a + in_b, np.array(total_a + total_b))) / overdispersion
    p = chdtrc(1, score)
    q = q_values(p)
    return both.with_columns(
        side=pl.Series(np.where(in_a / total_a > in_b / total_b, "a", "b"), dtype=pl.String),
        score=score,
        p=p,
        q=q,
        significant=q < FALSE_DISCOVERIES,
        log_ratio=np.log2((in_a + 0.5) / total_a / (in_b + 0.5) * total_b),
    )
