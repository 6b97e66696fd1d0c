"""The vectors of a table's entities, as one dense matrix."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from lexspace.arrays import Floats, Ints, Matrix
from lexspace.attributes.template_columns import template_cells
from lexspace.errors import LexspaceError, examples
from lexspace.inputs.entities.layouts import TableLayout
from lexspace.inputs.entities.matrix import LEAST_ENTITIES
from lexspace.inputs.tables.reading import read_table
from lexspace.inputs.tables.spellings import same_name
from lexspace.notes import note
from lexspace.space.base import Space
from lexspace.space.layered import Layer
from lexspace.space.matrices import has_values
from lexspace.space.recipe import Recipe, choose_recipe
from lexspace.space.vectors import Vectors

RecipeOptions: TypeAlias = tuple[str | Recipe | None, str | None, str | None]
"""A recipe, and the contexts and weight that replace its own."""

_TOPIC_SHARE = 0.5  # chosen on Countries, with other seeds than the benchmark's
_ROTATED_ROWS = 3000
_HASHED_COLUMNS = 2048


class TooFewVectors(LexspaceError):
    pass


@dataclass(frozen=True, eq=False)
class Matched:
    rows: Ints
    """The entities that have a vector."""
    vectors: Floats
    found: Vectors
    places: Ints
    """Where each of `rows` is in `found`."""
    missing: list[str]
    approximate: dict[str, str]

    def identities(self) -> list[int]:
        """A number for each of `rows`, the same for those that share a vector."""
        matrix, first = self.found.matrix, dict[Hashable, int]()
        if isinstance(matrix, np.ndarray):
            return [first.setdefault(hash(matrix[place].tobytes()), place) for place in self.places]
        return [first.setdefault(self.found.matches[place].entries, place) for place in self.places]

    def only(self, rows: Ints) -> "Matched":
        """For some of its entities."""
        if len(rows) == len(self.rows):
            return self
        is_wanted = np.isin(self.rows, rows)
        return replace(self, rows=rows, vectors=self.vectors[is_wanted], places=self.places[is_wanted])


class Matcher:
    """Finds the vectors of a table's entities in one space, and in any of its `layers`."""

    def __init__(
        self, space: Space, layout: TableLayout, aliases: Any, recipe: RecipeOptions, layers: Sequence[int] = ()
    ) -> None:
        self.space, self._layout = space, layout
        self._recipe = choose_recipe(*recipe, topic=_TOPIC_SHARE if space.has_sentences else 0)
        self._keys = _keys(space, layout, aliases)
        self._activations: dict[int | None, Layer] = {}
        space.repeat_notes(layers)
        if space.template_fields:
            cells = template_cells(space, layout)
            own_layers: Sequence[int | None] = layers or [None]
            self._activations = dict(zip(own_layers, space.activations(self._keys, cells, layers), strict=True))

    def match(self, layer: int | None = None) -> Matched:
        space, keys, names = self.space, self._keys, self._layout.names
        if self._activations:
            return _by_row(self._activations[layer](), names)
        if layer is not None:
            space = space.read_at(layer, None, None)
        if space.layer_count and not space.has_names:  # spares looking every row up in every layer
            return _by_row(space.all_vectors()[1], names)
        found = space.vectors(list(dict.fromkeys(keys)), self._recipe).compact()
        place_of = {name: place for place, name in enumerate(found.names)}
        places = np.array([place_of.get(key, -1) for key in keys])
        rows = np.flatnonzero(places >= 0)
        missing = [names[row] for row in np.flatnonzero(places < 0)]
        near = found.approximate
        approximate = {name: near[key] for name, key in zip(names, keys, strict=True) if key in near}
        vectors = narrowed(found.matrix)
        vectors = vectors if len(vectors) == len(rows) else vectors[places[rows]]
        return Matched(rows, vectors, found, places[rows], missing, approximate)


def _by_row(matrix: Floats, names: list[str]) -> Matched:
    is_vector = has_values(matrix) & np.isfinite(matrix.sum(axis=1))
    rows = np.flatnonzero(is_vector)
    missing = [names[row] for row in np.flatnonzero(~is_vector)]
    matrix = matrix[rows] if missing else matrix
    return Matched(rows, narrowed(matrix), Vectors([], [], matrix), np.arange(len(rows)), missing, {})


def check_enough(rows: Ints, layout: TableLayout, where: str, least_share: float) -> None:
    """`rows` are the entities that have a vector in the spaces that `where` names."""
    names = layout.names
    if len(rows) >= max(LEAST_ENTITIES, least_share * len(names)):
        return
    column = f"column {layout.entity_column!r}" if layout.entity_column else "no column of names"
    wanted = f"half, and at least {LEAST_ENTITIES}," if least_share else f"at least {LEAST_ENTITIES}"
    missing = (names[row] for row in np.setdiff1d(np.arange(len(names)), rows))
    raise TooFewVectors(
        f"only {len(rows):,} of the {len(names):,} entities in {layout.table.name} ({column}) have a vector in "
        f"{where}; {wanted} must. Missing: {examples(missing)}. Name another "
        "column with --entity, give --aliases, or use other vectors."
    )


def _keys(space: Space, layout: TableLayout, aliases: Any) -> list[str]:
    """What to look up for each entity."""
    names = layout.names
    if space.has_names:
        other_names = _read_aliases(aliases)
        return [other_names.get(same_name(name), name) for name in names] if other_names else names
    if len(space) != len(names):
        fix = "give one vector for each"
        if space.layer_count == len(names):
            fix = "put the layers first, with array.swapaxes(0, 1)"
        raise LexspaceError(
            f"{space.name} has {len(space):,} rows and no names, but {layout.table.name} has {len(names):,} "
            f"entities. They are matched in order, so {fix}."
        )
    return list(map(str, range(len(names))))


def narrowed(matrix: Matrix) -> Floats:
    """Dense rows with the same dot products, and no more columns than needed. Nothing is learnt from the rows."""
    rows, columns = matrix.shape
    dense = isinstance(matrix, np.ndarray)
    if rows < columns and rows <= _ROTATED_ROWS:
        wide = matrix.astype(float)
        gram = wide @ wide.T
        spectrum, basis = np.linalg.eigh(gram if dense else gram.toarray())
        return (basis * np.sqrt(np.maximum(spectrum, 0))).astype(np.float32)
    if isinstance(matrix, np.ndarray):
        return matrix.astype(np.float32, copy=False)
    if columns > _HASHED_COLUMNS:  # feature hashing keeps dot products in expectation
        note(
            f"Past {_ROTATED_ROWS:,} entities, their {columns:,} contexts are hashed into {_HASHED_COLUMNS:,} columns."
        )
        random = np.random.default_rng(0)
        signs, buckets = random.choice([-1.0, 1.0], columns), random.integers(_HASHED_COLUMNS, size=columns)
        matrix = matrix @ type(matrix)((signs, buckets, np.arange(columns + 1)), shape=(columns, _HASHED_COLUMNS))
    return matrix.astype(np.float32).toarray()


def _read_aliases(aliases: Any) -> dict[str, str]:
    if aliases is None or isinstance(aliases, Mapping):
        pairs = list((aliases or {}).items())
    else:
        table = read_table(aliases)
        if len(table.data_columns) != 2:
            raise LexspaceError(f"{table.name} must have two columns: a name in the table, and its name in the space.")
        # A first row that was taken for a header may as well be a pair.
        pairs = [(table.header or ("", ""))[-2:], *zip(*map(table.text, table.data_columns), strict=True)]
    return {same_name(name): alias.strip() for name, alias in pairs if name and alias}
