"""`fill`: predict the unknown cells of a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints
from lexspace.attributes import evidence
from lexspace.attributes.answers import Filled
from lexspace.attributes.evidence import Evidence
from lexspace.attributes.filling.decisions import Decision, abstentions, decide
from lexspace.attributes.filling.frames import like_given
from lexspace.attributes.filling.imputation import Imputation, impute
from lexspace.attributes.filling.longitudes import better_cut
from lexspace.attributes.filling.writeback import earlier_predictions, filled_table
from lexspace.attributes.matching import Matched, match_entities
from lexspace.attributes.models.gaps import known_median
from lexspace.attributes.models.series import find_series
from lexspace.attributes.probing.geography import find_position
from lexspace.blas import reproducible
from lexspace.errors import LexspaceError, check_seed
from lexspace.inputs.entities.layouts import TableLayout, find_table_layout
from lexspace.inputs.entities.matrix import Entities, read_entities
from lexspace.inputs.files import PathLike
from lexspace.inputs.tables.reading import read_table
from lexspace.notes import with_notes
from lexspace.outputs.files import check_output_file
from lexspace.outputs.tables import write_table
from lexspace.space.recipe import Recipe

MOST_ATTRIBUTES = 4000
_NO_VECTOR = -1


def fill(
    space: Any,
    table: Any = None,
    *,
    output: PathLike | None = None,
    seed: int = 0,
    entity: str | None = None,
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    aliases: Any = None,
    min_count: int = 15,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Any:
    """A table with its gaps filled. For intervals and evidence, use `fill_table`.

    Parameters
    ----------
    space, table, output, seed, entity, exclude, kinds, aliases, min_count, recipe, contexts, weight
        As in `fill_table`.

    Returns
    -------
    pandas.DataFrame or polars.DataFrame
        pandas for pandas, otherwise Polars. A last column, `predicted`, names each row's new cells.

    Examples
    --------
    >>> lexspace.fill("starter", "countries.csv").columns[-1]
    'predicted'
    """
    filled = fill_table(
        space,
        table,
        output=output,
        seed=seed,
        entity=entity,
        exclude=exclude,
        kinds=kinds,
        aliases=aliases,
        min_count=min_count,
        recipe=recipe,
        contexts=contexts,
        weight=weight,
    )
    return like_given(space if table is None else table, filled.table)


@with_notes
@reproducible()
def fill_table(
    space: Any,
    table: Any = None,
    *,
    output: PathLike | None = None,
    seed: int = 0,
    entity: str | None = None,
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    aliases: Any = None,
    min_count: int = 15,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Filled:
    """Predict each unknown cell from its entity's vector and known cells, with an interval or a probability.

    Parameters
    ----------
    space
        A `Space`, or anything that `load` takes. If it is None or left out, only the known cells are used.
    table
        A path or a data frame.
    output
        Where to write the filled table.
    seed, entity, exclude, kinds, aliases, min_count, recipe, contexts, weight
        As in `probe`.

    Returns
    -------
    Filled

    Examples
    --------
    >>> cells = lexspace.fill_table("starter", "countries.csv").cells.drop_nulls("number")
    >>> cells.height > 0 and cells["number"].is_between(cells["low"], cells["high"]).all()
    True
    """
    if table is None:
        space, table = None, space
    check_seed(seed)
    if output is not None:
        check_output_file(output, [space, table, aliases])
    given = read_table(table)
    layout = find_table_layout(given, entity)
    entities = read_entities(layout, exclude, kinds or {}, min_count, reserved=(), filling=True)
    _check_width(entities, given.name)
    matched = None if space is None else match_entities(space, layout, aliases, recipe, contexts, weight)
    imputed = _impute(entities, matched, seed)

    vector_rows = np.full(len(entities.names), _NO_VECTOR)
    if matched:
        vector_rows[matched.rows] = np.arange(len(matched.rows))
    has_cells = np.count_nonzero(np.isfinite(entities.values), axis=1) > 0
    has_clues = has_cells | (vector_rows != _NO_VECTOR)
    decisions = [decide(column, entities.values, imputed, has_clues) for column in entities.variables]

    edits = [decision.edit for decision in decisions if decision.cells.height]
    filled = filled_table(layout, edits, earlier_predictions(given, layout, entities.excluded))
    if output is not None:
        write_table(filled, output, separator=given.separator, header=given.header)

    cells = pl.concat(decision.cells for decision in decisions).sort("entity", maintain_order=True)
    why = Evidence(entities, matched, np.arange(len(matched.rows)), seed) if matched else None
    is_filled = np.isin(np.arange(len(entities.attributes)), cells["place"].to_numpy())
    has_gaps = np.isnan(entities.values).any(axis=0)
    return Filled(
        table=filled,
        cells=_explained(cells, entities, imputed, why, vector_rows, has_cells),
        abstentions=_abstentions(decisions, entities, layout),
        vector_gain=_vector_gain(imputed, np.flatnonzero(has_gaps)) if matched else None,
        attributes=_by_column(decisions, imputed, with_vectors=matched is not None),
        evidence=why.of_attributes(is_filled) if why else pl.DataFrame(schema=evidence.SCHEMA),
        evidence_kind=why.kind if why else None,
        columns=entities.summary,
        missing=matched.missing if matched else [],
        approximate=matched.approximate if matched else {},
        output=None if output is None else str(output),
    )


def _check_width(entities: Entities, name: str) -> None:
    if len(entities.attributes) > MOST_ATTRIBUTES:
        raise LexspaceError(
            f"{name} has {len(entities.attributes):,} attributes, and fill takes at most {MOST_ATTRIBUTES:,}. "
            "Exclude some columns, or raise --min-count."
        )


def _impute(entities: Entities, matched: Matched | None, seed: int) -> Imputation:
    widths = [len(column.attributes) for column in entities.variables]
    columns = np.repeat(np.arange(len(widths)), widths)
    series = find_series(entities.attributes, entities.binary)
    vectors = matched.vectors if matched else np.zeros((0, 0))
    rows = matched.rows if matched else np.zeros(0, int)
    position = find_position(entities)
    cut = better_cut(entities.values[:, position[1]]) if position else None
    if position is None or cut is None:
        return impute(entities.values, entities.binary, columns, series, vectors, rows, seed)

    longitude = position[1]
    values = entities.values.copy()
    values[:, longitude] = cut.unwrap(values[:, longitude])
    imputed = impute(values, entities.binary, columns, series, vectors, rows, seed)
    excess = cut.excess(imputed.value[:, longitude])
    for figures in (imputed.value, imputed.low, imputed.high):  # so an interval may reach past the date line
        figures[:, longitude] -= excess
    return imputed


def _explained(
    cells: pl.DataFrame,
    entities: Entities,
    imputed: Imputation,
    why: Evidence | None,
    vector_rows: Ints,
    has_cells: Bools,
) -> pl.DataFrame:
    """The cells with their entities' names, their `basis` and `because`."""
    owners, attributes = cells["entity"].to_numpy(), cells["place"].to_numpy()
    is_between = imputed.interpolated[owners, attributes]
    basis = np.select(
        [is_between, vector_rows[owners] == _NO_VECTOR, has_cells[owners]],
        ["neighbouring years", "known cells", "vector and known cells"],
        "vector",
    )
    because = evidence.source_lists([], np.full((cells.height, 1), -1))
    if why:
        middle = np.where(entities.binary, 0.5, known_median(entities.values))
        labels = [attribute for column in entities.variables if column.labels for attribute in column.attributes]
        upwards = (imputed.value[owners, attributes] > middle[attributes]) | np.isin(attributes, labels)
        because = why.of_predictions(np.where(is_between, _NO_VECTOR, vector_rows[owners]), attributes, upwards)
    return cells.drop("place").with_columns(
        entity=pl.Series(entities.names).gather(owners),
        basis=pl.Series(basis, dtype=pl.String),
        because=because,
    )


def _abstentions(decisions: list[Decision], entities: Entities, layout: TableLayout) -> pl.DataFrame:
    tables = [decision.abstentions for decision in decisions]
    for source, blank_rows, cause in entities.left_out:
        reasons = [f"the column is left out: {cause}"] * len(blank_rows)
        tables.append(abstentions(layout.entity_of_row[blank_rows], source.name, reasons))
    table = pl.concat(tables).sort("entity", maintain_order=True)
    return table.with_columns(entity=pl.Series(entities.names).gather(table["entity"]))


def _vector_gain(imputed: Imputation, attributes: Ints) -> float | None:
    with_vectors, without = imputed.errors[:, attributes].sum(axis=1)
    return float(1 - with_vectors / without) if without else None


def _by_column(decisions: list[Decision], imputed: Imputation, with_vectors: bool) -> pl.DataFrame:
    rows = []
    for decision in decisions:
        column = decision.edit.column
        filled, abstained = decision.cells["entity"].n_unique(), decision.abstentions.height
        if filled or abstained:
            gain = _vector_gain(imputed, column.attributes) if with_vectors else None
            rows.append((column.source.name, filled, abstained, gain))
    schema = {"name": pl.String, "filled": pl.Int64, "abstained": pl.Int64, "vector_gain": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")
