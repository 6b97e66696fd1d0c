"""Pages of counts: a query's frequencies, frequency lists and keywords."""

from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl

from lexspace.corpus.conditions import periods
from lexspace.views.blocks import Block, Column, Facts, Figure, Note, Page, Span, TableBlock, Text, link
from lexspace.views.figures.counts import Amount, bars, timeline
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import gloss

if TYPE_CHECKING:
    from lexspace.lexicon.frequencies import Frequencies
    from lexspace.lexicon.frequency_lists import Words

_MOST_BARS = 30
_USUAL_ROWS, _USUAL_TIMES = 40, 150  # in the terminal


def frequencies(result: "Frequencies", every_row: bool = False) -> Page:
    is_rate = result.kind != "token"
    measure = "per_million" if is_rate else "count"
    highest = max(result.rows[measure], default=0) or 1
    columns = [
        Column(result.by),
        *say.numbers("count", "per M", "of tokens" if is_rate else "share"),
        Column("", "bar"),
    ]

    def cells(row: dict[str, Any]) -> list[Text]:
        return [
            Span(_name(row["value"]), link=_lines_of(result, row)),
            say.amount(row["count"]),
            say.fixed(row["per_million"], 2),
            say.amount(row["tokens"]) if is_rate else f"{row['count'] / result.total:.1%}",
            Span("", bar=row[measure] / highest),
        ]

    blocks: list[Block] = [*say.reading_notes(result, "frequency")]
    if result.total:
        brief = None if every_row else _USUAL_TIMES if result.kind == "time" else _USUAL_ROWS
        caption = f"Per M: matches in a million tokens{' that have the value' if is_rate else ''}."
        rows = map(cells, result.rows.iter_rows(named=True))
        blocks += [_chart(result, measure), TableBlock("", columns, rows, result.values, brief, caption)]
    facts = say.counted(result.total, "match", "matches"), f"{say.fixed(result.per_million, 2)} per million"
    return Page(f"{result.query} by {result.by}", say.summary(*facts, *result.where), blocks)


def words(result: "Words") -> Page:
    kind = "phrase" if result.phrases else "word"
    columns = [Column(kind), Column("as"), *say.numbers("count", "per M")]
    corpora = [("in", f"{result.corpus}: {say.counted(result.tokens, 'token')}")]
    title, caption = f"The commonest {kind}s", gloss("per M")
    if result.against is not None:
        columns += say.numbers("against", "per M", "keyness", "q")
        corpora.append(("against", f"{result.against}: {say.counted(result.tokens_against or 0, 'token')}"))
        title = f"Key {kind}s"
        caption = f"keyness: G², divided by how much the count bunches in a few documents. {gloss('G²', 'per M', 'q')}"
    rows = map(partial(_word, result), result.words.iter_rows(named=True))
    table = TableBlock("", columns, rows, result.words.height, caption=caption)
    extent = f"{result.words.height:,} of {say.counted(result.total, kind)}"
    return Page(title, extent, [Facts(corpora), table if result.words.height else Note(f"There is no such {kind}.")])


def _word(result: "Words", row: dict[str, Any]) -> list[Text]:
    name = row["word"] if result.phrases else say.key(row["word"], row["pos"])
    cells: list[Text] = [
        Span(row["word"], "strong", link("search", word=name)),
        Span(say.part_of_speech(row["pos"]), "quiet"),
        say.amount(row["count"]),
        say.fixed(row["per_million"], 1),
    ]
    if result.against is not None:
        cells += [say.amount(row["count_against"]), say.fixed(row["per_million_against"], 1)]
        cells += [say.fixed(row["keyness"], 1), say.significance(row)]
    return cells


def _name(value: object) -> str:
    return "(none)" if value is None else str(value)


def _lines_of(result: "Frequencies", row: dict[str, Any]) -> str:
    if result.kind == "token" or result.by == "document" or row["value"] is None or not row["count"]:
        return ""
    others = [condition for condition in result.where if not condition.startswith(f"{result.by}=")]
    return link("lines", word=result.query, where=[*others, f"{result.by}={row['value']}"])


def _chart(result: "Frequencies", measure: str) -> Figure:
    title = "Matches in a million tokens" if measure == "per_million" else "Matches"
    description = f"{title}, by {result.by}"
    if result.kind == "time":
        dates = periods(result.rows["value"].cast(pl.String), by_day=False)
        rows = zip(result.rows["value"], result.rows[measure], dates, strict=True)
        amounts = [Amount(str(value), amount, _in_years(date)) for value, amount, date in rows if date]
        return Figure(title, partial(timeline, amounts, description))
    shown = result.rows.head(_MOST_BARS)
    amounts = [Amount(_name(value), amount) for value, amount in shown.select("value", measure).iter_rows()]
    caption = f"The first {shown.height} of {result.values:,} values." if result.values > shown.height else ""
    return Figure(title, partial(bars, amounts, description), caption)


def _in_years(period: str) -> float:
    year, month, day = [*map(int, period.split("-")), 1, 1][:3]
    return year + (month - 1) / 12 + (day - 1) / 365
