"""The page of an ablation."""

from functools import partial
from typing import TYPE_CHECKING, Any

from lexspace.views.blocks import Block, Cards, Column, Figure, Note, Page, Span, Style, TableBlock, Text
from lexspace.views.figures.charts import Range, ranges
from lexspace.views.pages import phrases as say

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


def ablation(result: "Ablation") -> Page:
    columns = [Column("variant"), *say.numbers("purity", "SD", "dims", "cover", "change", "95% interval")]
    studies = {
        _TITLES.get(part["study"][0], part["study"][0]): part.to_dicts() for part in result.rows.partition_by("study")
    }
    legend = (
        f"Change is purity less that of the reference ({result.reference}), with a paired bootstrap interval; "
        "* marks one that excludes zero. SD is over seeds. Cover is the share of words with a vector."
    )
    blocks: list[Block] = [
        Note(legend),
        *say.lookup_notes(result.missing, result.approximate),
        *(Note(hint, True) for hint in result.hints),
    ]
    intervals = [item for title, rows in studies.items() for item in (title, *map(_interval, rows))]
    title = "Change in purity, with 95% intervals"
    blocks.append(
        Figure(title, partial(ranges, intervals, title), "Held-out rows are set against all contexts, held out.")
    )
    blocks.append(Cards([TableBlock(title, columns, map(_cells, rows)) for title, rows in studies.items()]))
    sizes = say.counted(result.words, "word"), say.counted(result.classes, "class", "classes")
    return Page(
        "Which contexts and weights matter", say.summary(*sizes, f"mean of {say.counted(result.seeds, 'seed')}"), blocks
    )


def _label(row: dict[str, Any]) -> str:
    if row["study"] == "spaces":
        return f"{row['variant']}, {row['weight']}"
    is_two_selections = " | " in row["contexts"]
    return f"{row['variant']}: {row['contexts']}" if is_two_selections else row["variant"]


def _verdict(row: dict[str, Any]) -> Style:
    if not row["significant"]:
        return ""
    return "good" if row["difference"] > 0 else "bad"


def _interval(row: dict[str, Any]) -> Range:
    return Range(_label(row), row["low"], row["high"], row["difference"], _verdict(row) or "quiet")


def _cells(row: dict[str, Any]) -> list[Text]:
    return [
        _label(row),
        Span(say.fixed(row["purity"]), bar=row["purity"]),
        say.fixed(row["spread"]),
        say.amount(row["dimensions"]),
        say.percent(row["coverage"]),
        Span(say.fixed(row["difference"], sign="+") + ("*" if row["significant"] else " "), _verdict(row)),
        f"{say.fixed(row['low'], sign='+')} {say.fixed(row['high'], sign='+')}",
    ]
