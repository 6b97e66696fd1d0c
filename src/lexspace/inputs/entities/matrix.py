"""A user's table as a matrix of entities × attributes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.errors import LexspaceError, examples
from lexspace.inputs.entities.kinds import KINDS, TypedCells, parse_source
from lexspace.inputs.entities.layouts import AttributeCells, TableLayout, find_table_layout
from lexspace.inputs.tables.reading import read_table
from lexspace.inputs.tables.spellings import same_name, usual_spellings

LEAST_ENTITIES = 20
MOST_CELLS = 200_000_000
MOST_LABELS = 1000
"""Of one column's categories, only this many of the commonest become attributes."""


@dataclass(frozen=True, eq=False)
class Variable:
    """One of the user's attributes. A categorical one spans a binary attribute for each of its `labels`."""

    source: AttributeCells
    parsed: TypedCells
    attributes: Ints
    labels: list[str | None]
    """None stands for all the rare values."""


@dataclass(frozen=True, eq=False)
class Entities:
    layout: TableLayout
    values: Floats
    """NaN is unknown."""
    binary: Bools
    attributes: list[str]
    columns: list[Variable]
    summary: pl.DataFrame
    left_out: list[tuple[AttributeCells, Ints, str]]
    """Unusable sources, with their blank rows and the reason."""

    @property
    def names(self) -> list[str]:
        return self.layout.names


def entity_names(table: Any, entity: str | None = None) -> list[str]:
    """The entities of a table, in the order in which the rows of a `.npy` file are matched to them."""
    return find_table_layout(read_table(table), entity).names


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
    table, size = layout.table, len(layout.names)
    exclude = [*([exclude] if isinstance(exclude, str) else exclude), *reserved]
    _check_options(layout, exclude, kinds, min_count)
    blocks: list[Floats] = []
    columns: list[Variable] = []
    names: list[str] = []
    summary: list[tuple[str, str, int | None, str | None]] = []
    left_out = []
    for source in layout.sources:
        spellings = [same_name(name) for name in (source.name, _group(source.name))]
        if any(same_name(name) in spellings for name in exclude):
            summary.append((source.name, "left out", None, "excluded"))
            continue
        kind = next(
            (kind for spelling in spellings for name, kind in kinds.items() if same_name(name) == spelling), None
        )
        if (parsed := parse_source(table, source, kind)) is None:
            summary.append((source.name, "left out", None, "neither numbers nor categories"))
            continue
        given = parsed.values.is_not_null().to_numpy()
        rows = source.rows[given]
        owners = layout.entity_of_row[rows]
        known = int(np.count_nonzero(np.bincount(owners)))
        labels: list[str | None] = []
        if known < min_count:
            block, note = np.empty((0, 0)), f"known for {known} entities, fewer than {min_count}"
        elif parsed.kind in ("category", "categories"):
            closed = layout.long and not filling
            block, labels, note = _one_hot(parsed.values.drop_nulls(), owners, size, min_count, closed, filling)
            if not note and len(owners) > known and (block.sum(axis=1) > 1).any():
                parsed = TypedCells("categories", parsed.values)
            if closed and not note:  # a row that is there, but blank, says "unknown"
                block[np.setdiff1d(layout.entity_of_row[source.rows[~given]], owners)] = np.nan
        else:
            block, note = _numbers(layout, source, parsed.values.to_numpy()[given], rows), ""
        if not note and (np.fmin.reduce(block) == np.fmax.reduce(block)).all():
            note = "constant"
        summary.append((source.name, "left out" if note else parsed.kind, known, note or None))
        if note:
            left_out.append((source, source.rows[~given], note))
            continue
        columns.append(Variable(source, parsed, len(names) + np.arange(block.shape[1]), labels))
        names += [f"{source.name}::{label or '(other)'}" for label in labels] or [source.name]
        blocks.append(block.T)
        if size * len(names) > MOST_CELLS:
            raise LexspaceError(f"{table.name} has over {MOST_CELLS:,} entities × attributes. Exclude some columns.")
    if not columns:
        notes = examples(f"{name}: {note}" for name, _, _, note in summary)
        raise LexspaceError(
            f"{table.name} has no attribute to learn ({notes or 'it has only names'}). An attribute must vary, and "
            f"be known for {min_count} entities: --min-count lowers that."
        )
    binary = np.array([column.parsed.kind not in ("number", "date") for column in columns for _ in column.attributes])
    schema = {"column": pl.String, "kind": pl.String, "known": pl.Int64, "note": pl.String}
    described = pl.DataFrame(summary, schema=schema, orient="row")
    return Entities(layout, np.vstack(blocks).T, binary, names, columns, described, left_out)


def labels_of(layout: TableLayout, name: str) -> list[list[str]]:
    """Each entity's cells, as text, in a column or attribute that assigns splits or groups."""
    rows = np.flatnonzero(layout.entity_of_row >= 0)
    whole = [AttributeCells(column, column, rows) for column in layout.table.cells.columns]
    if (source := next((each for each in [*layout.sources, *whole] if each.name == name), None)) is None:
        raise _no_such(layout, name)
    labels: list[list[str]] = [[] for _ in layout.names]
    cells = layout.table.text(source.column).gather(source.rows)
    for owner, label in zip(layout.entity_of_row[source.rows], cells, strict=True):
        if label is not None and label not in labels[owner]:
            labels[owner].append(label)
    return labels


def _group(name: str) -> str:
    return name.partition("::")[0]


def _no_such(layout: TableLayout, name: str) -> LexspaceError:
    groups = dict.fromkeys(_group(source.name) for source in layout.sources)
    return LexspaceError(f"{layout.table.name} has no column {name!r}. It has: {examples(groups, 12)}.")


def _check_options(layout: TableLayout, exclude: Collection[str], kinds: Mapping[str, str], min_count: int) -> None:
    if len(layout.names) < LEAST_ENTITIES:
        raise LexspaceError(
            f"{layout.table.name} is too small: it has {len(layout.names)} entities ({examples(layout.names)}), "
            f"and at least {LEAST_ENTITIES} are needed to learn from and to test on."
        )
    if min_count < 1:
        raise LexspaceError(f"the minimum count must be at least 1, not {min_count}.")
    if wrong := [kind for kind in kinds.values() if kind not in KINDS]:
        raise LexspaceError(f"there is no kind {wrong[0]!r}. Choose from: {', '.join(KINDS)}.")
    names = [source.name for source in layout.sources]
    present = set(map(same_name, [*names, *map(_group, names), *layout.table.cells.columns]))
    if absent := [name for name in [*exclude, *kinds] if same_name(name) not in present]:
        raise _no_such(layout, absent[0])


def _numbers(layout: TableLayout, source: AttributeCells, numbers: Floats, rows: Ints) -> Floats:
    owners = layout.entity_of_row[rows]
    block = np.full((len(layout.names), 1), np.nan)
    block[owners[::-1], 0] = numbers[::-1]
    if len(clashes := np.flatnonzero(block[owners, 0] != numbers)):
        at, first = clashes[0], rows[owners == owners[clashes[0]]][0]
        raise layout.table.error(
            rows[at],
            f"{layout.names[owners[at]]!r} has a second value for {source.name!r}; the first is at "
            f"{layout.table.place(first)}. Keep one, or if they are categories, set the kind.",
        )
    return block


def _one_hot(
    lists: pl.Series, owners: Ints, size: int, min_count: int, closed: bool, pool_rare: bool
) -> tuple[Floats, list[str | None], str]:
    """A binary attribute for each common label, the labels, and the reason if there are none."""
    pairs = pl.DataFrame({"owner": owners, "label": lists}).explode("label").filter(pl.col("label") != "")
    pairs = pairs.with_columns(usual_spellings(pairs["label"])).unique()
    counts = pairs["label"].value_counts().sort("count", "label", descending=[True, False])
    common = counts.filter(pl.col("count") >= min_count)["label"].head(MOST_LABELS).to_list()
    if not common or counts["count"].max() == 1:
        unique = counts.height > 0.9 * pairs.height
        return np.empty((0, 0)), [], "free text or ids" if unique else f"no value is held by {min_count} entities"
    labels = common + [None] * (pool_rare and counts.height > len(common))
    if size * len(labels) > MOST_CELLS:
        return np.empty((0, 0)), [], "too many categories for a table of this size"
    place = pairs["label"].cast(pl.Enum(common), strict=False).to_physical().cast(pl.Int64).fill_null(len(common))
    block = np.full((size, len(common) + 1), 0 if closed else np.nan, float)
    block[owners] = 0
    np.add.at(block, (pairs["owner"].to_numpy(), place.to_numpy()), 1)
    return np.minimum(block[:, : len(labels)], 1), labels, ""
