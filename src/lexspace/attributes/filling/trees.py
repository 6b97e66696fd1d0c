"""Trees that predict one column from the rest of its row: curved relations, rare labels and the words of a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints, largest
from lexspace.attributes.models.boosting import Boosted

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_ROWS = 12_000
_MOST_NUMBERS = 40  # columns that one column is predicted from
_MOST_APART = 4  # attributes of a column for which each bag has features of its own
_FOLDS = 8
_PRIOR_ROWS = 0.5  # that a term has at the mean, besides its own
_MANY = 8  # rows of a term. Past that, their number would only betray which term it is
_COPIED = 0.3  # of the rows come again with the gaps of a row that is to be filled
_TREES = 80


class ShownRows(NamedTuple):
    """Entities as the trees see them, with some of their cells hidden."""

    entities: Ints
    scores: Floats
    has_bag: Bools  # rows by bags


class TreeGuess(NamedTuple):
    """Rows by the column's attributes."""

    forest: Floats
    boosted: Floats
    variance: Floats


@dataclass(frozen=True, eq=False)
class TreeTask:
    attributes: Ints  # of the column
    numbers: Ints  # the attributes that are features as they are
    bags: dict[int, "csr_array"]  # the other columns' terms, by their place in `has_bag`
    is_numeric: bool


class ColumnTrees:
    """A forest of extremely randomised trees, and for a number also boosted trees that aim at the median."""

    def __init__(self, task: TreeTask, table: ShownRows, train: Ints, seed: int) -> None:
        from sklearn.ensemble import ExtraTreesRegressor

        self._task, random = task, np.random.default_rng(seed)
        is_known = ~np.isnan(table.scores[:, task.attributes[0]])
        self._train = train[is_known[train]]
        self._targets = table.scores[np.ix_(self._train, task.attributes)]
        self._numbers = _most_telling(table.scores[np.ix_(self._train[:_MOST_ROWS], task.numbers)], self._targets, task)

        places = np.arange(min(len(self._train), _MOST_ROWS))
        copies = places[random.random(len(places)) < _COPIED]
        donors = np.concatenate([self._train[places], random.choice(np.flatnonzero(~is_known), len(copies))])
        places = np.concatenate([places, copies])
        entities = self._train[places]
        scores = np.where(np.isnan(table.scores[donors]), np.nan, table.scores[entities])
        features = self._features(
            ShownRows(entities, scores, table.has_bag[entities] & table.has_bag[donors]), places % _FOLDS
        )

        targets, leaf = self._targets[places], 1 + len(places) // 5000 + task.is_numeric * (1 + (len(places) > 1000))
        self._forest = ExtraTreesRegressor(
            _TREES if len(places) < _MOST_ROWS / 2 else _TREES // 2,
            min_samples_leaf=leaf,
            max_features=0.8 if task.is_numeric else 1.0,
            random_state=seed,
        )
        self._forest.fit(features, targets.squeeze(axis=1) if targets.shape[1] == 1 else targets)
        self._boosted = None
        if task.is_numeric:
            leaves, rounds = int(np.clip(len(places) // 120, 5, 31)), int(np.clip(len(places) // 25, 30, 100))
            settings = {"loss": "absolute_error", "learning_rate": 0.2 if rounds < 60 else 0.12, "min_samples_leaf": 10}
            self._boosted = Boosted(features, targets[:, 0], seed, max_iter=rounds, max_leaf_nodes=leaves, **settings)

    def guess(self, rows: ShownRows) -> TreeGuess:
        features = self._features(rows, None)
        trees = [tree.tree_ for tree in self._forest.estimators_]
        leaves = self._forest.apply(features).T
        votes = np.array([tree.value[own, :, 0] for tree, own in zip(trees, leaves, strict=True)], np.float32)
        within = np.mean([tree.impurity[own] for tree, own in zip(trees, leaves, strict=True)], axis=0)
        forest = np.median(votes, axis=0) if self._task.is_numeric else votes.mean(axis=0)
        boosted = self._boosted.predict(features)[:, None] if self._boosted else forest
        knows_something = ~np.isnan(features).all(axis=1, keepdims=True)
        return TreeGuess(forest, boosted, np.where(knows_something, votes.var(axis=0) + within[:, None], np.inf))

    def _features(self, rows: ShownRows, folds: Ints | None) -> Floats:
        """A training row's terms are encoded from the other folds, or they would give its own value away."""
        blocks = [rows.scores[:, self._numbers], np.full((len(rows.entities), 1), np.nan)]  # there must be a feature
        pooled: list[Floats] = []
        for place, bag in self._task.bags.items():
            encoded = np.zeros((len(rows.entities), self._targets.shape[1] + 1))
            for fold in [-1] if folds is None else range(_FOLDS):
                own = slice(None) if folds is None else folds == fold
                others = np.arange(len(self._train)) % _FOLDS != fold
                encoded[own] = _encode(bag[rows.entities[own]], bag[self._train[others]], self._targets[others])
            encoded[~rows.has_bag[:, place] | (encoded[:, -1] == 0)] = np.nan
            (blocks if self._targets.shape[1] <= _MOST_APART else pooled).append(encoded)
        if pooled:
            blocks.append(np.where(np.isnan(pooled).all(axis=0), np.nan, np.nansum(pooled, axis=0)))
        return np.hstack(blocks, dtype=np.float32)


def _encode(bag: "csr_array", known: "csr_array", targets: Floats) -> Floats:
    """What the known rows with the same terms have, led by the most telling terms; and last, how many they are."""
    sizes = known.sum(axis=0)
    means = (known.T @ targets) / (sizes + _PRIOR_ROWS)[:, None]
    weights = sizes / (sizes + 3) * (np.mean(means**2, axis=1) + 1e-3)
    totals = bag @ (weights[:, None] * np.column_stack([means, np.minimum(sizes, _MANY)]))
    return totals / np.maximum(bag @ weights, 1e-12)[:, None]


def _most_telling(numbers: Floats, targets: Floats, task: TreeTask) -> Ints:
    """By their correlation with the column, or that of their squares."""
    if len(task.numbers) <= _MOST_NUMBERS:
        return task.numbers
    shapes = np.nan_to_num(numbers), np.nan_to_num(numbers**2 - 1) / 2
    merits = np.max([np.abs(own.T @ targets[: len(own)]).max(axis=1) for own in shapes], axis=0)
    return np.sort(task.numbers[largest(merits, _MOST_NUMBERS)])


def tree_tasks(columns: Ints, binary: Bools, wanted: Ints, bags: Sequence[tuple[int, "csr_array"]]) -> list[TreeTask]:
    """`columns` has each attribute's column, and each of `bags` its own, or -1. Labels count by their bags alone."""
    is_plain = ~np.isin(columns, [column for column, _ in bags])
    return [
        TreeTask(
            attributes=np.flatnonzero(columns == column),
            numbers=np.flatnonzero(is_plain & (columns != column)),
            bags={place: bag for place, (own, bag) in enumerate(bags) if own != column},
            is_numeric=not binary[columns == column].any(),
        )
        for column in wanted
    ]
