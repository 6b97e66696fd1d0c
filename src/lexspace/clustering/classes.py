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
from lexspace.clustering.scores import confusion, entropies, settle_classes
from lexspace.errors import LexspaceError, check_at_least, check_seed, examples
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.inputs.word_lists import WordList, read_word_list
from lexspace.notes import note, with_notes
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.lookup import Match
from lexspace.space.recipe import Recipe
from lexspace.space.vectors import Vectors

MOST_WORDS = 500_000
MOST_CLUSTERS = 5000
_MOST_BLENDED = 10_000  # past this, the reduced vectors alone are nearly as good, and several times as quick
_NAMED_BY = 3


@dataclass(frozen=True, eq=False)
class Classes(Result):
    """Words in classes, with the contexts behind each.

    Attributes
    ----------
    clusters
        Tightest first: cluster (from 1), name (its most central words), size, isim, esim, words (most central first),
        descriptive and discriminating (lists of context, share, members: how many have it, and words: which do), x and
        y (a map, from 0 to 1); with known classes also class (the commonest), purity, entropy and misplaced.
    words
        In the order given: word, cluster, centrality (cosine with its centroid), runner_up (the next nearest cluster);
        with known classes also class and misplaced.
    tree
        The bisections in their order: the cluster `parent` was split, and `child` came off it.
    explained
        False for dense vectors, whose dimensions have no names.
    purity
        Over all words: one without a vector counts as wrong.
    """

    main_table = "words"

    clusters: pl.DataFrame
    words: pl.DataFrame
    tree: pl.DataFrame
    missing: list[str]
    approximate: dict[str, str]
    i2: float
    chose_k: bool
    explained: bool
    purity: float | None = None
    purity_found: float | None = None
    entropy: float | None = None


@with_notes
@reproducible()
def cluster(
    space: Space | PathLike,
    words: Any = None,
    k: int | None = None,
    *,
    top: int | None = None,
    pos: str | None = None,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
    seed: int = 0,
    features: int = 5,
) -> Classes:
    """Put words into classes, and explain each by its contexts.

    Parameters
    ----------
    space
        A `Space`, or anything that `load` takes.
    words
        A list, a mapping from word to known class, a data frame or a file. A file of vectors, a matrix or triples
        can do without: all its words are clustered.
    k
        How many classes. By default as many as the list has, or else as many as fit best.
    top, pos
        In place of a list: so many of the commonest words, of this part of speech. By default, nouns.
    recipe, contexts, weight
        How counts become vectors, as in `Space.most_similar`. The default recipe also draws a little on topic vectors.
    seed
        The same seed gives the same classes.
    features
        How many descriptive and discriminating contexts each class shows.

    Returns
    -------
    Classes

    Examples
    --------
    >>> found = lexspace.cluster("starter", ["cat", "dog", "horse", "violin", "cello", "flute"], k=2)
    >>> sorted(sorted(words) for words in found.clusters["words"].to_list())
    [['cat', 'dog', 'horse'], ['cello', 'flute', 'violin']]
    """
    check_seed(seed)
    space = load(space)
    space.repeat_notes()
    listed, keys = _listed(space, words, top, pos)
    chosen = space.class_recipe(recipe or space.clustering_recipe, contexts, weight)
    matches = space.own_matches() if words is None and top is None else _in_fixed_order(space, keys, chosen)
    found = _vectors(space, keys, matches, chosen)
    if keys is not listed.words:
        found = found.renamed(dict(zip(keys, listed.words, strict=True)))
    if k is None and listed.classes:
        k = min(len(set(listed.classes).union(*listed.further_classes.values())), len(found.names))
    most = min(len(found.names), MOST_CLUSTERS)
    if k is not None and not 1 <= k <= most:
        raise LexspaceError(f"k must be from 1 to {most:,} for these words, not {k:,}.")

    rows = Rows.of(found.matrix)
    solution = partition(rows, k, chosen, np.random.default_rng(seed))
    result = _describe(found, solution.labels, rows.affinities(solution.labels), solution.parents, features)
    place = {name: at for at, name in enumerate(listed.words)}
    result = replace(
        result,
        words=result.words.sort(pl.Series([place[name] for name in found.names])),
        missing=sorted(result.missing, key=place.__getitem__),
        chose_k=k is None,
    )
    if listed.classes:
        return _score(result, dict(zip(listed.words, listed.classes, strict=True)), listed.further_classes)
    return result


def _vectors(space: Space, names: list[str], matches: list[Match], recipe: Recipe) -> Vectors:
    if len(names) > _MOST_BLENDED and space.has_counts and recipe.first_order and recipe.dimensions:
        note(f"With more than {_MOST_BLENDED:,} words, their contexts count only in reduced form.")
        recipe = replace(recipe, first_order=0)
    found = space.vectors_of(matches, recipe, dense=False).compact()
    have = set(found.names)
    found = replace(found, missing=[name for name in names if name not in have])
    if len(found.names) < 2:
        message = f"clustering needs two words with vectors, not {len(found.names)}."
        if found.missing:
            message += f" These have none in {space.name}: {examples(found.missing)}."
        if any(space.lookup(found.missing)):
            message += " The space has some of them, but not in the contexts of this recipe."
        raise LexspaceError(message)
    if recipe.scale_columns and found.named is not None and found.matrix is found.named:
        scaled = scale_columns(found.named)
        return replace(found, matrix=scaled, named=scaled)
    return found


def _in_fixed_order(space: Space, names: list[str], recipe: Recipe) -> list[Match]:
    """The space's own order. In the user's, even the rounding of a sum could decide a word's class."""
    matches = sorted(filter(None, space.lookup_for(names, recipe)), key=lambda own: (own.entries[0].row, own.name))
    space.note_doubts(matches)
    return matches


def _listed(space: Space, words: Any, top: int | None, pos: str | None) -> tuple[WordList, list[str]]:
    """The words, and the names by which the space finds them."""
    if top is not None and words is not None:
        raise LexspaceError("give a list of words or --top, not both.")
    if top is None and pos:
        raise LexspaceError("--pos goes with --top. In a list, write run/VERB.")
    if top is not None:
        check_at_least(2, top, "the number of words")
        _check_size(top)
        spellings, keys = space.commonest_words(top, pos)
        if len(keys) < top:
            note(f"{space.name} has only {len(keys):,} such words.")
        return WordList(spellings, None), keys
    listed = space.word_list() if words is None else read_word_list(words)
    if listed is None:
        raise LexspaceError(
            "name the words to cluster: a file with one a line, and their classes if you know them. Or pass --top N."
        )
    _check_size(len(listed.words))
    return listed, listed.words


def _check_size(size: int) -> None:
    if size > MOST_WORDS:
        raise LexspaceError(f"{size:,} words are more than the {MOST_WORDS:,} that can be clustered.")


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
        clusters=clusters,
        words=words,
        tree=tree,
        missing=found.missing,
        approximate=found.approximate,
        i2=float(np.sqrt(squares).sum()),
        chose_k=False,
        explained=found.named is not None,
    )


def _map(cosines: Floats) -> Floats:
    """Classical scaling of the centroids into the unit square."""
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1)[:, None] + cosines.mean()
    axes = np.linalg.eigh(np.pad(centred, (0, 1)))[1][:-1, :-3:-1].T
    axes *= np.where(axes[:, :1] < 0, -1, 1)
    return (axes - axes.min(axis=1, keepdims=True)) / np.maximum(np.ptp(axes, axis=1, keepdims=True), 1e-9)


def _score(result: Classes, class_of: dict[str, str], further: dict[str, list[str]]) -> Classes:
    names = sorted(set(class_of.values()).union(*further.values()))
    numbers = {name: number for number, name in enumerate(names)}
    labels = result.words["cluster"].to_numpy() - 1
    listed = result.words["word"].to_list()
    classes = np.array([numbers[class_of[word]] for word in listed])
    if further:
        options = [[numbers[name] for name in (class_of[word], *further.get(word, ()))] for word in listed]
        classes = settle_classes(labels, options, len(names))
        note(f"A word in several classes is right in any of them: {examples(further)}.")
    counts = confusion(labels, classes, len(names))
    commonest, right, sizes = counts.argmax(axis=1), counts.max(axis=1), counts.sum(axis=1)
    words = result.words.with_columns(pl.Series("class", names)[classes], misplaced=commonest[labels] != classes)
    misplaced = words.group_by("cluster").agg(pl.col("word").filter("misplaced")).sort("cluster")["word"]
    entropy = entropies(counts)
    clusters = result.clusters.with_columns(
        pl.Series("class", names)[commonest], purity=right / sizes, entropy=entropy, misplaced=misplaced
    )
    return replace(
        result,
        clusters=clusters,
        words=words,
        purity=float(right.sum() / len(class_of)),
        purity_found=float(right.sum() / len(labels)),
        entropy=float(entropy @ sizes / len(labels)),
    )
