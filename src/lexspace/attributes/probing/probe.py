"""`probe`: which attributes of a table the vectors encode."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from lexspace.attributes.answers import Probe
from lexspace.attributes.evidence import Evidence
from lexspace.attributes.probing.candidates import find_candidates, open_sources
from lexspace.attributes.probing.full_report import FullReport
from lexspace.attributes.probing.linear import LinearProbes
from lexspace.attributes.probing.splits import given_split, shared_split, units
from lexspace.attributes.probing.tables import attribute_table, group_table, prediction_table
from lexspace.attributes.probing.verdicts import judge_all_rows
from lexspace.attributes.template_columns import given_away
from lexspace.blas import reproducible
from lexspace.errors import LexspaceError, check_seed
from lexspace.inputs.entities.layouts import find_table_layout
from lexspace.inputs.entities.matrix import labels_of, others_than, read_entities
from lexspace.inputs.tables.reading import read_table
from lexspace.inputs.tables.workbooks import SheetChoice
from lexspace.notes import note, with_notes
from lexspace.progress import progress
from lexspace.space.recipe import Recipe


@with_notes
@reproducible()
def probe(
    space: Any,
    table: Any,
    *,
    layers: str | int | Iterable[int] | None = None,
    template: str | None = None,
    pooling: str | None = None,
    splits: int = 1,
    seed: int = 0,
    split_column: str | None = None,
    group_by: str | None = None,
    sheet: str | None = None,
    entity: str | None = None,
    only: Sequence[str] = (),
    exclude: Sequence[str] = (),
    kinds: Mapping[str, str] | None = None,
    aliases: Any = None,
    min_count: int = 15,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Probe:
    """Predict each attribute of held-out entities from their vectors, with five models, and say which are supported.

    Parameters
    ----------
    space
        A `Space`, anything that `load` takes, or an array with a row for each entity, perhaps in layers. Or a list of
        those, or a mapping from names to them. All get the linear probe, and the best gets the other models too.
    table
        A path or a data frame, wide or long.
    layers
        Of `hf:` models and arrays of layers: `"all"`, numbers, or a text such as `"0,2,4-6"`.
    template, pooling
        As in `load`. The template may also name columns, as in `"{creator}'s {title}"`.
    splits, seed
        How many random splits into training, validation and test entities, and the seed of the first.
    split_column
        A column that gives the split instead.
    group_by
        A column whose entities stay on one side of every split, such as the country of a city.
    sheet
        Of a workbook. By default, the first that is more than a cover.
    entity
        The column of names, if it is not found.
    only, exclude
        The columns to probe, if not all; and columns to leave alone.
    kinds
        For a column, `number`, `date`, `boolean`, `category` or `categories`, where it would be read otherwise.
    aliases
        Names in the space for names in the table: a mapping, or a table of two columns.
    min_count
        How many entities must know an attribute, or have a label.
    recipe, contexts, weight
        How counts become vectors, as in `Space.most_similar`.

    Returns
    -------
    Probe

    Examples
    --------
    >>> nrs = dict(lexspace.probe("starter", "countries.csv").scores["model", "nrs"].rows())
    >>> nrs["default"] < nrs["baseline"]
    True
    """
    check_seed(seed)
    if splits < 1 or (split_column and splits > 1):
        raise LexspaceError(f"the number of splits must be at least 1, and with a split column 1, not {splits}.")
    layout = find_table_layout(read_table(table, sheet=SheetChoice(sheet)), entity)
    sources = open_sources(space, layers, template, pooling)
    reserved = [name for name in (split_column, group_by) if name]
    reserved += [column for source in sources for column in given_away(source.space, layout)]
    reserved += others_than(only, layout)
    entities = read_entities(layout, exclude, kinds or {}, min_count, reserved=reserved, filling=False)
    parts = labels_of(layout, split_column) if split_column else []
    groups = labels_of(layout, group_by) if group_by else [[] for _ in layout.names]

    candidates = find_candidates(sources, layout, aliases, (recipe, contexts, weight))
    rows = candidates.rows
    # Entities that share a vector or a group stay on one side of a split.
    unit = units([[*twins, *groups[row]] for twins, row in zip(candidates.twins, rows, strict=True)])
    if split_column:
        chosen = [given_split([parts[row] for row in rows], unit, split_column, seed)]
    else:
        table_unit = units([[(name,), *own] for name, own in zip(layout.names, groups, strict=True)])
        chosen = [shared_split(table_unit, rows, unit, seed + number) for number in range(splits)]

    linear = LinearProbes(candidates, entities, chosen, unit, bool(group_by), seed)
    if others := sum(linear.best(number) is not linear.best(0) for number in range(splits)):
        note(f"Another space or layer was the best in {others} of the {splits} splits, and is scored there.")
    matched = linear.best(0).matched()
    report = FullReport(entities, rows, unit, seed)
    with progress("Probing", splits + 1) as advance:
        for number, split in enumerate(chosen):
            own = matched if linear.best(number) is linear.best(0) else linear.best(number).matched()
            report.add_split(own.vectors, split, is_given=bool(split_column))
            advance(1)
        if split_column:
            support = report.support_of_test_rows
        else:
            values = entities.values[rows]
            support = judge_all_rows(matched.vectors, values, entities.binary, unit, bool(group_by), seed)

    geolocation = report.geolocation()
    evidence = Evidence(entities, matched, chosen[0].seen, seed)
    attributes = attribute_table(entities, report.outcomes, support)
    return Probe(
        entities=len(rows),
        splits=splits,
        spaces=linear.spaces(),
        space_comparisons=linear.tests(),
        curves=linear.curves(),
        models=report.models(geolocation),
        attributes=attributes.select(pl.exclude("^dist2ref_.*$")),
        groups=group_table(attributes),
        comparisons=report.comparisons(),
        predictions=prediction_table(entities, matched, chosen[0], report.first_predictions, evidence),
        evidence=evidence.of_attributes(attributes["supported"].to_numpy()),
        evidence_kind=evidence.kind,
        geolocation=geolocation,
        columns=entities.summary,
        missing=[layout.names[row] for row in np.setdiff1d(np.arange(len(layout.names)), rows)],
        approximate=matched.approximate,
    )
