"""The page of `probe`."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from lexspace.views.blocks import Block, Column, Figure, Page, Span, TableBlock, Text
from lexspace.views.figures.charts import MOST_POINTS, Point, Range, ranges, scatter
from lexspace.views.figures.places import MOST_ARROWS, NAMED_ERRORS, displacements, position
from lexspace.views.pages import layers
from lexspace.views.pages import phrases as say
from lexspace.views.pages.entities import column_kinds, evidence
from lexspace.views.pages.glossary import gloss

if TYPE_CHECKING:
    from lexspace.attributes.answers import Geolocation, Probe

_MEASURES = {
    "nrs": "NRS",
    "r2": "R²",
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "distance_r": "distance r",
}
_BRIEF = 15
_GROUPS_DRAWN, _ATTRIBUTES_DRAWN = 30, 8


def probe(result: "Probe") -> Page:
    supported = f"{result.attributes['supported'].sum():,} of {say.counted(result.attributes.height, 'attribute')}"
    blocks: list[Block] = [*say.lookup_notes(result.missing, result.approximate), *layers.blocks(result)]
    ranked = _ranked(result.attributes)
    blocks += [_attributes(ranked), _models(result), *_groups(result.groups), *_scatters(result, ranked)]
    blocks += evidence(result, ranked["name"])
    if result.geolocation:
        blocks += geolocation(result.geolocation).blocks
    blocks += [_comparisons(result), _predictions(result.predictions, ranked), column_kinds(result.columns)]
    sizes = say.counted(result.entities, "entity", "entities"), say.counted(result.splits, "split")
    return Page("What the vectors know", say.summary(f"{supported} supported", layers.best(result), *sizes), blocks)


def geolocation(result: "Geolocation") -> Page:
    correlations = (
        [row["model"], say.fixed(row["pearson"]), say.fixed(row["spearman"]), say.fixed(row["error_km"], 0)]
        for row in result.correlations.iter_rows(named=True)
    )
    columns = [Column("model"), *say.numbers("Pearson", "Spearman", "median error, km")]
    caption = f"{gloss('Pearson', 'Spearman')} cosine: the similarity of the vectors themselves, with no model."
    blocks: list[Block] = [TableBlock("Predicted against true distances", columns, correlations, caption=caption)]
    worst_first = result.positions.drop_nulls().drop_nans()
    if worst_first.height:
        # The largest errors are always drawn, and the rest at even steps.
        rest = worst_first[NAMED_ERRORS:].gather_every(1 + worst_first.height // MOST_ARROWS)
        positions = pl.concat([worst_first.head(NAMED_ERRORS), rest]).to_dicts()
        drawn = say.some_of(len(positions), worst_first.height, "test entity", "test entities")
        caption = f"An arrow runs from each true position to the predicted one, for {drawn}. The worst are in red."
        blocks += [
            Figure("Where the vectors put them", partial(displacements, positions), caption),
            _errors(worst_first),
        ]
    if result.bias.height:
        bias = (
            [
                row["region"],
                row["other"],
                say.amount(row["pairs"]),
                *(say.fixed(row[m], 2, "+") for m in ("cosine", "default")),
            ]
            for row in result.bias.sort(pl.col("default").abs(), descending=True, nulls_last=True).iter_rows(named=True)
        )
        columns = [Column("region"), Column("other"), *say.numbers("pairs", "cosine", "default")]
        caption = "The percentile of the distance, less the true one. Below zero is too near."
        blocks.append(TableBlock("Bias between regions", columns, bias, result.bias.height, 5, caption))
    return Page("Geolocation", "", blocks)


def _errors(positions: pl.DataFrame) -> TableBlock:
    rows = (
        [entity, position(*degrees[:2]), position(*degrees[2:]), say.fixed(error, 0)]
        for entity, *degrees, error in positions.iter_rows()
    )
    columns = [Column("entity"), Column("is at"), Column("put at"), *say.numbers("km off")]
    return TableBlock("The largest errors on the map", columns, rows, positions.height, NAMED_ERRORS)


def _models(result: "Probe") -> TableBlock:
    measures = [name for name in _MEASURES if any(scores.get(name) is not None for scores in result.models.values())]
    rows = [
        [
            Span(text, "strong" if model == "default" else "")
            for text in (model, *(say.fixed(scores.get(m)) for m in measures))
        ]
        for model, scores in result.models.items()
    ]
    caption = gloss(*result.models, *(_MEASURES[measure] for measure in measures))
    return TableBlock(
        "Models", [Column("model"), *say.numbers(*map(_MEASURES.__getitem__, measures))], rows, caption=caption
    )


def _ranked(attributes: pl.DataFrame) -> pl.DataFrame:
    """Best first, but one of each group before a second of any, or one series' years would fill the top."""
    ranked = attributes.sort(pl.col("gain").fill_nan(None), descending=True, nulls_last=True, maintain_order=True)
    return ranked.sort(pl.int_range(pl.len()).over("group"), maintain_order=True)


def _attributes(table: pl.DataFrame) -> TableBlock:
    def cells(row: dict[str, Any]) -> list[Text]:
        measure = "nrs" if row["kind"] == "numeric" else "accuracy"
        return [
            row["name"],
            Span("yes", "good") if row["supported"] else Span("unclear" if row["contradicted"] else "no", "quiet"),
            Span(say.percent(row["gain"]), bar=row["gain"]),
            say.amount(row["known"]),
            say.p_value(row["p_value"]),
            _MEASURES[measure],
            say.fixed(row[measure]),
            say.fixed(row[f"baseline_{measure}"]),
        ]

    columns = [Column("attribute"), Column("supported"), *say.numbers("gain")]
    columns += say.numbers("known", "p", page_only=True)
    columns += [Column("measure"), *say.numbers("default", "baseline")]
    caption = "The best of each group comes first. supported: the vectors beat the baseline by more than chance. "
    caption += "gain: the share of its squared error, in ranks or chances, that they remove. That is a finer measure "
    caption += f"than the score beside it. {gloss('NRS', 'default', 'baseline')}"
    if table["contradicted"].any():
        caption += " unclear: it passes the test, but on the test entities the baseline scores better."
    return TableBlock("Attributes", columns, map(cells, table.iter_rows(named=True)), table.height, 2 * _BRIEF, caption)


def _groups(groups: pl.DataFrame) -> Iterator[Block]:
    def cells(row: dict[str, Any]) -> list[Text]:
        default = Span(say.fixed(row["default"]) + ("!" if row["worse"] else " "), "bad" if row["worse"] else "")
        sizes = f"{row['supported']:,}/{row['size']:,}", say.fixed(row["coverage"], 0)
        return [row["group"], default, say.fixed(row["dist2ref"]), say.fixed(row["baseline"]), *sizes]

    columns = [Column("group"), *say.numbers("default", "dist2ref", "baseline", "supported", "coverage")]
    for part in groups.partition_by("measure"):
        title = f"Groups of {part['kind'][0]} attributes, by {_MEASURES[part['measure'][0]]}"
        caption = f"{gloss('dist2ref')} coverage: how many entities have a value."
        caption += " ! marks a group on which the model is worse than the baseline." if part["worse"].any() else ""
        brief = _BRIEF if (part["size"] > 1).any() else 0  # or it only repeats the attributes
        yield TableBlock(title, columns, map(cells, part.iter_rows(named=True)), part.height, brief, caption)
        yield from _against_baseline(part)


def _against_baseline(groups: pl.DataFrame) -> Iterator[Figure]:
    groups = groups.drop_nulls(["default", "baseline"]).drop_nans(["default", "baseline"])
    rows: list[Range | str] = [
        Range(row["group"], row["baseline"], row["default"], row["default"], "bad" if row["worse"] else "good")
        for row in groups.iter_rows(named=True)
    ]
    if (left_out := len(rows) - _GROUPS_DRAWN) > 1:
        rows[_GROUPS_DRAWN * 2 // 3 : -_GROUPS_DRAWN // 3] = [f"… {left_out:,} more …"]
    if rows:
        title = f"Groups against the baseline: {_MEASURES[groups['measure'][0]]}"
        caption = "The ring is the baseline and the dot the default model, which is red where it is worse."
        yield Figure(title, partial(ranges, rows, title, from_baseline=True), caption)


def _scatters(result: "Probe", ranked: pl.DataFrame) -> Iterator[Figure]:
    numeric = ranked.filter(pl.col("name").is_in(result.predictions["attribute"].implode()), kind="numeric")
    names = numeric["name"][:_ATTRIBUTES_DRAWN]

    def draw(width: int) -> str:
        plots = []
        for name in names:
            own = result.predictions.filter(attribute=name).select("entity", "true", "predicted").drop_nulls()
            plots.append(scatter([Point(*row) for row in own.iter_rows()], name, ("true", "predicted"), 280))
        return "".join(plots)

    if len(names):
        caption = f"Test entities, for the best {say.some_of(len(names), numeric.height, 'numeric attribute')}."
        if result.predictions["entity"].n_unique() > MOST_POINTS:
            caption += f" Each plot has an even sample of up to {MOST_POINTS}."
        yield Figure("Predicted against true values", draw, caption)


def _comparisons(result: "Probe") -> TableBlock:
    rows = (
        [model, other, _MEASURES.get(measure, measure), say.fixed(difference, sign="+"), say.p_value(p)]
        for model, other, measure, difference, p in result.comparisons.select(
            "model", "other", "measure", "difference", "p_value"
        ).iter_rows()
    )
    columns = [Column("model"), Column("against"), Column("measure"), *say.numbers("difference", "p")]
    return TableBlock("Paired bootstrap tests", columns, rows, result.comparisons.height, 0, gloss("p"))


def _predictions(predictions: pl.DataFrame, ranked: pl.DataFrame) -> TableBlock:
    table = ranked.select(attribute="name").join(predictions, on="attribute", maintain_order="left_right")
    rows = (
        [
            row["entity"],
            row["attribute"],
            say.amount(row["true"]),
            say.amount(row["predicted"]),
            say.listed(row["because"] or ()),
        ]
        for row in table.iter_rows(named=True)
    )
    columns = [Column("entity"), Column("attribute"), *say.numbers("true", "predicted"), Column("because of", "prose")]
    return TableBlock("Predictions for the test entities", columns, rows, table.height, 0)
