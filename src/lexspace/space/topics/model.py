"""Words' company, weighted and reduced by a truncated SVD. Every setting was chosen on MEN."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints, Matrix, largest, unit_rows
from lexspace.blas import in_parallel, product, reproducible, row_products
from lexspace.errors import LexspaceError
from lexspace.progress import progress
from lexspace.space.cells import Cells
from lexspace.space.lookup import HAS_LETTER, folded
from lexspace.space.reduction import leading_eigenpairs
from lexspace.space.topics.company import Collocates, Columns, Windows
from lexspace.space.vocabulary import Vocabulary
from lexspace.space.weights import Contingency

Weight: TypeAlias = Callable[[Contingency], Floats]

MOST_INDEXED = 60_000
_MOST_COLUMNS, _MOST_LANDMARKS, _FEWEST_LANDMARKS = 12_000, 8000, 2000
_WELL_ATTESTED = 20  # occurrences
_LANDMARKS_PER_DIMENSION, _FEWEST_DIMENSIONS = 13, 20
_SMOOTHING = 0.9  # the power of a column's frequency, after Levy, Goldberg & Dagan (2015)
_FLATTENING = -1 / 3  # the power of an eigenvalue that scales its dimension
_TELLING = 200  # columns of each word, kept to explain with
_THIN = 0.05  # a matrix that is less full than this is multiplied sooner as a sparse one
_GRAND_TOTAL = 1e12  # only a column's share of it matters


class TopicRows(NamedTuple):
    """A row of zeros is no vector."""

    vectors: Floats
    telling_columns: Ints
    telling_weights: Floats

    @classmethod
    def concatenated(cls, pieces: list["TopicRows"]) -> "TopicRows":
        return cls(*map(np.concatenate, zip(*pieces, strict=True)))

    def where(self, keep: Ints) -> "TopicRows":
        return TopicRows(*(own[keep] for own in self))

    def cells(self) -> Cells:
        """The telling weights."""
        height, width = self.telling_columns.shape
        rows = np.repeat(np.arange(height), width)
        cells = Cells(rows, self.telling_columns.ravel().astype(np.int64), self.telling_weights.ravel().astype(float))
        return cells.where(cells.values > 0)


class Reduction(NamedTuple):
    centre: Floats  # of the landmarks, projected
    projection: Floats

    def apply(self, weights: Floats) -> TopicRows:
        vectors = unit_rows(_thinned(weights) @ self.projection - self.centre)
        vectors[~weights.any(axis=1)] = 0
        most = min(_TELLING, weights.shape[1])
        heaviest = np.sort(np.argpartition(-weights, most - 1, axis=1)[:, :most])
        return TopicRows(vectors, heaviest.astype(np.int16), np.take_along_axis(weights, heaviest, 1).astype(np.half))


class TopicModel(NamedTuple):
    columns: Columns
    reduction: Reduction
    words: Ints  # the commonest, in the order of the vocabulary
    rows: TopicRows


def weighted(columns: Columns, counts: Floats, weight: Weight) -> Floats:
    """Rows of unit length, or of zeros."""
    rows, own = _filled_cells(counts)
    total = np.full(len(rows), _GRAND_TOTAL)
    table = Contingency(counts[rows, own], counts.sum(axis=1)[rows], columns.chances[own] * total, total)
    weights = np.zeros(counts.shape, np.float32)
    weights[rows, own] = weight(table)
    return unit_rows(weights)


@reproducible()
def fit_topics(company: Windows | Collocates, vocabulary: Vocabulary, weight: Weight, dimensions: int) -> TopicModel:
    with progress("Finding the topics, once", 4) as advance:
        survey = company.survey()
        if not survey.as_company.any():
            raise LexspaceError("topics need nouns, verbs, adjectives or adverbs, and this corpus has none.")
        columns = _choose_columns(vocabulary, survey.as_company)
        commonest = largest(survey.frequencies, min(MOST_INDEXED, int(np.count_nonzero(survey.frequencies))))
        size = np.clip(np.count_nonzero(survey.frequencies >= _WELL_ATTESTED), _FEWEST_LANDMARKS, _MOST_LANDMARKS)
        advance(1)
        landmarks = in_parallel(
            lambda count: weighted(columns, count(columns), weight), survey.batches(commonest[:size])
        )
        advance(1)
        reduction = _fit_reduction(np.concatenate(landmarks), dimensions)
        advance(1)
        pieces = in_parallel(reduction.apply, landmarks)
        others = survey.batches(commonest[size:])
        pieces += in_parallel(lambda count: reduction.apply(weighted(columns, count(columns), weight)), others)
        order = np.argsort(commonest)
        return TopicModel(columns, reduction, commonest[order], TopicRows.concatenated(pieces).where(order))


def _filled_cells(table: Floats) -> tuple[Ints, Ints]:
    """Several times as quick as `np.nonzero`."""
    return np.divmod(np.flatnonzero(table != 0), table.shape[1])


def _thinned(table: Floats) -> Matrix:
    rows, columns = _filled_cells(table)
    return Cells(rows, columns, table[rows, columns]).matrix(*table.shape) if len(rows) < _THIN * table.size else table


def _choose_columns(vocabulary: Vocabulary, frequencies: Floats) -> Columns:
    words = np.flatnonzero(frequencies)
    table = pl.DataFrame({"word": words, "count": frequencies[words], "spelling": vocabulary.spell(words)})
    table = table.sort("count", "word", descending=[True, False])
    spellings = table.group_by(folded(pl.col("spelling")), maintain_order=True).agg("word", pl.col("count").sum())
    spellings = spellings.sort(
        pl.col("spelling").str.contains(HAS_LETTER), "count", descending=True, maintain_order=True
    )
    spellings = spellings.head(_MOST_COLUMNS)

    members = spellings.with_row_index("column").explode("word")
    of_word = np.full(len(vocabulary) + 1, spellings.height, np.int16)
    of_word[members["word"].to_numpy()] = members["column"].to_numpy()
    smoothed = spellings["count"].to_numpy() ** _SMOOTHING
    return Columns(of_word, spellings["word"].list.first().to_numpy(), smoothed / smoothed.sum())


def _fit_reduction(landmarks: Floats, dimensions: int) -> Reduction:
    centre = landmarks.mean(axis=0)
    landmarks -= centre
    rank = min(dimensions, max(_FEWEST_DIMENSIONS, len(landmarks) // _LANDMARKS_PER_DIMENSION))
    squares, left_vectors = leading_eigenpairs(row_products(landmarks), rank, np.random.default_rng(0))
    axes = product(landmarks.T, (left_vectors / np.sqrt(squares)).astype(np.float32))
    projection = axes * squares.astype(np.float32) ** _FLATTENING
    return Reduction(centre @ projection, projection)
