"""`Vectors`: the vectors of a list of names, with the way back to their contexts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from lexspace.arrays import Floats, Ints, Matrix, used_columns
from lexspace.space.lookup import Match, approximations

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Vectors:
    """The vectors of a list of names. Row `i` of each matrix belongs to `names[i]`.

    A column means the same in every call on one space with one recipe, so a model that is trained on the vectors of
    one list can be applied to those of another.

    Attributes
    ----------
    missing
        The names that have no vector.
    matrix
        What to compare or learn from: dense or sparse, and not always of unit length.
    named
        Weights over all the space's contexts, to explain with. None for dense vectors.
    contexts
        The names of columns of `named`.
    counts_in
        For some rows, and some columns of `named`, the raw counts. None where only the weights are known.
    """

    matches: list[Match]
    missing: list[str]
    matrix: Matrix
    named: "csr_array | None" = None
    contexts: Callable[[Ints], list[str]] | None = None
    counts_in: Callable[[Ints, Ints], Floats] | None = None

    @property
    def names(self) -> list[str]:
        return [match.name for match in self.matches]

    @property
    def approximate(self) -> dict[str, str]:
        """What each name that was not found as it is spelt was taken for."""
        return approximations(self.matches)

    def renamed(self, names: Mapping[str, str]) -> "Vectors":
        matches = [replace(match, name=names[match.name]) for match in self.matches]
        return replace(self, matches=matches, missing=[names[name] for name in self.missing])

    def compact(self) -> "Vectors":
        """The same vectors without the columns that none of them uses.

        Returns
        -------
        Vectors
            Narrow enough to be made dense, but their columns belong to this list alone.

        Examples
        --------
        >>> found = lexspace.load("starter").vectors(["cat", "dog"])
        >>> found.compact().matrix.shape[1] < 2000 < found.matrix.shape[1]
        True
        """
        if self.named is None or self.contexts is None:
            return self
        contexts, counts_in = self.contexts, self.counts_in
        named, columns = used_columns(self.named)
        if self.matrix is self.named:
            matrix = named
        else:
            matrix = self.matrix if isinstance(self.matrix, np.ndarray) else used_columns(self.matrix)[0]
        return replace(
            self,
            matrix=matrix,
            named=named,
            contexts=lambda own: contexts(columns[own]),
            counts_in=(lambda rows, own: counts_in(rows, columns[own])) if counts_in else None,
        )
