"""The page of an ablation."""

from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import polars as pl

from lexspace.views.blocks import Block, Cards, Column, Facts, Figure, Note, Page, Span, Style, TableBlock, Text
from lexspace.views.figures.charts import Range, ranges
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import context_legend, gloss, legend

if TYPE_CHECKING:
    from lexspace.clustering.ablation import Ablation

_TITLES = {
    "spaces": "Spaces and weights",
    "alone": "Each context alone",
    "without": "Each context left out",
    "mapping": "What a dimension is",
    "path values": "Path values",
    "cut-offs": "Frequency cut-offs",
    "greedy": "Greedy selection on the list itself",
    "held-out greedy": "Greedy selection on held-out classes",
}
_PURITY = itemgetter("purity")
_CAPTIONS = {
    "spaces": gloss("g", "t", "t+"),
    "mapping": "Whether object_of:play and subject_of:play are two dimensions, or both just play.",
    "path values": "How much one occurrence counts: always 1, less for a longer path, or most for a subject.",
    "greedy": "Each row adds the context that gains most. It is chosen on the words that score it, which flatters.",
    "held-out greedy": "Contexts are chosen on half of the classes, and scored on the other half.",
}


def ablation(result: "Ablation") -> Page:
    meanings = dict(result.contexts["context", "meaning"].iter_rows())
    studies = {
        part["study"][0]: [row | {"label": _label(row, meanings)} for row in part.iter_rows(named=True)]
        for part in result.rows.partition_by("study")
    }
    blocks: list[Block] = [Facts(_findings(studies), "In short"), _contexts(result.contexts)]
    blocks += context_legend(example.rpartition(", ")[2] for example in result.contexts["example"].drop_nulls())
    blocks += [
        *say.lookup_notes(result.missing, result.approximate),
        *(Note(hint, True, closing=True) for hint in result.hints),
    ]
    weight = result.reference.rpartition(", ")[2]
    blocks.append(
        legend(
            gloss("purity"),
            f"change: purity less that of the reference ({result.reference}), with a paired bootstrap interval;",
            "* marks one that excludes zero. SD: the spread over seeds. dims: the number of contexts.",
            "cover: the share of words with a vector.",
            gloss("t", weight) if weight == "t+" else gloss(weight),
        )
    )
    intervals: list[Range | str] = []
    for study, rows in studies.items():
        intervals += [_TITLES[study], *map(_interval, rows)]
    title = "Change in purity, with 95% intervals"
    caption = "Held-out rows are set against all contexts, held out."
    blocks.append(Figure(title, partial(ranges, intervals, title), caption))
    columns = [Column("variant"), *say.numbers("purity", "SD", "dims", "cover", "change", "95% interval")]
    tables = [
        TableBlock(_TITLES[study], columns, map(_cells, rows), caption=_CAPTIONS.get(study, ""))
        for study, rows in studies.items()
    ]
    blocks.append(Cards(tables, "broad"))
    sizes = say.counted(result.words, "word"), say.counted(result.classes, "class", "classes")
    seeds = f"mean of {say.counted(result.seeds, 'seed')}"
    return Page("Which contexts and weights matter", say.summary(*sizes, seeds), blocks)


def _findings(studies: dict[str, list[dict[str, Any]]]) -> list[tuple[str, Text]]:
    def summed_up(row: dict[str, Any]) -> str:
        doubt = "" if row["significant"] or not row["difference"] else ", within chance"
        return f"{row['label']}: purity {say.fixed(row['purity'])} ({say.fixed(row['difference'], sign='+')}{doubt})"

    first = next(iter(studies.values()))[0]
    findings: list[tuple[str, Text]] = [("the reference", f"purity {say.fixed(first['purity'] - first['difference'])}")]
    if "alone" in studies:
        findings.append(("best alone", summed_up(max(studies["alone"], key=_PURITY))))
        worst = min(studies["without"], key=_PURITY)
        findings.append(("missed most", summed_up(worst) if worst["difference"] < 0 else "none: each can be left out"))
    best = max(studies["spaces"], key=_PURITY)
    findings.append(("a better weight", summed_up(best) if best["difference"] > 0 else "none"))
    return findings


def _contexts(table: pl.DataFrame) -> TableBlock:
    columns = [Column("context"), Column("meaning", "prose"), Column("example from the list", "prose")]
    rows = ([context, meaning, example or "–"] for context, meaning, example in table.iter_rows())
    return TableBlock("The contexts", columns, rows, table.height)


def _label(row: dict[str, Any], meanings: dict[str, str]) -> str:
    if row["study"] == "spaces":
        return f"{row['variant']}, {row['weight']}"
    if row["study"] in ("alone", "without", "greedy"):
        return f"{row['variant']} ({meanings[row['variant'].rpartition(' ')[2]]})"
    is_two_selections = " | " in row["contexts"]
    return f"{row['variant']}: {row['contexts']}" if is_two_selections else row["variant"]


def _verdict(row: dict[str, Any]) -> Style:
    if not row["significant"]:
        return ""
    return "good" if row["difference"] > 0 else "bad"


def _interval(row: dict[str, Any]) -> Range:
    return Range(row["label"], row["low"], row["high"], row["difference"], _verdict(row) or "quiet")


def _cells(row: dict[str, Any]) -> list[Text]:
    return [
        row["label"],
        Span(say.fixed(row["purity"]), bar=row["purity"]),
        say.fixed(row["spread"]),
        say.amount(row["dimensions"]),
        say.percent(row["coverage"]),
        Span(say.fixed(row["difference"], sign="+") + ("*" if row["significant"] else " "), _verdict(row)),
        f"{say.fixed(row['low'], sign='+')} {say.fixed(row['high'], sign='+')}",
    ]
