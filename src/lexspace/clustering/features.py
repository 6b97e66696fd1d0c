"""The contexts that describe a cluster, and those that set it apart."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexspace.arrays import Floats, Ints, largest, unit_rows, used_columns
from lexspace.space.vectors import Vectors

FEATURES = pl.List(
    pl.Struct({"context": pl.String, "share": pl.Float64, "members": pl.Int64, "words": pl.List(pl.String)})
)
_CANDIDATES = 3  # for each feature that is listed, since a noun and a name that are spelt alike become one


@dataclass
class _Feature:
    context: str
    column: int
    share: float


def explain(found: Vectors, labels: Ints, centrality: Floats, most: int) -> dict[str, pl.Series]:
    """Each cluster's features, by their share of its centroid, and of that centroid's distance from the rest.

    What only one of its members has says nothing about a cluster, however much it weighs, and is not listed.
    """
    unit, names = unit_rows(found.named), np.array(found.names, object)
    total = unit.sum(axis=0)
    total_square = total @ total
    by_centrality = np.argsort(-centrality, kind="stable")
    descriptive: list[list[dict[str, object]]] = []
    discriminating: list[list[dict[str, object]]] = []
    for cluster in range(labels.max() + 1):
        members = by_centrality[labels[by_centrality] == cluster]
        rows = unit[members]
        narrow, columns = used_columns(rows)
        places = narrow.indices
        sums = np.bincount(places, rows.data)
        is_shared = np.bincount(places, rows.data > 0) >= min(2, len(members))

        own = sums / np.sqrt(max(float(sums @ sums), 1e-12))
        rest = total[columns] - sums
        rest_square = total_square - total[columns] @ total[columns] + rest @ rest
        rest = rest / np.sqrt(max(rest_square, 1e-12))
        distance_square = 2 - 2 * own @ rest if len(members) < len(labels) else 1
        lead = (own - rest) / np.sqrt(max(distance_square, 1e-12))

        # Only what the cluster has more of is listed: what it lacks describes the others.
        lists = [_best_features(found, columns[is_shared], values[is_shared], most) for values in (own, lead)]
        holders = _holders(found, members, rows, [feature.column for features in lists for feature in features])
        for features, listed in zip(lists, (descriptive, discriminating), strict=True):
            listed.append([_record(feature, names[holders[feature.column]].tolist()) for feature in features])
    return {
        "descriptive": pl.Series(descriptive, dtype=FEATURES),
        "discriminating": pl.Series(discriminating, dtype=FEATURES),
    }


def _best_features(found: Vectors, columns: Ints, values: Floats, most: int) -> list[_Feature]:
    assert found.contexts is not None
    best = largest(values, _CANDIDATES * most)
    best = best[values[best] > 0]
    features: dict[str, _Feature] = {}
    for context, at in zip(found.contexts(columns[best]), best, strict=True):
        features.setdefault(context, _Feature(context, int(columns[at]), 0)).share += float(values[at]) ** 2
    return sorted(features.values(), key=lambda feature: -feature.share)[:most]


def _holders(found: Vectors, members: Ints, rows: csr_array, columns: list[int]) -> dict[int, Ints]:
    """For each column, the members that have its context at all, and so have lines for it."""
    distinct = np.unique(np.array(columns, np.int64))
    if found.counts_in:
        counts = found.counts_in(members, distinct)
    else:
        counts = rows[:, distinct].toarray()
    return {column: members[own != 0] for column, own in zip(distinct.tolist(), counts.T, strict=True)}


def _record(feature: _Feature, words: list[str]) -> dict[str, object]:
    return {"context": feature.context, "share": feature.share, "members": len(words), "words": words}


def scale_columns(matrix: csr_array) -> csr_array:
    """CLUTO's default: scale each column by log2(rows / rows where it is not zero)."""
    scaled = matrix.astype(float)
    scaled.data *= np.log2(matrix.shape[0] / np.bincount(matrix.indices)[matrix.indices])
    scaled.eliminate_zeros()
    return scaled
