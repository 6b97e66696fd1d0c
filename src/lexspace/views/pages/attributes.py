"""The pages of `probe` and `fill`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from lexspace.views.blocks import Block, Column, Facts, Note, Page, Span, Table, Text
from lexspace.views.pages import phrases as say

if TYPE_CHECKING:
    from lexspace.attributes.answers import Filled, Geolocation, Probe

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


def probe(result: "Probe") -> Page:
    supported = f"{result.attributes['supported'].sum():,} of {say.counted(result.attributes.height, 'attribute')}"
    blocks: list[Block] = [*say.lookup_notes(result.missing, result.approximate), _models(result)]
    blocks += [_attributes(result.attributes), *_groups(result.groups), *_evidence(result), _comparisons(result)]
    if result.geolocation:
        blocks += geolocation(result.geolocation).blocks
    blocks += [_predictions(result.predictions), *_columns(result.columns)]
    sizes = say.counted(result.entities, "entity", "entities"), say.counted(result.splits, "split")
    return Page("What the vectors know", say.summary(f"{supported} supported", *sizes), blocks)


def geolocation(result: "Geolocation") -> Page:
    correlations = (
        [row["model"], say.fixed(row["pearson"]), say.fixed(row["spearman"]), say.fixed(row["error_km"], 0)]
        for row in result.correlations.iter_rows(named=True)
    )
    columns = [Column("model"), *_numbers("Pearson", "Spearman", "median error, km")]
    blocks: list[Block] = [Table("Predicted against true distances", columns, correlations)]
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
        columns = [Column("region"), Column("other"), *_numbers("pairs", "cosine", "default")]
        caption = "The percentile of the distance, less the true one. Below zero is too near."
        blocks.append(Table("Bias between regions", columns, bias, result.bias.height, 5, caption))
    return Page("Geolocation", "", blocks)


def filled(result: "Filled") -> Page:
    blocks: list[Block] = [*say.lookup_notes(result.missing, result.approximate)]
    if result.vector_gain is not None:
        blocks.insert(
            0, Facts([("the vectors remove", f"{say.percent(result.vector_gain)} of the error on hidden cells")])
        )
    if result.cells.height:
        columns = [Column("entity"), Column("attribute"), Column("value"), Column("80% interval, or chance")]
        columns += [Column("from", page_only=True), Column("because of", "prose", page_only=True)]
        cells = map(_cell, result.cells.iter_rows(named=True))
        blocks.append(Table("Predictions", columns, cells, result.cells.height, 2 * _BRIEF))
    if result.abstentions.height:
        reasons = result.abstentions.group_by("attribute", "reason", maintain_order=True).agg("entity")
        rows = ([name, say.listed(entities, 3), reason] for name, reason, entities in reasons.iter_rows())
        columns = [Column("attribute"), Column("of"), Column("reason", "prose")]
        blocks.append(Table("Left empty", columns, rows, reasons.height, _BRIEF))
    if result.attributes.height:
        gains = (
            [row["name"], say.amount(row["filled"]), say.amount(row["abstained"]), say.percent(row["vector_gain"])]
            for row in result.attributes.iter_rows(named=True)
        )
        columns = [Column("attribute"), *_numbers("filled", "left empty", "the vectors' gain")]
        blocks.append(Table("By attribute", columns, gains, result.attributes.height, 0))
    blocks += [*_evidence(result), *_columns(result.columns)]
    summary = say.summary(
        f"{result.abstentions.height:,} left empty", f"written to {result.output}" * bool(result.output)
    )
    return Page(f"Filled {say.counted(result.cells.height, 'cell')}", summary, blocks)


def _numbers(*names: str) -> list[Column]:
    return [Column(name, "number") for name in names]


def _models(result: "Probe") -> Table:
    measures = [name for name in _MEASURES if any(scores.get(name) is not None for scores in result.models.values())]
    rows = [
        [
            Span(text, "strong" if model == "default" else "")
            for text in (model, *(say.fixed(scores.get(m)) for m in measures))
        ]
        for model, scores in result.models.items()
    ]
    caption = "A lower NRS is better. ref2ref is given the attributes themselves, as an upper bound."
    return Table("Models", [Column("model"), *_numbers(*map(_MEASURES.__getitem__, measures))], rows, caption=caption)


def _attributes(table: pl.DataFrame) -> Table:
    def cells(row: dict[str, Any]) -> list[Text]:
        measure = "nrs" if row["kind"] == "numeric" else "accuracy"
        return [
            row["name"],
            Span("yes", "good") if row["supported"] else Span("no", "quiet"),
            Span(say.percent(row["gain"]), bar=row["gain"]),
            say.amount(row["known"]),
            say.p_value(row["p_value"]),
            _MEASURES[measure],
            say.fixed(row[measure]),
            say.fixed(row[f"baseline_{measure}"]),
        ]

    columns = [Column("attribute"), Column("supported"), *_numbers("gain")]
    columns += [Column("known", "number", page_only=True), Column("p", "number", page_only=True)]
    columns += [Column("measure"), *_numbers("default", "baseline")]
    ranked = table.sort(
        "supported", pl.col("gain").fill_nan(None), descending=True, nulls_last=True, maintain_order=True
    )
    caption = "Gain is the share of the baseline's error that the vectors remove."
    return Table("Attributes", columns, map(cells, ranked.iter_rows(named=True)), table.height, 2 * _BRIEF, caption)


def _groups(groups: pl.DataFrame) -> Iterator[Block]:
    def cells(row: dict[str, Any]) -> list[Text]:
        default = Span(say.fixed(row["default"]) + ("!" if row["worse"] else " "), "bad" if row["worse"] else "")
        sizes = f"{row['supported']:,}/{row['size']:,}", say.amount(row["coverage"])
        return [row["group"], default, say.fixed(row["dist2ref"]), say.fixed(row["baseline"]), *sizes]

    columns = [Column("group"), *_numbers("default", "dist2ref", "baseline", "supported", "coverage")]
    for part in groups.partition_by("measure"):
        title = f"Groups of {part['kind'][0]} attributes, by {_MEASURES[part['measure'][0]]}"
        caption = "! marks a group on which the model is worse than the baseline." * bool(part["worse"].any())
        brief = _BRIEF if (part["size"] > 1).any() else 0  # or it only repeats the attributes
        yield Table(title, columns, map(cells, part.iter_rows(named=True)), part.height, brief, caption)


def _comparisons(result: "Probe") -> Table:
    rows = (
        [row["model"], row["other"], _MEASURES.get(row["measure"], row["measure"])]
        + [say.fixed(row["difference"], sign="+"), say.p_value(row["p_value"])]
        for row in result.comparisons.iter_rows(named=True)
    )
    columns = [Column("model"), Column("against"), Column("measure"), *_numbers("difference", "p")]
    return Table("Paired bootstrap tests", columns, rows, result.comparisons.height, 0)


def _predictions(table: pl.DataFrame) -> Table:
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
    columns = [Column("entity"), Column("attribute"), *_numbers("true", "predicted"), Column("because of", "prose")]
    return Table("Predictions for the test entities", columns, rows, table.height, 0)


def _cell(row: dict[str, Any]) -> list[Text]:
    value = row["value"]["category"] or say.amount(row["value"]["number"])
    interval = f"{say.amount(row['low'])} to {say.amount(row['high'])}"
    trust = say.percent(row["probability"]) if row["low"] is None else interval
    return [
        row["entity"],
        row["attribute"],
        Span(value, "strong"),
        trust,
        row["basis"] or "",
        say.listed(row["because"] or ()),
    ]


def _evidence(result: "Probe | Filled") -> list[Block]:
    if result.evidence.is_empty():
        return []
    source, weight = pl.col("source"), pl.col("weight")
    drivers = result.evidence.group_by("attribute", maintain_order=True).agg(
        up=source.sort_by(-weight).filter(weight.sort(descending=True) > 0).head(4),
        down=source.sort_by(weight).filter(weight.sort() < 0).head(4),
    )
    rows = ([name, say.listed(up), say.listed(down)] for name, up, down in drivers.iter_rows())
    columns = [Column("attribute"), Column("up", "prose"), Column("down", "prose")]
    named = result.evidence_kind == "contexts"
    title = "Contexts that drive each attribute" if named else "Known entities that weigh most"
    caption = "Dense vectors have no named contexts, so entities stand in for them." * (not named)
    return [Table(title, columns, rows, drivers.height, 5, caption)]


def _columns(table: pl.DataFrame) -> list[Block]:
    """How the table was read, so that a wrong guess can be seen and overridden."""
    pairs = []
    for part in table.partition_by("kind"):
        names = (f"{name} ({note})" if note else name for name, note in part.select("column", "note").iter_rows())
        pairs.append((part["kind"][0], say.listed(names, 40 if part["note"].count() else 8)))
    return [Facts(pairs, "How the columns were read")] if pairs else [Note("")]
