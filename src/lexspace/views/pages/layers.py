"""The part of `probe`'s page that compares spaces and layers."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from lexspace.views.blocks import Block, Column, Figure, Span, TableBlock, Text
from lexspace.views.figures.curves import Curve, curves
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import gloss

if TYPE_CHECKING:
    from lexspace.attributes.answers import Probe

_MEASURES = {"r2": "R²", "control_r2": "control R²", "nrs": "NRS", "accuracy": "accuracy"}
_SIGNIFICANT = 0.05
_GROUPS_DRAWN, _GROUPS_LISTED = 12, 10


def blocks(result: "Probe") -> Iterator[Block]:
    if result.spaces.height == 1:
        return
    yield _linear_probes(result)
    known = result.curves.drop_nulls(["r2", "control_r2"])
    peaks = known.sort("r2", descending=True, maintain_order=True).unique("group", keep="first", maintain_order=True)
    if result.spaces["layer"].drop_nulls().n_unique() > 1 and peaks.height:
        yield _curves(known, peaks["group"])
    if peaks.height > 1:
        yield _peaks(peaks, result.spaces)


def best(result: "Probe") -> str:
    """What the rest of the page is about, if there was a choice."""
    if result.spaces.height == 1:
        return ""
    name = _name(result.spaces.filter("best").row(0, named=True), result.spaces)
    level = _tests(result).filter((pl.col("p_value") > _SIGNIFICANT) | (pl.col("difference") > 0)).height
    return f"best: {name}, but not clearly ahead of {say.counted(level, 'other')}" if level else f"best: {name}"


def _measures(spaces: pl.DataFrame) -> list[str]:
    return [measure for measure in _MEASURES if spaces[measure].count()]


def _tests(result: "Probe") -> pl.DataFrame:
    """Against the chosen one, by the first measure that applies."""
    return result.space_comparisons.filter(pl.col("measure").is_in(_measures(result.spaces)[:1]))


def _name(row: dict[str, Any], spaces: pl.DataFrame) -> str:
    if row["layer"] is None:
        return row["space"]
    return f"{row['space']}, layer {row['layer']}" if spaces["space"].n_unique() > 1 else f"layer {row['layer']}"


def _linear_probes(result: "Probe") -> TableBlock:
    spaces, measures, tests = result.spaces, _measures(result.spaces), _tests(result)
    table = spaces.join(tests, on=["space", "layer"], how="left", nulls_equal=True, maintain_order="left")

    def cells(row: dict[str, Any]) -> list[Text]:
        texts = [_name(row, spaces), *(say.fixed(row[measure]) for measure in measures)]
        texts += (
            ["chosen", ""] if row["best"] else [say.fixed(row["difference"], sign="+"), say.p_value(row["p_value"])]
        )
        return [Span(text, "strong" if row["best"] else "") for text in texts]

    columns = [Column("vectors"), *say.numbers(*map(_MEASURES.__getitem__, measures), "lead", "p")]
    caption = "Ridge regression, scored on the test entities. The best was chosen without them."
    caption += f" lead: a row's {_MEASURES[measures[0]]} less the chosen one's. {gloss('p')}"
    caption += f" {gloss(*(_MEASURES[measure] for measure in measures))} control: the same with the names shuffled."
    return TableBlock("Linear probes", columns, map(cells, table.iter_rows(named=True)), table.height, None, caption)


def _curves(table: pl.DataFrame, groups: pl.Series) -> Figure:
    def draw(width: int) -> str:
        plots = []
        for group in groups[:_GROUPS_DRAWN]:
            parts = table.filter(group=group).partition_by("space")
            own = [
                Curve(part["space"][0], *part["layer", "r2", "control_r2"].to_dict(as_series=False).values())
                for part in parts
            ]
            plots.append(curves(own, group, 320))
        return "".join(plots)

    caption = "R² of the linear probe, down to −0.25. The dashed line is the control, with the names shuffled."
    if len(groups) > _GROUPS_DRAWN:
        caption += f" These are the best {_GROUPS_DRAWN} of {len(groups):,} groups; the JSON's curves have all."
    return Figure("Layer by layer", draw, caption)


def _peaks(peaks: pl.DataFrame, spaces: pl.DataFrame) -> TableBlock:
    rows = (
        [row["group"], _name(row, spaces), say.fixed(row["r2"]), say.fixed(row["control_r2"])]
        for row in peaks.iter_rows(named=True)
    )
    columns = [Column("attribute"), Column("peaks in"), *say.numbers("R²", "control R²")]
    caption = "A peak is picked by its test score, so it flatters a little."
    return TableBlock("Where each attribute is known best", columns, rows, peaks.height, _GROUPS_LISTED, caption)
