"""The page of a word's senses."""

from typing import TYPE_CHECKING, Any

from lexspace.views.blocks import Block, Cards, Column, Facts, Page, Span, TableBlock, Text, link
from lexspace.views.pages import phrases as say

if TYPE_CHECKING:
    from lexspace.lexicon.sense_lists import Senses

_BRIEF = 20  # of the user's sentences, in the terminal


def senses(result: "Senses") -> Page:
    shown = say.meant(result, result.word, result.pos)
    word = say.key(shown, result.pos) if result.readings.height else result.word
    cards = [_sense(result, word, row) for row in result.senses.iter_rows(named=True)]
    blocks: list[Block] = [*say.reading_notes(result, "senses"), Cards(cards)]
    if result.lines is not None:
        rows = ([str(sense or "–"), text] for text, sense in result.lines.iter_rows())
        columns = [Column("sense", "number"), Column("sentence", "prose")]
        blocks.append(TableBlock("Your sentences", columns, rows, result.lines.height, _BRIEF))
    extent = say.counted(result.total, "occurrence" if result.lines is None else "sentence")
    summary = say.summary(say.part_of_speech(result.pos), extent, say.counted(result.senses.height, "sense"))
    return Page(f"Senses of {shown}", summary, blocks)


def _sense(result: "Senses", word: str, row: dict[str, Any]) -> Facts:
    def view(name: str, **parameters: str) -> str:
        """The user's own sentences are in no view of the corpus."""
        return link(name, word=word, sense=row["sense"], k=result.k, **parameters) if result.lines is None else ""

    relations = row["relations"] or [""] * len(row["collocates"])
    collocates = [
        Span(collocate, link=view("lines", relation=relation, collocate=collocate))
        for collocate, relation in zip(row["collocates"], relations, strict=True)
    ]
    neighbours = [Span(other, link=link("similar", word=other)) for other in row["neighbours"]]
    share = Span(f"{say.percent(row['share'])} ({row['count']:,})", link=view("lines", sort="good"), bar=row["share"])
    pairs: list[tuple[str, Text]] = [
        ("share", share),
        ("collocates", say.listed(collocates)),
        ("like" if result.lines is None else "related", say.listed(neighbours)),
        *(("" if at else "examples", say.marked(quote)) for at, quote in enumerate(row["examples"])),
    ]
    title = Span(row["label"] or "(no telling words)", link=view("sketch"))
    return Facts([(name, text) for name, text in pairs if text], [f"{row['sense']}. ", title])
