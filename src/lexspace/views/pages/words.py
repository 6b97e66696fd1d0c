"""The pages of one word: its neighbours, its sketch and its lines."""

from typing import TYPE_CHECKING, Any

from lexspace.views.blocks import Block, Cards, Column, Concordance, Note, Page, Span, TableBlock, Text, link
from lexspace.views.pages import phrases as say

if TYPE_CHECKING:
    from lexspace.lexicon.concordance import Lines
    from lexspace.lexicon.sketching import Sketch
    from lexspace.space.answers import Neighbours


def neighbours(result: "Neighbours") -> Page:
    word = say.key(result.word, result.pos)
    is_explained = "shared" in result.neighbours.columns
    columns = [Column("word"), Column("similarity", "number")]
    if is_explained:
        columns.append(Column("shared contexts", "prose"))
    rows = [_neighbour(word, row) for row in result.neighbours.iter_rows(named=True)]
    blocks: list[Block] = [
        TableBlock("", columns, rows, len(rows)) if rows else Note("No other word shares a context with it.")
    ]
    if not is_explained:
        blocks.append(say.DENSE)
    blocks += say.lookup_notes(approximate=result.approximate)
    return Page(f"Words like {say.bare(result.word, result.pos)}", say.part_of_speech(result.pos), blocks)


def _neighbour(word: str, row: dict[str, Any]) -> list[Text]:
    other = say.key(row["word"], row.get("pos"))
    cells: list[Text] = [
        Span(row["word"], "strong", link("similar", word=other)),
        Span(say.fixed(row["similarity"]), bar=row["similarity"]),
    ]
    if "shared" in row:
        shared = (Span(name, link=link("lines", word=word, also=other, context=name)) for name in row["shared"] or ())
        cells.append(say.listed(shared))
    return cells


def sketch(result: "Sketch") -> Page:
    shown, word = say.bare(result.word, result.pos), say.key(result.word, result.pos)
    is_quoted = result.collocates["example"].count() > 0
    columns = [Column("collocate"), *say.numbers("count", "per M", "logDice")]
    if is_quoted:
        columns.append(Column("example", "quote"))
    tables = []
    for part in result.collocates.partition_by("relation"):
        relation = part["relation"][0]
        rows = [_collocate(word, row, is_quoted) for row in part.iter_rows(named=True)]
        all_lines = link("lines", word=word, relation=relation)
        total = Span(f"{relation}, {say.amount(part['total'][0])}", "quiet", all_lines)
        tables.append(TableBlock([say.heading(part["heading"][0] or relation, shown), "  ", total], columns, rows))
    facts = [say.part_of_speech(result.pos)]
    if result.frequency is not None:
        facts += [say.counted(result.frequency, "occurrence"), f"{say.fixed(result.per_million, 2)} per million"]
    blocks: list[Block] = [*say.lookup_notes(approximate=result.approximate), Cards(tables) if tables else say.TOO_RARE]
    return Page(shown, say.summary(*facts), blocks)


def _collocate(word: str, row: dict[str, Any], is_quoted: bool) -> list[Text]:
    cells: list[Text] = [
        Span(row["collocate"], link=link("lines", word=word, relation=row["relation"], collocate=row["collocate"])),
        say.amount(row["count"]),
        say.fixed(row["per_million"], 2),
        Span(say.fixed(row["score"], 1), bar=row["score"] / say.BEST_LOG_DICE),
    ]
    if is_quoted:
        cells.append(say.marked(row["example"]))
    return cells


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
