"""`cluster`: classes of words, explained, and scored if the right classes are known."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.blas import reproducible
from lexspace.clustering.features import FEATURES, explain, scale_columns
from lexspace.clustering.partition import partition
from lexspace.clustering.rows import Rows, cluster_products
from lexspace.clustering.scores import confusion, entropies
from lexspace.errors import LexspaceError, examples
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.inputs.lists import read_word_list
from lexspace.results import Result
from lexspace.space.base import Space, Vectors
from lexspace.space.imported import ImportedSpace
from lexspace.space.recipe import Recipe, choose_recipe

MOST_WORDS = 500_000
MOST_CLUSTERS = 5000
_MOST_BLENDED = 10_000
_NAMED_BY = 3


@dataclass(frozen=True, eq=False)
class Classes(Result):
    clusters: pl.DataFrame
    """Tightest first: cluster (from 1), name (its most central words), size, isim, esim, words (most central first),
    descriptive and discriminating (lists of context, share, members: how many have it, and words: which do), x and y
    (a map, from 0 to 1); with known classes also class (the commonest), purity, entropy and misplaced."""
    words: pl.DataFrame
    """In the order given: word, cluster, centrality (cosine with its centroid), runner_up (the next nearest
    cluster); with known classes also class and misplaced."""
    tree: pl.DataFrame
    """The bisections in their order: the cluster `parent` was split, and `child` came off it."""
    missing: list[str]
    approximate: dict[str, str]
    i2: float
    chose_k: bool
    explained: bool
    """False for dense vectors, whose dimensions have no names."""
    purity: float | None = None
    """Over all words: one without a vector counts as wrong."""
    purity_found: float | None = None
    entropy: float | None = None


@reproducible()
def cluster(
    space: Space | PathLike,
    words: Any = None,
    k: int | None = None,
    *,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
    seed: int = 0,
    features: int = 5,
) -> Classes:
    """Put words into `k` classes: as many as the list has, or else as many as fit best.

    `words` is a list, a mapping from word to class, a data frame or a file. For a matrix it may be left out.
    """
    space, chosen = load(space), choose_recipe(recipe, contexts, weight)
    names, classes = _listed(space, words)
    if len(names) > _MOST_BLENDED:  # the reduced vectors alone are nearly as good, and several times as quick
        chosen = replace(chosen, first_order=0)
    found = space.vectors(_in_fixed_order(space, names), chosen)
    if len(found.matches) < 2:
        lacking = f" These have none in {space.name}: {examples(found.missing)}." * bool(found.missing)
        if any(space.lookup(found.missing)):
            lacking += " The space has some of them, but not in the contexts of this recipe."
        raise LexspaceError(f"clustering needs two words with vectors, not {len(found.matches)}.{lacking}")
    if k is None and classes:
        k = min(len(set(classes)), len(found.matches))
    if k is not None and not 1 <= k <= min(len(found.matches), MOST_CLUSTERS):
        raise LexspaceError(
            f"k must be from 1 to {min(len(found.matches), MOST_CLUSTERS):,} for these words, not {k:,}."
        )
    if seed < 0:
        raise LexspaceError(f"the seed cannot be negative, as {seed} is.")
    is_cluto = isinstance(space, ImportedSpace) and found.named is not None
    if is_cluto:  # final weights, which are clustered as CLUTO would
        chosen = choose_recipe(recipe or "paper")
    if chosen.scale_columns and found.named is not None and found.matrix is found.named:
        scaled = scale_columns(found.named)
        found = replace(found, matrix=scaled, named=scaled)

    rows = Rows.of(found.matrix)
    solution = partition(rows, k, chosen, np.random.default_rng(seed))
    result = _describe(found, solution.labels, rows.affinities(solution.labels), solution.parents, features)
    place = {name: at for at, name in enumerate(names)}
    result = replace(
        result,
        words=result.words.sort(pl.Series([place[name] for name in found.names])),
        missing=sorted(result.missing, key=place.__getitem__),
        chose_k=k is None,
    )
    return _score(result, dict(zip(names, classes, strict=True))) if classes else result


def _in_fixed_order(space: Space, names: list[str]) -> list[str]:
    """The space's own order. In the user's, even the rounding of a sum could decide a word's class."""
    rows = [match.entries[0].row if match else -1 for match in space.lookup(names)]
    return [name for _, name in sorted(zip(rows, names, strict=True))]


def _listed(space: Space, words: Any) -> tuple[list[str], list[str] | None]:
    if words is not None:
        listed = read_word_list(words)
        names, classes = listed.words, listed.classes
    elif isinstance(space, ImportedSpace):
        names, classes = list(space.keys), space.classes
    elif getattr(space, "store", True) is None:  # triples
        names, classes = space.all_vectors(Recipe(weight="count"), dense=False)[0], None
    else:
        raise LexspaceError("name the words to cluster: a file with one a line, and their classes if you know them.")
    if len(names) > MOST_WORDS:
        raise LexspaceError(f"{len(names):,} words are more than the {MOST_WORDS:,} that can be clustered.")
    return names, classes


def _describe(found: Vectors, labels: Ints, affinities: Floats, parents: list[int], features: int) -> Classes:
    size, k = affinities.shape
    products = cluster_products(affinities, labels)
    sizes, squares = np.bincount(labels), np.maximum(products.diagonal(), 1e-12)
    isim, esim = squares / sizes**2, (products.sum(axis=1) - squares) / np.maximum(sizes * (size - sizes), 1)
    numbers = np.argsort(np.lexsort((esim - isim, sizes == 1))) + 1
    cosines = affinities / np.sqrt(squares)
    centrality = cosines[np.arange(size), labels]
    cosines[np.arange(size), labels] = -np.inf
    words = pl.DataFrame(
        {
            "word": found.names,
            "cluster": numbers[labels],
            "centrality": centrality,
            "runner_up": numbers[cosines.argmax(axis=1)],
        }
    )
    unexplained = dict.fromkeys(("descriptive", "discriminating"), pl.Series([[]] * k, dtype=FEATURES))
    explained = unexplained if found.named is None else explain(found, labels, centrality, features)
    x, y = _map(products / np.sqrt(np.outer(squares, squares)))
    members = words.sort("centrality", "word", descending=[True, False]).group_by("cluster").agg(words="word")
    clusters = (
        pl.DataFrame({"cluster": numbers, "size": sizes, "isim": isim, "esim": esim, **explained, "x": x, "y": y})
        .join(members, on="cluster")
        .sort("cluster")
        .select(
            "cluster",
            pl.col("words").list.head(_NAMED_BY).list.join(", ").alias("name"),
            "size",
            "isim",
            "esim",
            "words",
            *explained,
            "x",
            "y",
        )
    )
    tree = pl.DataFrame({"parent": numbers[np.array(parents, int)], "child": numbers[1:]})
    return Classes(
        clusters,
        words,
        tree,
        found.missing,
        found.approximate,
        float(np.sqrt(squares).sum()),
        False,
        explained is not unexplained,
    )


def _map(cosines: Floats) -> Floats:
    """Classical scaling of the centroids into the unit square."""
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1)[:, None] + cosines.mean()
    axes = np.linalg.eigh(np.pad(centred, (0, 1)))[1][:-1, :-3:-1].T
    axes *= np.where(axes[:, :1] < 0, -1, 1)
    return (axes - axes.min(axis=1, keepdims=True)) / np.maximum(np.ptp(axes, axis=1, keepdims=True), 1e-9)


def _score(result: Classes, class_of: dict[str, str]) -> Classes:
    names = sorted(set(class_of.values()))
    numbers = {name: number for number, name in enumerate(names)}
    classes = np.array([numbers[class_of[word]] for word in result.words["word"]])
    labels = result.words["cluster"].to_numpy() - 1
    counts = confusion(labels, classes, len(names))
    commonest, right, sizes = counts.argmax(axis=1), counts.max(axis=1), counts.sum(axis=1)
    words = result.words.with_columns(pl.Series("class", names)[classes], misplaced=commonest[labels] != classes)
    misplaced = words.group_by("cluster").agg(pl.col("word").filter("misplaced")).sort("cluster")["word"]
    entropy = entropies(counts)
    clusters = result.clusters.with_columns(
        pl.Series("class", names)[commonest], purity=right / sizes, entropy=entropy, misplaced=misplaced
    )
    return replace(
        result, clusters=clusters, words=words, purity=float(right.sum() / len(class_of)),
        purity_found=float(right.sum() / len(labels)), entropy=float(entropy @ sizes / len(labels)),
    )  # fmt: skip
