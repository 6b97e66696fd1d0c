"""Pages with two sides: two words in one corpus, or words in two corpora."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import polars as pl

from lexspace.corpus.tags import word_class
from lexspace.views.blocks import Block, Cards, Column, Facts, Note, Page, Span, TableBlock, Text, link
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import context_legend, gloss, legend

if TYPE_CHECKING:
    from lexspace.lexicon.change import Changes
    from lexspace.lexicon.comparing import Comparison
    from lexspace.lexicon.contrasting import Contrast

_TYPICAL = "The figures are counts. A collocate is typical of one word if its logDice (a page's bar) is higher by 2."


def contrast(result: "Contrast") -> Page:
    one, two = (say.meant(result, word, result.pos) for word in (result.word, result.other))
    word, other = result.word, result.other
    if result.pos:
        word, other = (say.key(name, word_class(result.pos)) for name in (one, two))
    sides = {"word": one, "both": "both", "other": two, None: "not known"}
    quoted = result.collocates["example"].count() + result.collocates["other_example"].count() > 0
    columns = [Column("typical of"), Column("collocate"), *say.numbers(one, two)]
    if quoted:
        columns.append(Column("example", "quote"))

    def cells(row: dict[str, Any], first_of_side: bool) -> list[Text]:
        context = {"relation": row["relation"], "collocate": row["collocate"]}
        shown: list[Text] = [
            Span(sides[row["side"]] if first_of_side else "", "strong"),
            Span(row["collocate"], link=link("lines", word=word, also=other, **context)),
            _count(row["count"], row["score"], link("lines", word=word, **context)),
            _count(row["other_count"], row["other_score"], link("lines", word=other, **context)),
        ]
        if quoted:
            shown.append(say.marked(row["other_example" if row["side"] == "other" else "example"]))
        return shown

    def reread(typed: str, reading: str) -> str:
        """The other word stays, and follows into the new part of speech."""
        if typed == result.word:
            return link("contrast", word=reading, other=two)
        return link("contrast", word=say.key(one, word_class(reading.rpartition("/")[2])), other=reading)

    tables = []
    for part in result.collocates.partition_by("relation"):
        rows = map(cells, part.iter_rows(named=True), part["side"].is_first_distinct())
        relation = part["relation"][0]
        title: Text = [say.heading(part["heading"][0] or relation, f"{one}/{two}"), "  ", Span(relation, "quiet")]
        tables.append(TableBlock(title, columns, rows))
    frequencies = ""
    if result.other_frequency is not None:
        frequencies = f"{say.amount(result.frequency)} and {say.counted(result.other_frequency, 'occurrence')}"
    blocks: list[Block] = [*say.reading_notes(result, reread)]
    glosses = legend(_TYPICAL, gloss("logDice"))
    blocks += [replace(glosses, closing=True), Cards(tables, "roomy")] if tables else [say.TOO_RARE]
    if result.collocates["side"].has_nulls():
        blocks.append(Note("? is a count that is not known: this space keeps only each word's most telling counts."))
    return Page(
        f"{one} and {two}",
        say.summary(say.part_of_speech(result.pos), frequencies, *result.where),
        blocks,
    )


def comparison(result: "Comparison") -> Page:
    word = say.meant(result, result.word, result.pos)
    corpora = [
        (side, name if frequency is None else f"{name}: {say.counted(frequency, 'occurrence')}")
        for side, name, frequency in (("A", result.a, result.frequency_a), ("B", result.b, result.frequency_b))
    ]
    blocks: list[Block] = [Facts(corpora), *say.reading_notes(result)]
    columns = [Column("collocate"), Column("relation"), *say.numbers("A", "B", "A per M", "B per M", "G²", "q")]
    glosses = gloss("per M", "G²", "q")
    for side, name in (("a", result.a), ("b", result.b)):
        if not (rows := result.collocates.filter(side=side).to_dicts()):
            continue
        blocks.append(
            TableBlock(f"More typical of {side.upper()}, {name}", columns, map(_rates, rows), caption=glosses)
        )
        quotes = [
            [row["collocate"] if at == 0 else "", Span(own.upper(), "quiet"), say.marked(row[f"example_{own}"])]
            for row in rows
            for at, own in enumerate(own for own in "ab" if row[f"example_{own}"])
        ]
        if quotes:
            header = [Column("collocate"), Column("in"), Column("example", "quote")]
            blocks.append(TableBlock(f"Lines behind what is typical of {side.upper()}", header, quotes))
    if result.collocates.is_empty():
        blocks.append(say.TOO_RARE)
    if not result.by_document:
        blocks.append(Note("Without kept sentences, one document that repeats a phrase can make it significant.", True))
    return Page(
        f"{word} in two corpora", say.summary(say.part_of_speech(result.pos), _tested(result, "collocate")), blocks
    )


def changes(result: "Changes") -> Page:
    columns = [Column("word"), *say.numbers("change", "q"), *say.numbers("in A", "in B", page_only=True)]
    columns += [Column("typical of A", "prose"), Column("typical of B", "prose")]
    rows: Iterator[list[Text]] = (
        [
            [Span(row["word"], "strong"), " ", Span(say.part_of_speech(row["pos"]), "quiet")],
            say.fixed(row["change"], 1),
            say.significance(row),
            say.amount(row["frequency_a"]),
            say.amount(row["frequency_b"]),
            say.listed(row["typical_a"]),
            say.listed(row["typical_b"]),
        ]
        for row in result.words.iter_rows(named=True)
    )
    caption = f"change: standard deviations above words of like frequency. {gloss('q')}"
    blocks: list[Block] = [
        Facts([("A", result.a), ("B", result.b)]),
        TableBlock("", columns, rows, result.words.height, caption=caption),
        *context_legend(pl.concat(result.words["typical_a", "typical_b"]).explode().drop_nulls()),
    ]
    return Page("Words whose company differs most", _tested(result, "word"), blocks)


def _count(count: float | None, log_dice: float, lines: str) -> Span:
    if count is None:
        return Span("?", "quiet", bar=0)
    return Span(say.amount(count), link=lines, bar=log_dice / say.BEST_LOG_DICE) if count else Span("0", "quiet", bar=0)


def _rates(row: dict[str, Any]) -> list[Text]:
    counts = [say.amount(row[f"count_{side}"]) for side in "ab"]
    rates = [say.fixed(row[f"per_million_{side}"], 2) for side in "ab"]
    return [row["collocate"], row["relation"], *counts, *rates, say.fixed(row["score"], 1), say.significance(row)]


def _tested(result: "Comparison | Changes", noun: str) -> str:
    return f"{result.significant:,} significant (*) of {say.counted(result.tested, noun)} tested"
