"""A user's table as a matrix of entities × attributes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.errors import LexspaceError, check_at_least, examples
from lexspace.inputs.entities.identifiers import is_identifier
from lexspace.inputs.entities.kinds import KINDS, TypedCells
from lexspace.inputs.entities.layouts import NO_ENTITY, AttributeCells, TableLayout
from lexspace.inputs.entities.periods import Series, find_series
from lexspace.inputs.entities.sources import of_numbers, read_sources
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
    typed: TypedCells | None
    """If its labels or words may still tell of other columns."""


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
    series: list[Series]
    """Found only for filling."""

    @property
    def names(self) -> list[str]:
        return self.layout.names

    def know_something(self) -> Bools:
        """Which entities have any known cell, even one of text."""
        knows = np.asarray(~np.isnan(self.values).all(axis=1))
        for own in self.left_out:
            if own.typed:
                knows[self.layout.entity_of_row[own.source.rows[own.typed.values.is_not_null().to_numpy()]]] = True
        return knows

    def with_formulas(self, source: AttributeCells) -> Ints:
        """The entities whose cell is a workbook's formula."""
        return self.layout.entity_of_row[source.rows[self.layout.table.has_formula(source.column)[source.rows]]]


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
    series = find_series([source.name for source in layout.sources]) if filling else []
    _check_options(layout, exclude, kinds, min_count, bool(series))
    excluded = set(map(same_name, exclude))
    reading = _MatrixBuilder(layout, min_count, filling)
    is_excluded = [bool(excluded and {same_name(own.name), same_name(own.group)} & excluded) for own in layout.sources]
    _check_size(
        layout, sum(len(own.rows) >= min_count for own, out in zip(layout.sources, is_excluded, strict=True) if not out)
    )
    all_typed = read_sources(layout, is_excluded, {same_name(name): kind for name, kind in kinds.items()})
    series = [own for own in (of_numbers(layout, own, all_typed) for own in series) if own]
    in_series = {source for own in series for source in own.attributes.tolist()}

    attribute_of = np.zeros(len(layout.sources), np.int64)
    for at, (source, typed) in enumerate(zip(layout.sources, all_typed, strict=True)):
        attribute_of[at] = reading.width
        if is_excluded[at]:
            reading.summary.append((source.name, "left out", None, "excluded"))
            reading.excluded.append(source)
        elif typed is None:
            reading.summary.append((source.name, "left out", None, "neither numbers nor categories"))
        else:
            is_named = bool(kinds) and same_name(source.name) in map(same_name, kinds)
            reading.add(source, typed, in_series=at in in_series, is_kind_given=is_named)
    return reading.finished([replace(own, attributes=attribute_of[own.attributes]) for own in series])


def others_than(wanted: Collection[str], layout: TableLayout) -> list[str]:
    """The attributes that are not among these attributes and groups. If none is named, all are wanted."""
    names = {same_name(name): name for name in ([wanted] if isinstance(wanted, str) else wanted)}
    own = [{same_name(source.name), same_name(source.group)} for source in layout.sources]
    if unknown := sorted(names.keys() - set().union(*own)):
        raise _no_such(layout, names[unknown[0]])
    return [source.name for source, its in zip(layout.sources, own, strict=True) if names and not its & names.keys()]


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
        self.width = 0
        self._left_out: list[LeftOut] = []
        self.excluded: list[AttributeCells] = []
        self.summary: list[tuple[str, str, int | None, str | None]] = []

    def add(self, source: AttributeCells, typed: TypedCells, *, in_series: bool, is_kind_given: bool) -> None:
        """A period of a series is kept however few know it."""
        given = typed.values.is_not_null().to_numpy() if typed.is_categorical else ~np.isnan(typed.values.to_numpy())
        known = int(np.count_nonzero(np.bincount(self._layout.entity_of_row[source.rows[given]])))
        labels: list[str | None] = []
        try:
            if self._filling and not in_series and not is_kind_given:
                self._check_is_a_fact(source, typed, given)
            if known < self._min_count and not in_series:
                raise _Unusable(f"known for {known} entities, fewer than {self._min_count}")
            if typed.is_categorical:
                block, labels = self._one_hot(source, typed, given)
                if given.sum() > known and (block.sum(axis=1) > 1).any():  # several rows of a long table
                    typed = TypedCells("categories", typed.values)
            else:
                block = self._numbers(source, typed.values.to_numpy()[given], source.rows[given])
            if not in_series and (np.fmin.reduce(block) == np.fmax.reduce(block)).all():
                raise _Unusable("constant")
        except _Unusable as reason:
            self.summary.append((source.name, "left out", known, str(reason)))
            self._left_out.append(
                LeftOut(source, source.rows[~given], str(reason), typed if typed.is_categorical else None)
            )
            return
        self.summary.append((source.name, typed.kind, known, None))
        self._variables.append(Variable(source, typed, self.width + np.arange(block.shape[1]), labels))
        self._blocks.append(block.T)
        self.width += block.shape[1]
        _check_size(self._layout, self.width)

    def finished(self, series: list[Series]) -> Entities:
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
            series=series,
        )

    def _check_is_a_fact(self, source: AttributeCells, typed: TypedCells, given: Bools) -> None:
        if 2 * self._layout.table.has_formula(source.column)[source.rows].sum() > len(source.rows):
            raise _Unusable("formulas")
        if typed.kind == "number" and is_identifier(source.name, typed.values.to_numpy()[given], self._size):
            raise _Unusable("identifiers")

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


def _check_options(
    layout: TableLayout, exclude: Collection[str], kinds: Mapping[str, str], min_count: int, has_series: bool
) -> None:
    if len(layout.names) < LEAST_ENTITIES and not has_series:
        raise LexspaceError(
            f"{layout.table.name} is too small: it has {len(layout.names)} entities ({examples(layout.names)}), "
            f"and at least {LEAST_ENTITIES} are needed to learn from and to test on. Only series, with periods "
            "such as 2019, 2019Q3 or 2019-03, can be filled for fewer."
        )
    check_at_least(1, min_count, "the minimum count")
    for kind in kinds.values():
        if kind not in KINDS:
            raise LexspaceError(f"there is no kind {kind!r}. Choose from: {', '.join(KINDS)}.")
    if not exclude and not kinds:
        return
    present = {same_name(name) for source in layout.sources for name in (source.name, source.group)}
    present |= set(map(same_name, layout.table.cells.columns))
    for name in [*exclude, *kinds]:
        if same_name(name) not in present:
            raise _no_such(layout, name)
