"""The page of `fill`."""

from typing import TYPE_CHECKING, Any

import polars as pl

from lexspace.views.blocks import Block, Column, Facts, Page, Span, TableBlock, Text
from lexspace.views.pages import phrases as say
from lexspace.views.pages.entities import column_kinds, evidence

if TYPE_CHECKING:
    from lexspace.attributes.answers import Filled

_BRIEF = 15
_MOST_CELLS = 1000  # as many as a table of a report holds


def filled(result: "Filled") -> Page:
    blocks: list[Block] = [*say.lookup_notes(result.missing, result.approximate)]
    if result.vector_gain is not None:
        blocks.insert(
            0, Facts([("the vectors remove", f"{say.percent(result.vector_gain)} of the error on hidden cells")])
        )
    if result.cells.height:
        columns = [
            Column("entity"),
            Column("attribute"),
            Column("value", "value"),
            Column("80% interval, or chance", "value"),
        ]
        columns += [Column("from", page_only=True), Column("because of", "prose", page_only=True)]
        shown, caption = _of_every_entity(result.cells)
        batches = (own.with_columns(result.intervals(own)) for own in shown.iter_slices(_MOST_CELLS))
        cells = (_cell(row) for own in batches for row in own.iter_rows(named=True))
        blocks.append(TableBlock("Predictions", columns, cells, shown.height, 2 * _BRIEF, caption))
    if result.abstentions.height:
        reasons = result.abstentions.group_by("attribute", "reason", maintain_order=True).agg("entity")
        rows = ([name, say.listed(entities, 3, "; "), reason] for name, reason, entities in reasons.iter_rows())
        columns = [Column("attribute"), Column("of"), Column("reason", "prose")]
        blocks.append(TableBlock("Left empty", columns, rows, reasons.height, _BRIEF))
    if result.attributes.height:
        gains = (
            [row["name"], say.amount(row["filled"]), say.amount(row["abstained"]), say.percent(row["vector_gain"])]
            for row in result.attributes.iter_rows(named=True)
        )
        columns = [Column("attribute"), *say.numbers("filled", "left empty", "the vectors' gain")]
        blocks.append(TableBlock("By attribute", columns, gains, result.attributes.height, 0))
    blocks += [*evidence(result, result.attributes["name"]), column_kinds(result.columns)]
    summary = say.summary(
        f"{result.abstentions.height:,} left empty", f"written to {result.output}" if result.output else ""
    )
    return Page(f"Filled {say.counted(result.cells.height, 'cell')}", summary, blocks)


def _of_every_entity(cells: pl.DataFrame) -> tuple[pl.DataFrame, str]:
    """Where there are too many to show, each entity's first few; and what to say of that."""
    if cells.height <= _MOST_CELLS:
        return cells, ""
    each = max(1, _MOST_CELLS // cells["entity"].n_unique())
    shown = cells.filter(pl.int_range(pl.len()).over("entity") < each)
    return shown, f"Up to {each} of each entity's cells. The filled table, --csv and --json have all {cells.height:,}."


def _cell(row: dict[str, Any]) -> list[Text]:
    trust = row["interval"] or say.percent(row["probability"])
    return [
        row["entity"],
        row["attribute"],
        Span(row["value"], "strong"),
        trust,
        f"{row['basis']} ({row['model']})",
        say.listed(row["because"] or ()),
    ]
