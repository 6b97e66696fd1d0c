"""Association measures: how much more often a word has a context than chance would give it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexspace.arrays import Floats

HIGHEST_LOG_DICE = 14


@dataclass(frozen=True)
class Contingency:
    """The contingency table of each cell."""

    observed: Floats
    row: Floats
    column: Floats
    total: Floats

    @property
    def expected(self) -> Floats:
        return self.row * self.column / self.total


def t_score(table: Contingency) -> Floats:
    """How far a count lies above chance, in units of its own standard error."""
    return (table.observed - table.expected) / np.sqrt(table.observed)


def z_score(table: Contingency) -> Floats:
    """The "t-test" of Curran & Moens (2002), up to a constant."""
    return (table.observed - table.expected) / np.sqrt(table.expected)


def g_score(table: Contingency) -> Floats:
    """Dunning's log-likelihood ratio."""
    excess = table.observed - table.expected
    other_rows, other_columns = table.total - table.row, table.total - table.column
    has_margins = (other_rows > 0) & (other_columns > 0)
    g = np.zeros_like(excess)
    for observed, above_expected in (
        (table.observed, excess),
        (table.row - table.observed, -excess),
        (table.column - table.observed, -excess),
        (other_rows - table.column + table.observed, excess),
    ):
        expected = observed - above_expected
        is_defined = (observed > 0) & (expected > 0) & has_margins
        # log1p keeps its precision in the large cells, which lie very near what is expected.
        g += observed * np.log1p(np.divide(above_expected, expected, out=np.zeros_like(g), where=is_defined))
    return np.maximum(2 * g, 0)


def pmi(table: Contingency) -> Floats:
    return np.log2(table.observed / table.expected)


def damped_pmi(table: Contingency) -> Floats:
    """Positive PMI, sharpened, and scaled by a root of the count so that one chance meeting weighs less.

    This is PPMI^1.25 × O^0.25, whose powers were chosen on the development lists.
    """
    positive = np.maximum(pmi(table), 0)
    return positive * np.sqrt(np.sqrt(positive * table.observed))


def log_dice(table: Contingency) -> Floats:
    """Rychlý's (2008) measure. It does not grow with the corpus, so it can be compared between corpora."""
    return HIGHEST_LOG_DICE + np.log2(2 * table.observed / (table.row + table.column))


WEIGHTS: dict[str, Callable[[Contingency], Floats]] = {
    "t": t_score,
    "t+": lambda table: np.maximum(t_score(table), 0),
    "z+": lambda table: np.maximum(z_score(table), 0),
    "g": g_score,
    "ppmi": lambda table: np.maximum(pmi(table), 0),
    "dpmi": damped_pmi,
    "logdice": log_dice,
    "count": lambda table: table.observed,
}
