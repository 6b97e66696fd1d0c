"""`fill`: predict the unknown cells of a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.attributes import evidence
from lexspace.attributes.answers import Filled
from lexspace.attributes.filling.frames import like_given
from lexspace.attributes.filling.imputation import Imputation, impute
from lexspace.attributes.filling.writeback import Edit, filled_table
from lexspace.attributes.matching import match_entities
from lexspace.attributes.models.gaps import known_median
from lexspace.attributes.models.series import find_series
from lexspace.attributes.probing.splits import check_seed
from lexspace.blas import reproducible
from lexspace.errors import LexspaceError
from lexspace.inputs.entities.layouts import find_table_layout
from lexspace.inputs.entities.matrix import Entities, Variable, read_entities
from lexspace.inputs.files import PathLike
from lexspace.inputs.tables.reading import read_table
from lexspace.outputs.files import check_output_file
from lexspace.outputs.tables import write_table
from lexspace.space.recipe import Recipe, choose_recipe

MOST_ATTRIBUTES = 4000
_NO_BETTER = "not predicted better than the median or base rate, from what this row has"
_NOTHING = "the row has no vector and no known cell"
_RARE = "most likely a rare value"
_UNLIKELY = "no value is more likely than not"


def fill(space: Any, table: Any = None, **options: Any) -> Any:
    """The table with its gaps filled: pandas for pandas, otherwise Polars. The options are those of `fill_table`."""
    return like_given(space if table is None else table, fill_table(space, table, **options).table)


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

    `space` may be None or left out. The filled table is written to `output`, if given. Other options are as `probe`'s.
    """
    if table is None:
        space, table = None, space
    check_seed(seed)
    if output is not None:
        check_output_file(output, [space, table, aliases])
    layout = find_table_layout(read_table(table), entity)
    entities = read_entities(layout, exclude, kinds or {}, min_count, reserved=(), filling=True)
    values, binary = entities.values, entities.binary
    if len(binary) > MOST_ATTRIBUTES:
        raise LexspaceError(
            f"{layout.table.name} has {len(binary):,} attributes, and fill takes at most {MOST_ATTRIBUTES:,}. "
            "Exclude some columns, or raise --min-count."
        )
    matched = None if space is None else match_entities(space, layout, aliases, choose_recipe(recipe, contexts, weight))
    rows, vectors = (matched.rows, matched.vectors) if matched else (np.zeros(0, int), np.zeros((0, 0)))
    column_of = np.repeat(np.arange(len(entities.columns)), [len(column.attributes) for column in entities.columns])
    imputed = impute(values, binary, column_of, find_series(entities.attributes, binary), vectors, rows, seed)

    vector_row = np.full(len(values), -1)
    vector_row[rows] = np.arange(len(rows))
    has_cells = np.isfinite(values).sum(axis=1) > 0
    edits, cells, abstentions = [], [], []
    for column in entities.columns:
        gaps = np.flatnonzero(np.isnan(values[:, column.attributes[0]]))
        owners, attributes, reasons = _decide(column, gaps, imputed)
        reasons[(reasons == _NO_BETTER) & (vector_row[gaps] < 0) & ~has_cells[gaps]] = _NOTHING
        abstentions.append(_abstentions(gaps[reasons != ""], column.source.name, reasons[reasons != ""].tolist()))
        edit, found = _cells(column, owners, attributes, imputed, values[:, column.attributes[0]])
        cells.append(found)
        edits += [edit] if len(owners) else []
    for source, blank, note in entities.left_out:
        reason = f"the column is left out: {note}"
        abstentions.append(_abstentions(layout.entity_of_row[blank], source.name, [reason] * len(blank)))

    names = pl.Series("entity", entities.names)
    new = pl.concat(cells).sort("entity", maintain_order=True)
    empty = pl.concat(abstentions).sort("entity", maintain_order=True)
    owners, attributes = new["entity"].to_numpy(), new["place"].to_numpy()
    between = imputed.interpolated[owners, attributes]
    ways = ["known cells", "vector", "vector and known cells", "neighbouring years"]
    basis = np.where(between, 3, (vector_row[owners] >= 0) * (1 + has_cells[owners]))
    why = matched and evidence.Evidence(entities, matched, np.arange(len(rows)), seed)
    because = evidence.source_lists([], np.full((len(owners), 1), -1))
    if why:
        upwards = imputed.value[owners, attributes] > np.where(binary, 0.5, known_median(values))[attributes]
        upwards |= new["probability"].is_not_null().to_numpy() & np.isin(attributes, _labelled(entities))
        because = why.of_predictions(np.where(between, -1, vector_row[owners]), attributes, upwards)

    result = filled_table(layout, edits)
    if output is not None:
        write_table(result, output, separator=layout.table.separator, header=layout.table.header)
    used = np.isin(np.arange(len(binary)), attributes)
    return Filled(
        table=result,
        cells=new.drop("place").with_columns(
            names.gather(owners), basis=pl.Series(ways).gather(basis), because=because
        ),
        abstentions=empty.with_columns(names.gather(empty["entity"])),
        vector_gain=_gain(imputed, np.flatnonzero(np.isnan(values).any(axis=0))) if matched else None,
        attributes=_by_column(entities, imputed, edits, bool(matched)),
        evidence=why.of_attributes(used) if why else pl.DataFrame(schema=evidence.SCHEMA),
        evidence_kind=why.kind if why else None,
        columns=entities.summary,
        missing=matched.missing if matched else [],
        approximate=matched.approximate if matched else {},
        output=None if output is None else str(output),
    )


def _labelled(entities: Entities) -> list[int]:
    return [attribute for column in entities.columns if column.labels for attribute in column.attributes]


def _decide(column: Variable, gaps: Ints, imputed: Imputation) -> tuple[Ints, Ints, Any]:
    """The entity and attribute of each prediction worth making, and for each gap the reason if it gets none."""
    cells = np.ix_(gaps, column.attributes)
    chances, supported = imputed.value[cells], imputed.supported[cells]
    likely = np.ones(chances.shape, bool)
    if column.parsed.kind == "category":
        likely = np.arange(chances.shape[1]) == chances.argmax(axis=1)[:, None]
    elif column.parsed.kind == "categories":
        likely = chances > 0.5
    common = np.array([label is not None for label in column.labels] or [True])
    chosen = likely & common & supported
    reasons = np.select(
        [chosen.any(axis=1), ~supported.any(axis=1) | (likely & common).any(axis=1), likely.any(axis=1)],
        ["", _NO_BETTER, _RARE],
        _UNLIKELY,
    )
    gap, place = np.nonzero(chosen)
    return gaps[gap], column.attributes[0] + place, reasons.astype(object)


def _cells(column: Variable, owners: Ints, attributes: Ints, imputed: Imputation, given: Floats) -> tuple[Edit, Any]:
    value, low, high = (each[owners, attributes] for each in (imputed.value, imputed.low, imputed.high))
    number = probability = np.full(len(owners), np.nan)
    labels: list[Any] = [None] * len(owners)
    if column.labels:
        labels = [column.labels[place] for place in attributes - column.attributes[0]]
        total = imputed.value[np.ix_(owners, column.attributes)].sum(axis=1) if column.parsed.kind == "category" else 1
        edit, probability, low, high = Edit(column, owners, labels), value / total, number, number
    elif column.parsed.kind == "boolean":
        labels = [column.parsed.spelling[int(chance > 0.5)] for chance in value]
        edit, probability, low, high = (
            Edit(column, owners, (value > 0.5) * 1.0),
            np.maximum(value, 1 - value),
            number,
            number,
        )
    else:
        number, low, high = _rounded(np.array([value, low, high]), given[~np.isnan(given)])
        edit = Edit(column, owners, number)
    frame = pl.DataFrame(
        {"entity": owners, "place": attributes, "number": number, "low": low, "high": high, "probability": probability},
        nan_to_null=True,
    ).with_columns(attribute=pl.lit(column.source.name), category=pl.Series(labels, dtype=pl.String))
    value_of = pl.struct("number", "category").alias("value")
    return edit, frame.select("entity", "place", "attribute", value_of, "low", "high", "probability")


def _rounded(numbers: Floats, given: Floats) -> Floats:
    """To as many decimals as the column has or, if it has many, to nine significant digits."""
    for decimals in range(7):
        if np.array_equal(given.round(decimals), given):
            return numbers.round(decimals) + 0.0
    return pl.Series(numbers.ravel()).round_sig_figs(9).to_numpy().reshape(numbers.shape)


def _abstentions(entities: Ints, attribute: str, reasons: list[str]) -> pl.DataFrame:
    columns = {"entity": entities, "attribute": [attribute] * len(entities), "reason": reasons}
    return pl.DataFrame(columns, {"entity": pl.Int64, "attribute": pl.String, "reason": pl.String})


def _gain(imputed: Imputation, attributes: Ints) -> float | None:
    helped, plain = imputed.errors[:, attributes].sum(axis=1)
    return float(1 - helped / plain) if plain else None


def _by_column(entities: Entities, imputed: Imputation, edits: list[Edit], with_vectors: bool) -> pl.DataFrame:
    filled = {edit.column: len(np.unique(edit.entities)) for edit in edits}
    rows = [
        (column.source.name, done, gaps - done, _gain(imputed, column.attributes) if with_vectors else None)
        for column in entities.columns
        if (gaps := int(np.isnan(entities.values[:, column.attributes[0]]).sum()))
        for done in [filled.get(column, 0)]
    ]
    schema = {"name": pl.String, "filled": pl.Int64, "abstained": pl.Int64, "vector_gain": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")
