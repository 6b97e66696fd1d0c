"""The pages of one word: its neighbours, its sketch and its lines."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from lexspace.views.blocks import Block, Cards, Column, Concordance, Note, Page, Span, TableBlock, Text, link
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import context_legend, gloss, legend

if TYPE_CHECKING:
    from lexspace.lexicon.concordance import Lines
    from lexspace.lexicon.sketching import Sketch
    from lexspace.space.answers import Neighbours

_WEIGHTS = {"logdice": "logDice", "g": "G²", "ppmi": "PMI", "count": "score"}
ORDERS = {"left": "by left context", "right": "by right context", "good": "best first", "random": "in random order"}
_MOST_BESIDE_A_FILE, _BESIDE_A_FILE = 1000, 20  # lines
_MOST_QUOTED_SEEDS = 5
_LONGEST_HEADED = 30  # characters of a query; a longer one stays X


def neighbours(result: "Neighbours") -> Page:
    is_one_word = len(result.words + result.minus) == 1
    shown = say.meant(result, result.word, result.pos) if is_one_word else result.word
    blocks: list[Block] = [neighbour_table(result)]
    if result.defining is not None and result.defining.height:
        rows: list[list[Text]] = [[context, say.listed(words)] for context, words in result.defining.iter_rows()]
        blocks.append(TableBlock("What they have in common", [Column("context"), Column("of", "prose")], rows))
    if "shared" not in result.neighbours.columns:
        blocks.append(say.DENSE)
    elif not result.by_topic:
        blocks += context_legend(result.neighbours["shared"].explode().drop_nulls())
    blocks += say.reading_notes(result, "similar")
    if result.minus:
        title = f"Words nearest to {shown}"
    else:
        title = f"Words related to {shown}" if result.by_topic else f"Words like {shown}"
    return Page(title, say.part_of_speech(result.pos), blocks)


def like_and_related(like: "Neighbours", related: "Neighbours") -> Page:
    """A word's neighbours of both kinds, side by side."""
    page = neighbours(like)
    tables = [neighbour_table(like, "Like it: used in the same ways"), neighbour_table(related, "Related: same topic")]
    both: list[Block] = [Cards([own for own in tables if isinstance(own, TableBlock)], "roomy")]
    notes = map(Note, dict.fromkeys([*like.notes, *related.notes]))
    return replace(page, blocks=[*both, *page.blocks[1:], *notes])


def neighbour_table(result: "Neighbours", title: str = "") -> TableBlock | Note:
    columns = [Column("word"), Column("similarity", "number")]
    if "shared" in result.neighbours.columns:
        columns.append(Column("words near both" if result.by_topic else "shared contexts", "prose"))
    seeds = [say.key(say.meant(result, word, result.pos), result.pos) for word in result.words]
    rows = [_neighbour([] if result.by_topic else seeds, row) for row in result.neighbours.iter_rows(named=True)]
    if not rows:
        return Note("No other word shares a context with it.")
    return TableBlock(title, columns, rows, len(rows), caption=gloss("similarity"))


def _neighbour(seeds: list[str], row: dict[str, Any]) -> list[Text]:
    """A shared context leads to its lines with the seeds and with the neighbour."""
    other = say.key(row["word"], row.get("pos"))
    cells: list[Text] = [
        Span(row["word"], "strong", link("similar", word=other)),
        Span(say.fixed(row["similarity"]), bar=row["similarity"]),
    ]
    if "shared" in row:
        also = [*seeds[1:_MOST_QUOTED_SEEDS], other]
        shared = (
            Span(name, link=link("lines", word=seeds[0], also=also, context=name) if seeds else "")
            for name in row["shared"] or ()
        )
        cells.append(say.listed(shared))
    return cells


def sketch(result: "Sketch") -> Page:
    shown = say.meant(result, result.word, result.pos)
    word = say.key(shown, result.pos) if result.readings.height else result.word
    lines_of = partial(link, "lines", word=word, sense=result.sense, k=result.k)
    best = say.BEST_LOG_DICE if result.weight == "logdice" else max(result.collocates["score"], default=1) or 1
    is_quoted = result.collocates["example"].count() > 0
    columns = [Column("collocate"), *say.numbers("count", "per M", _WEIGHTS.get(result.weight, result.weight))]
    if is_quoted:
        columns.append(Column("example", "quote"))
    tables = []
    for part in result.collocates.partition_by("relation"):
        relation = part["relation"][0]
        rows = [_collocate(lines_of, row, best, is_quoted) for row in part.iter_rows(named=True)]
        all_lines = lines_of(relation=relation)
        total = Span(f"{relation}, {say.amount(part['total'][0])}", "quiet", all_lines)
        heading = say.heading(part["heading"][0] or relation, shown if len(shown) <= _LONGEST_HEADED else "X")
        tables.append(TableBlock([heading, "  ", total], columns, rows))
    facts = [say.part_of_speech(result.pos), _sense(result.sense)]
    if result.frequency is not None:
        facts += [say.counted(result.frequency, "occurrence"), f"{say.fixed(result.per_million, 2)} per million"]
    blocks: list[Block] = [*say.reading_notes(result, "sketch")]
    if result.patterns.height:
        blocks.append(_patterns(result, lines_of))
    glosses = legend(gloss(*(column.name for column in columns)))
    blocks += [replace(glosses, closing=True), Cards(tables)] if tables else [say.TOO_RARE]
    return Page(shown, say.summary(*facts, *result.where), blocks)


def _patterns(result: "Sketch", lines_of: Callable[..., str]) -> TableBlock:
    is_quoted = result.patterns["example"].count() > 0
    columns = [Column("pattern"), *say.numbers("count", "share"), Column("example", "quote")][: 3 + is_quoted]
    rows: list[list[Text]] = [
        [
            Span(row["pattern"], link=lines_of(relation=row["relation"])),
            say.amount(row["count"]),
            Span(f"{row['share']:.1%}", bar=row["share"]),
            say.marked(row["example"]),
        ]
        for row in result.patterns.iter_rows(named=True)
    ]
    return TableBlock("verb patterns", columns, [row[: len(columns)] for row in rows])


def _collocate(lines_of: Callable[..., str], row: dict[str, Any], best: float, is_quoted: bool) -> list[Text]:
    cells: list[Text] = [
        Span(row["collocate"], link=lines_of(relation=row["relation"], collocate=row["collocate"])),
        say.amount(row["count"]),
        say.fixed(row["per_million"], 2),
        Span(say.fixed(row["score"], 1), bar=row["score"] / best),
    ]
    if is_quoted:
        cells.append(say.marked(row["example"]))
    return cells


def lines(result: "Lines", whole: bool = False, is_saved: bool = False) -> Page:
    """Of a long concordance that `is_saved` in a file, only the start is shown."""
    size = result.batches.height
    blocks: list[Block] = [*say.reading_notes(result, "lines")]
    if not size:
        extent = f"no lines after the first {result.total:,}" if result.total else "no lines"
        blocks += [] if result.total else [Note(_advice(result))]
    else:
        part = f"lines {result.offset + 1:,}–{result.offset + size:,} of {result.total:,}"
        extent = say.counted(size, "line") if size == result.total else part
        sentences = say.sentences(result.batches)
        is_cut = is_saved and size > _MOST_BESIDE_A_FILE
        shown = islice(sentences, _BESIDE_A_FILE) if is_cut else sentences
        blocks.append(Concordance(shown, size, whole=whole or result.context > 0))
        if is_cut:
            blocks.append(Note(f"These are the first {_BESIDE_A_FILE}. The saved table has all {size:,}."))
    title = " + ".join(filter(None, (say.meant(result, result.word, result.pos), result.collocate)))
    order = ORDERS[result.sort] if result.sort else ""
    return Page(title, say.summary(_sense(result.sense), result.relation or "", extent, order, *result.where), blocks)


def _advice(result: "Lines") -> str:
    """For a search without a hit: what narrows it, and so what to loosen."""
    tips = []
    if result.where:
        tips.append("leave out the subcorpus")
    if result.relation or result.collocate:
        tips.append("leave out the relation or the collocate, or take them from the word's sketch")
    elif result.word.startswith(("[", '"', "(")):
        tips += ["add %c after a value to ignore case", "allow a gap with []{0,2}", "test one token at a time"]
    else:
        tips += ["check the spelling", "try fewer words", "write * for any ending or any word"]
    return f"Nothing matches. To find more: {'; '.join(tips)}."


def _sense(number: int | None) -> str:
    return f"sense {number}" if number else ""
