"""The contexts that describe a cluster, and those that set it apart."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexspace.arrays import Floats, Ints, largest, unit_rows

FEATURES = pl.List(pl.Struct({"context": pl.String, "share": pl.Float64}))


def explain(named: csr_array, contexts: Callable[[Ints], list[str]], labels: Ints, most: int) -> dict[str, pl.Series]:
    """Each cluster's features, by their share of its centroid, and of that centroid's distance from the rest."""
    sums = csr_array((np.ones(len(labels)), (labels, np.arange(len(labels))))) @ unit_rows(named)
    sums.sort_indices()
    total = sums.sum(axis=0)
    total_square = total @ total

    def listed(columns: Ints, values: Floats, square: float) -> list[dict[str, object]]:
        best = largest(values, 3 * most)
        best = best[values[best] > 0]
        shares: defaultdict[str, float] = defaultdict(float)  # a noun and a name may be spelt alike
        for name, value in zip(contexts(columns[best]), values[best].tolist(), strict=True):
            shares[name] += value**2 / square
        return [{"context": name, "share": shares[name]} for name in sorted(shares, key=lambda n: -shares[n])[:most]]

    descriptive, discriminating = [], []
    for start, stop in zip(sums.indptr, sums.indptr[1:], strict=False):
        columns, own = sums.indices[start:stop], sums.data[start:stop]
        descriptive.append(listed(columns, own, own @ own))
        rest = total[columns] - own
        rest_length = np.sqrt(max(total_square - total[columns] @ total[columns] + rest @ rest, 1e-12))
        own, rest = own / np.sqrt(max(own @ own, 1e-12)), rest / rest_length
        # Only what the cluster has more of is listed: what it lacks describes the others.
        discriminating.append(listed(columns, own - rest, max(1 + (sums.shape[0] > 1) - 2 * own @ rest, 1e-12)))
    return {
        "descriptive": pl.Series(descriptive, dtype=FEATURES),
        "discriminating": pl.Series(discriminating, dtype=FEATURES),
    }


def scale_columns(matrix: csr_array) -> csr_array:
    """CLUTO's default: scale each column by log2(rows / rows where it is not zero)."""
    scaled = matrix.astype(float)
    scaled.data *= np.log2(matrix.shape[0] / np.bincount(matrix.indices)[matrix.indices])
    scaled.eliminate_zeros()
    return scaled
