"""The pages of one word: its neighbours, its sketch and its lines."""

from typing import TYPE_CHECKING

from lexspace.views.blocks import Block, Cards, Column, Concordance, Note, Page, Span, TableBlock, Text, link
from lexspace.views.pages import phrases as say

if TYPE_CHECKING:
    from lexspace.lexicon.concordance import Lines
    from lexspace.lexicon.sketching import Sketch
    from lexspace.space.base import Neighbours


def neighbours(result: "Neighbours") -> Page:
    word, explained = say.key(result.word, result.pos), "shared" in result.neighbours.columns
    columns = [Column("word"), Column("similarity", "number"), *[Column("shared contexts", "prose")] * explained]
    rows: list[list[Text]] = []
    for row in result.neighbours.iter_rows(named=True):
        other = say.key(row["word"], row.get("pos"))
        shared = say.listed(
            Span(context, link=link("lines", word=word, also=other, context=context))
            for context in row.get("shared") or ()
        )
        name = Span(row["word"], "strong", link("similar", word=other))
        rows.append([name, Span(say.fixed(row["similarity"]), bar=row["similarity"]), *[shared] * explained])
    blocks: list[Block] = [
        TableBlock("", columns, rows, len(rows)) if rows else Note("No other word shares a context with it.")
    ]
    blocks += [say.DENSE] * (not explained) + say.lookup_notes(approximate=result.approximate)
    return Page(f"Words like {say.bare(result.word, result.pos)}", say.part_of_speech(result.pos), blocks)


def sketch(result: "Sketch") -> Page:
    shown, word = say.bare(result.word, result.pos), say.key(result.word, result.pos)
    quoted = result.collocates["example"].count() > 0
    columns = [Column("collocate"), *say.numbers("count", "per M", "logDice")]
    columns += [Column("example", "quote")] * quoted
    tables = []
    for part in result.collocates.partition_by("relation"):
        relation = part["relation"][0]
        rows: list[list[Text]] = [
            [
                Span(row["collocate"], link=link("lines", word=word, relation=relation, collocate=row["collocate"])),
                say.amount(row["count"]),
                say.fixed(row["per_million"], 2),
                Span(say.fixed(row["score"], 1), bar=row["score"] / say.BEST_LOG_DICE),
                *[say.marked(row["example"])] * quoted,
            ]
            for row in part.iter_rows(named=True)
        ]
        total = Span(
            f"{relation}, {say.amount(part['total'][0])}", "quiet", link("lines", word=word, relation=relation)
        )
        tables.append(TableBlock([say.heading(part["heading"][0] or relation, shown), "  ", total], columns, rows))
    rate = f"{say.fixed(result.per_million, 2)} per million"
    summary = say.summary(say.part_of_speech(result.pos), say.counted(result.frequency, "occurrence"), rate)
    return Page(
        shown, summary, [*say.lookup_notes(approximate=result.approximate), Cards(tables) if tables else say.TOO_RARE]
    )


def lines(result: "Lines", whole: bool = False) -> Page:
    size, sentences = result.lines.height, say.sentences(result.lines)
    blocks: list[Block] = [*say.lookup_notes(approximate=result.approximate)]
    if not size:
        extent = f"no lines after the first {result.total:,}" if result.total else "no lines"
    else:
        part = f"lines {result.offset + 1:,}–{result.offset + size:,} of {result.total:,}"
        extent = say.counted(size, "line") if size == result.total else part
        columns = [Column("document"), Column("sentence", "prose")]
        blocks.append(TableBlock("", columns, sentences, size) if whole else Concordance(sentences, size))
    title = " + ".join(filter(None, (say.bare(result.word), result.collocate)))
    return Page(title, say.summary(result.relation or "", extent), blocks)
