"""From rows to classes: choosing their number, and letting several clusterings vote."""

from collections import deque
from itertools import islice

import numpy as np

from lexspace.arrays import Floats, Ints
from lexspace.clustering.bisection import Solution, bisections, refined, repeated_bisection
from lexspace.clustering.rows import Rows, cluster_products
from lexspace.notes import note
from lexspace.space.recipe import Recipe

_MOST_VOTED_ROWS = 2000
_VOTES = 30_000  # restarts times rows
_MOST_SAMPLED_ROWS = 3000
_MOST_CHOSEN = 200
_PARSIMONY = 0.3  # the power of k; chosen on random choices of the development lists' classes
_PATIENCE = 10  # further values of k, past twice the best so far


def partition(rows: Rows, k: int | None, recipe: Recipe, random: np.random.Generator) -> Solution:
    small = len(rows) <= _MOST_VOTED_ROWS
    if not small and (recipe.centre or recipe.restarts > 1):
        note(f"With more than {_MOST_VOTED_ROWS:,} words, they are clustered once, without centring or voting.")
    k = k or _choose_k(rows, random)
    if recipe.centre and small:
        rows = rows.centred()
    if recipe.restarts == 1 or not small:
        return repeated_bisection(rows, k, random)
    # Words that most runs put together stay together, so the classes hardly depend on the seed.
    runs = [repeated_bisection(rows, k, random).labels for _ in range(min(recipe.restarts, _VOTES // len(rows)))]
    votes = np.hstack([np.eye(k, dtype=np.float32)[labels] for labels in runs])
    return _with_tree(rows, repeated_bisection(Rows.of(votes), k, random).labels, random)


def _with_tree(rows: Rows, labels: Ints, random: np.random.Generator) -> Solution:
    """Votes do not say which classes are near each other, so the tree comes from bisecting their centroids."""
    products = cluster_products(rows.affinities(labels), labels)
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-6))
    cosines = (products / np.outer(lengths, lengths)).astype(np.float32)
    np.fill_diagonal(cosines, 1)
    [(numbers, parents)] = deque(bisections(Rows(cosines, is_gram=True), random), maxlen=1)
    return Solution(numbers[labels], parents, float(lengths.sum()))


def _choose_k(rows: Rows, random: np.random.Generator) -> int:
    """By the silhouette over a power of k. The silhouette alone keeps growing while classes split into pairs."""
    if len(rows) > _MOST_SAMPLED_ROWS:
        note(f"The number of classes was chosen on a sample of {_MOST_SAMPLED_ROWS:,} words.")
        rows = rows.subset(np.sort(random.choice(len(rows), _MOST_SAMPLED_ROWS, replace=False)))
    rows = rows.centred()
    merits: list[float] = []
    for labels, parents in islice(bisections(rows, random), 1, max(2, min(len(rows) // 2, _MOST_CHOSEN))):
        labels = refined(rows, labels, parents, random).labels
        merits.append(_silhouette(rows.affinities(labels), labels) / (len(merits) + 2) ** _PARSIMONY)
        if len(merits) > 2 * np.argmax(merits) + _PATIENCE:
            break
    return int(np.argmax(merits)) + 2


def _silhouette(affinities: Floats, labels: Ints) -> float:
    """Rousseeuw's (1987) measure, on cosine distance."""
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    within = 1 - (affinities[own] - 1) / np.maximum(sizes[labels] - 1, 1)
    means = affinities / sizes
    means[own] = -np.inf
    nearest = 1 - means.max(axis=1)
    widths = (nearest - within) / np.maximum(np.maximum(within, nearest), 1e-6)
    return float(np.where(sizes[labels] > 1, widths, 0).mean())
