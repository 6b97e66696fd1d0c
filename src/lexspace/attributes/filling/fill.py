"""`fill`: predict the unknown cells of a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from lexspace.attributes import evidence
from lexspace.attributes.answers import Filled
from lexspace.attributes.evidence import Evidence
from lexspace.attributes.filling.decisions import Abstention, Edit, decide
from lexspace.attributes.filling.frames import like_given
from lexspace.attributes.filling.imputation import Method, impute
from lexspace.attributes.filling.listing import NO_VECTOR, list_abstentions, list_cells, list_columns, vector_gain
from lexspace.attributes.filling.saving import save_filled
from lexspace.attributes.filling.spelling import spell
from lexspace.attributes.filling.writeback import earlier_predictions, filled_table
from lexspace.attributes.matching import Matched, Matcher, TooFewVectors, check_enough
from lexspace.attributes.template_columns import given_away
from lexspace.blas import reproducible
from lexspace.errors import check_seed
from lexspace.formats.loading import load
from lexspace.inputs.entities.layouts import TableLayout, find_table_layout
from lexspace.inputs.entities.matrix import read_entities
from lexspace.inputs.files import PathLike
from lexspace.inputs.tables.reading import read_table
from lexspace.inputs.tables.workbooks import SheetChoice
from lexspace.notes import warn, with_notes
from lexspace.outputs.files import check_output_file
from lexspace.outputs.tables import check_table_suffix
from lexspace.space.recipe import Recipe


def fill(
    space: Any,
    table: Any = None,
    *,
    output: PathLike | None = None,
    seed: int = 0,
    sheet: str | None = None,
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
    space, table, output, seed, sheet, entity, exclude, kinds, aliases, min_count, recipe, contexts, weight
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
        sheet=sheet,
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
    sheet: str | None = None,
    entity: str | None = None,
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    aliases: Any = None,
    min_count: int = 15,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Filled:
    """Predict each unknown cell from its history, its row and its entity's vector, and say how sure that is.

    Parameters
    ----------
    space
        A `Space`, or anything that `load` takes. If it is None or left out, only the known cells are used.
    table
        A path or a data frame.
    output
        Where to write the filled table.
    seed, sheet, entity, exclude, kinds, aliases, min_count, recipe, contexts, weight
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
        check_table_suffix(output)
    given = read_table(table, sheet=SheetChoice(sheet))
    layout = find_table_layout(given, entity)
    space = None if space is None else load(space)
    reserved = given_away(space, layout)
    entities = read_entities(layout, exclude, kinds or {}, min_count, reserved=reserved, filling=True)
    matched = None if space is None else _match(Matcher(space, layout, aliases, (recipe, contexts, weight)), layout)
    imputed = impute(entities, matched, min_count, seed)

    vector_rows = np.full(len(entities.names), NO_VECTOR)
    if matched:
        vector_rows[matched.rows] = np.arange(len(matched.rows))
    has_cells = entities.know_something()
    decisions = list(decide(entities, imputed, has_cells | (vector_rows != NO_VECTOR)))
    edits = [own for own in decisions if isinstance(own, Edit) and len(own.entities)]
    abstentions = [own for own in decisions if isinstance(own, Abstention)]
    is_from_row = np.asarray((imputed.method >= Method.JOINT).any(axis=0))
    gain = vector_gain(imputed, np.flatnonzero(np.isnan(entities.values).any(axis=0))) if matched else None
    columns = list_columns(entities, edits, abstentions, imputed, with_vectors=matched is not None)
    del imputed  # in a large table it is a fifth of the memory

    why = Evidence(entities, matched, np.arange(len(matched.rows)), seed, is_from_row) if matched else None
    spelt = spell(layout.table, edits)
    texts = pl.concat([pl.Series(dtype=pl.String), *(own.texts for own in spelt)], rechunk=True)
    filled = filled_table(layout, edits, spelt, earlier_predictions(given, layout, entities.excluded))
    del spelt
    left_empty = list_abstentions(abstentions, edits, entities)
    result = Filled(
        table=filled,
        cells=list_cells(edits, texts, entities, why, vector_rows, has_cells),
        abstentions=left_empty,
        vector_gain=gain,
        attributes=columns,
        evidence=why.of_attributes(is_from_row) if why else pl.DataFrame(schema=evidence.SCHEMA),
        evidence_kind=why.kind if why else None,
        columns=entities.summary,
        missing=matched.missing if matched else [],
        approximate=matched.approximate if matched else {},
        output=None if output is None else str(output),
    )
    if output is not None:
        save_filled(result, given, layout.mark_column, output)
    return result


def _match(matcher: Matcher, layout: TableLayout) -> Matched | None:
    matched = matcher.match()
    try:
        check_enough(matched.rows, layout, matcher.space.name, least_share=0)
    except TooFewVectors as error:
        warn(f"The table is filled from its rows alone: {error}")
        return None
    return matched
