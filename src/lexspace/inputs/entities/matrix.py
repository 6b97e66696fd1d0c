"""A user's table as a matrix of entities × attributes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.errors import LexspaceError, check_at_least, examples
from lexspace.inputs.entities.kinds import KINDS, TypedCells, read_cells
from lexspace.inputs.entities.layouts import NO_ENTITY, AttributeCells, TableLayout
from lexspace.inputs.tables.spellings import same_name, usual_spellings
from lexspace.notes import note

LEAST_ENTITIES = 20
MOST_CELLS = 200_000_000
MOST_LABELS = 1000
"""Of one column's categories, only this many of the commonest become attributes."""
_MOSTLY_UNIQUE = 0.9  # of a column's labels, which are then free text or ids
_SUMMARY = {"column": pl.String, "kind": pl.String, "known": pl.Int64, "note": pl.String}


@dataclass(frozen=True, eq=False)
class Variable:
    """One of the user's attributes. A categorical one spans a binary attribute for each of its `labels`."""

    source: AttributeCells
    typed: TypedCells
    attributes: Ints
    labels: list[str | None]
    """None stands for all the rare values."""

    @property
    def names(self) -> list[str]:
        return [f"{self.source.name}::{label or '(other)'}" for label in self.labels] or [self.source.name]


class LeftOut(NamedTuple):
    source: AttributeCells
    blank_rows: Ints
    reason: str


@dataclass(frozen=True, eq=False)
class Entities:
    layout: TableLayout
    values: Floats
    """NaN is unknown."""
    binary: Bools
    attributes: list[str]
    variables: list[Variable]
    summary: pl.DataFrame
    """column, kind, known, note: how each of the user's attributes was read."""
    left_out: list[LeftOut]
    excluded: list[AttributeCells]

    @property
    def names(self) -> list[str]:
        return self.layout.names


class _Unusable(Exception):
    """Nothing can be learnt from an attribute. The message says why."""


def read_entities(
    layout: TableLayout,
    exclude: Collection[str],
    kinds: Mapping[str, str],
    min_count: int,
    *,
    reserved: Collection[str],
    filling: bool,
) -> Entities:
    """Unless `filling`, a long table's unlisted categories are false, and rare categories are dropped, not pooled."""
    exclude = [exclude, *reserved] if isinstance(exclude, str) else [*exclude, *reserved]
    _check_options(layout, exclude, kinds, min_count)
    excluded = set(map(same_name, exclude))
    kinds = {same_name(name): kind for name, kind in kinds.items()}
    reading = _MatrixBuilder(layout, min_count, filling)
    is_excluded = {source: {same_name(source.name), same_name(source.group)} & excluded for source in layout.sources}
    _check_size(layout, sum(len(source.rows) >= min_count for source in layout.sources if not is_excluded[source]))
    for source in layout.sources:
        name, group = same_name(source.name), same_name(source.group)
        if is_excluded[source]:
            reading.summary.append((source.name, "left out", None, "excluded"))
            reading.excluded.append(source)
        elif typed := read_cells(layout.table, source, kinds.get(name) or kinds.get(group)):
            reading.add(source, typed)
        else:
            reading.summary.append((source.name, "left out", None, "neither numbers nor categories"))
    return reading.finished()


def labels_of(layout: TableLayout, name: str) -> list[list[str]]:
    """Each entity's cells, as text, in a column or attribute that assigns splits or groups."""
    source = next((source for source in layout.sources if source.name == name), None)
    if source is None and name in layout.table.cells.columns:
        source = AttributeCells(name, name, np.flatnonzero(layout.entity_of_row != NO_ENTITY))
    if source is None:
        raise _no_such(layout, name)
    labels: list[list[str]] = [[] for _ in layout.names]
    cells = layout.table.text(source.column).gather(source.rows)
    for owner, label in zip(layout.entity_of_row[source.rows], cells, strict=True):
        if label is not None and label not in labels[owner]:
            labels[owner].append(label)
    return labels


class _MatrixBuilder:
    """The matrix, while its attributes are added one by one."""

    def __init__(self, layout: TableLayout, min_count: int, filling: bool) -> None:
        self._layout, self._min_count, self._filling = layout, min_count, filling
        self._size = len(layout.names)
        self._blocks: list[Floats] = []
        self._variables: list[Variable] = []
        self._width = 0
        self._left_out: list[LeftOut] = []
        self.excluded: list[AttributeCells] = []
        self.summary: list[tuple[str, str, int | None, str | None]] = []

    def add(self, source: AttributeCells, typed: TypedCells) -> None:
        given = typed.values.is_not_null().to_numpy()
        known = len(np.unique(self._layout.entity_of_row[source.rows[given]]))
        labels: list[str | None] = []
        try:
            if known < self._min_count:
                raise _Unusable(f"known for {known} entities, fewer than {self._min_count}")
            if typed.is_categorical:
                block, labels = self._one_hot(source, typed, given)
                if given.sum() > known and (block.sum(axis=1) > 1).any():  # several rows of a long table
                    typed = TypedCells("categories", typed.values)
            else:
                block = self._numbers(source, typed.values.to_numpy()[given], source.rows[given])
            if (np.fmin.reduce(block) == np.fmax.reduce(block)).all():
                raise _Unusable("constant")
        except _Unusable as reason:
            self.summary.append((source.name, "left out", known, str(reason)))
            self._left_out.append(LeftOut(source, source.rows[~given], str(reason)))
            return
        self.summary.append((source.name, typed.kind, known, None))
        self._variables.append(Variable(source, typed, self._width + np.arange(block.shape[1]), labels))
        self._blocks.append(block.T)
        self._width += block.shape[1]
        _check_size(self._layout, self._width)

    def finished(self) -> Entities:
        if not self._variables:
            reasons = examples(f"{name}: {reason}" for name, _, _, reason in self.summary) or "it has only names"
            raise LexspaceError(
                f"{self._layout.table.name} has no attribute to learn ({reasons}). An attribute must vary, and be "
                f"known for {self._min_count} entities: --min-count lowers that."
            )
        return Entities(
            layout=self._layout,
            values=np.vstack(self._blocks).T,
            binary=np.array([not own.typed.is_numeric for own in self._variables for _ in own.attributes]),
            attributes=[name for variable in self._variables for name in variable.names],
            variables=self._variables,
            summary=pl.DataFrame(self.summary, schema=_SUMMARY, orient="row"),
            left_out=self._left_out,
            excluded=self.excluded,
        )

    def _numbers(self, source: AttributeCells, numbers: Floats, rows: Ints) -> Floats:
        layout = self._layout
        owners = layout.entity_of_row[rows]
        block = np.full((self._size, 1), np.nan)
        block[owners[::-1], 0] = numbers[::-1]  # so that each entity keeps its first
        clashes = np.flatnonzero(block[owners, 0] != numbers)
        if len(clashes):
            owner = owners[clashes[0]]
            first = layout.table.place(rows[owners == owner][0])
            cause = f"{layout.names[owner]!r} has a second value for {source.name!r}; the first is at {first}"
            raise layout.table.error(rows[clashes[0]], f"{cause}. Keep one, or if they are categories, set the kind.")
        return block

    def _one_hot(self, source: AttributeCells, typed: TypedCells, given: Bools) -> tuple[Floats, list[str | None]]:
        """A binary attribute for each common label, and the labels."""
        owners = self._layout.entity_of_row[source.rows[given]]
        pairs = pl.DataFrame({"owner": owners, "label": typed.values.drop_nulls()}).explode("label")
        pairs = pairs.filter(pl.col("label") != "")
        pairs = pairs.with_columns(usual_spellings(pairs["label"])).unique()
        common = self._common_labels(pairs["label"], source.name)
        labels: list[str | None] = [*common]
        if self._filling and pairs["label"].n_unique() > len(common):
            labels.append(None)
        if self._size * len(labels) > MOST_CELLS:
            raise _Unusable("too many categories for a table of this size")

        unlisted_is_false = self._layout.long and not self._filling
        block = np.full((self._size, len(common) + 1), 0.0 if unlisted_is_false else np.nan)
        block[self._layout.entity_of_row[source.rows[~given]]] = np.nan  # a row that is there, but blank
        block[owners] = 0
        places = pairs["label"].cast(pl.Enum(common), strict=False).to_physical().cast(pl.Int64)
        block[pairs["owner"].to_numpy(), places.fill_null(len(common)).to_numpy()] = 1
        return np.ascontiguousarray(block[:, : len(labels)]), labels

    def _common_labels(self, labels: pl.Series, name: str) -> list[str]:
        counts = labels.value_counts().sort("count", "label", descending=[True, False])
        common = counts.filter(pl.col("count") >= self._min_count)["label"].to_list()
        if not common or counts["count"].max() == 1:
            if counts.height > _MOSTLY_UNIQUE * len(labels):
                raise _Unusable("free text or ids")
            raise _Unusable(f"no value is held by {self._min_count} entities")
        if len(common) > MOST_LABELS:
            note(f"Of the {len(common):,} common values of {name!r}, only the {MOST_LABELS:,} commonest are used.")
        return common[:MOST_LABELS]


def _check_size(layout: TableLayout, attributes: int) -> None:
    if len(layout.names) * attributes > MOST_CELLS:
        raise LexspaceError(f"{layout.table.name} has over {MOST_CELLS:,} entities × attributes. Exclude some columns.")


def _no_such(layout: TableLayout, name: str) -> LexspaceError:
    groups = dict.fromkeys(source.group for source in layout.sources)
    return LexspaceError(f"{layout.table.name} has no column {name!r}. It has: {examples(groups, 12)}.")


def _check_options(layout: TableLayout, exclude: Collection[str], kinds: Mapping[str, str], min_count: int) -> None:
    if len(layout.names) < LEAST_ENTITIES:
        raise LexspaceError(
            f"{layout.table.name} is too small: it has {len(layout.names)} entities ({examples(layout.names)}), "
            f"and at least {LEAST_ENTITIES} are needed to learn from and to test on."
        )
    check_at_least(1, min_count, "the minimum count")
    for kind in kinds.values():
        if kind not in KINDS:
            raise LexspaceError(f"there is no kind {kind!r}. Choose from: {', '.join(KINDS)}.")
    present = {same_name(name) for source in layout.sources for name in (source.name, source.group)}
    present |= set(map(same_name, layout.table.cells.columns))
    for name in [*exclude, *kinds]:
        if same_name(name) not in present:
            raise _no_such(layout, name)
