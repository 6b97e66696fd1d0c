"""Pieces of annotated files to a `Batch`."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints, offsets
from lexspace.corpus import scanner
from lexspace.corpus.batch import Batch, DocumentSpan
from lexspace.corpus.interning import Strings
from lexspace.corpus.layout import LEMPOS, LONGEST_LINE, LONGEST_SENTENCE, ColumnLayout
from lexspace.corpus.machine import PADDING
from lexspace.corpus.metadata import MetadataLine, Stretch, stretches
from lexspace.corpus.pieces import Piece
from lexspace.corpus.tags import ADJ, AUX, POS_OF_TAG, UPOS, VERB, X
from lexspace.corpus.wording import Wording, with_wording
from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.decoding import not_text
from lexspace.strings import NEWLINE, from_lines

_FAULTS = {
    scanner.COLUMNS: "the line has {0} tab-separated columns, not {1}",
    scanner.BAD_ID: "the word's id is not a number",
    scanner.ID_ORDER: "the word's id is {0}, where {1} should follow",
    scanner.BAD_HEAD: "the word's head is missing or not a number",
    scanner.HEAD_OUTSIDE: "head {0} is outside its {1}-word sentence",
    scanner.CYCLE: "the heads form a cycle through word {0}",
    scanner.LONG_SENTENCE: f"the sentence is longer than the limit of {LONGEST_SENTENCE:,} words",
}
_NO_LEMMA = ["_", "", "<unknown>", "-PRON-", "@card@"]
_LEAST_BYTES_A_TOKEN = 16  # in real text. Room for more would not stay in the processor's cache


class _Buffer:
    """Pieces end to end, each followed by a blank line."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self.starts = offsets(np.array([piece.size + 2 for piece in pieces]))
        self.size = int(self.starts[-1])
        self.data = np.empty(self.size + PADDING, np.uint8)
        for piece, start in zip(pieces, self.starts, strict=False):
            piece.read_into(self.data[start : start + piece.size].data)
            self.data[start + piece.size : start + piece.size + 2] = NEWLINE
        self.data[self.size :] = NEWLINE

    def place(self, offset: int) -> tuple[Piece, int]:
        """The piece that holds a byte, and its line in the file."""
        at = int(np.searchsorted(self.starts, offset, "right")) - 1
        return self.pieces[at], self.pieces[at].line_number(offset - self.starts[at])


def read_batch(pieces: Sequence[Piece], *, skip_bad: bool = False, documents: bool = True) -> Batch:
    """Read pieces that share a layout."""
    buffer, layout = _Buffer(pieces), pieces[0].layout
    columns = {
        "form": layout.form,
        "lemma": layout.lemma,
        "tag": layout.pos,
        "xpos": layout.xpos,
        "feats": layout.feats,
    }
    columns = {name: at for name, at in columns.items() if at >= 0}
    first, last = min(columns.values()), max(columns.values())
    out = _scan(buffer, layout, (first, last), skip_bad)

    sentences = out.totals[scanner.SENTENCES]
    places, bounds = out.places[:sentences], out.bounds[: sentences + 1]
    tokens = bounds[-1]
    type_ids, spaces = out.type_ids[:tokens], out.spaces[:tokens]
    try:
        types = _type_table(out.types.text(), {name: at - first for name, at in columns.items()}, layout.lempos)
        return Batch(
            types=with_wording(types, type_ids, spaces, bounds, _wording(buffer, out, places)),
            labels=from_lines(out.labels.text()).to_list() or ["_"],
            type_ids=type_ids,
            label_ids=out.label_ids[:tokens],
            heads=out.heads[:tokens],
            spaces=spaces,
            bounds=bounds,
            piece_bounds=np.searchsorted(places, buffer.starts),
            documents=_documents(buffer, out.notes[: out.totals[scanner.NOTES]], places) if documents else [],
        )
    except (UnicodeDecodeError, pl.exceptions.ComputeError):
        raise _not_utf8(buffer) from None


def _wording(buffer: _Buffer, out: scanner.Scan, places: Ints) -> Wording:
    lines = out.texts[: out.totals[scanner.TEXTS]]
    texts = np.zeros((len(places) + 1, 2), np.int64)  # the last row takes a line that no sentence follows
    texts[np.searchsorted(places, lines[:, 0])] = lines
    return Wording(buffer.data, out.ranges[: out.totals[scanner.RANGES]], texts[:-1])


def _scan(buffer: _Buffer, layout: ColumnLayout, span: tuple[int, int], skip_bad: bool) -> scanner.Scan:
    room = buffer.size // _LEAST_BYTES_A_TOKEN + 1024
    while True:
        out = _with_room_for(room, buffer.size)
        fault, offset, *numbers = scanner.scan(
            buffer.data, buffer.size, layout, span, skip_bad, out, scanner.Workspace.new()
        )
        if fault != scanner.NO_ROOM:
            break
        room *= 3
    if fault == scanner.FINE:
        return out
    piece, line = buffer.place(offset)
    if fault == scanner.LONG_LINE:
        cause = f"the line is longer than the limit of {LONGEST_LINE:,} bytes. Is this a corpus file?"
    else:
        cause = f"{_FAULTS[fault].format(*numbers)}. Fix the line, or pass --skip-bad."
    raise at_line(piece.path, line, cause)


def _with_room_for(room: int, size: int) -> scanner.Scan:
    """Many distinct labels make the `room` grow, but `size` bytes never hold more tokens or lines than that."""
    tokens = min(room, size)
    return scanner.Scan(
        types=Strings.with_room(room // 16, 2 * room),
        labels=Strings.with_room(room // 1024, room // 16),
        type_ids=np.empty(tokens, np.int32),
        label_ids=np.empty(tokens, np.int32),
        heads=np.empty(tokens, np.int32),
        spaces=np.empty(tokens, np.uint8),
        bounds=np.empty(tokens + 1, np.int64),
        places=np.empty(tokens, np.int64),
        notes=np.empty((min(room // 4, size), 3), np.int64),
        ranges=np.empty((min(room // 8, size), 4), np.int64),
        texts=np.empty((min(room // 4, size), 2), np.int64),
        totals=np.zeros(4, np.int64),
    )


def _not_utf8(buffer: _Buffer) -> LexspaceError:
    try:
        buffer.data.tobytes().decode()
    except UnicodeDecodeError as bad:
        piece, line = buffer.place(bad.start)
        return not_text(piece.path, line, "utf-8")
    raise AssertionError("only bytes of the buffer are decoded")


def _type_table(text: Bytes, columns: dict[str, int], lempos: bool) -> pl.DataFrame:
    def column(name: str) -> pl.Expr:
        return pl.col(f"field_{columns[name]}") if name in columns else pl.lit("_")

    def pos_of(tag: pl.Expr) -> pl.Expr:
        return tag.replace_strict(POS_OF_TAG, default=None, return_dtype=pl.UInt8)

    lemma = column("lemma").str.replace(LEMPOS, "") if lempos else column("lemma")
    has_lemma = ~lemma.is_in(_NO_LEMMA)
    fields = from_lines(text).str.split_exact("\t", max(columns.values())).struct.unnest()
    table = fields.with_columns(
        form=column("form"),
        lemma=pl.when(has_lemma).then(lemma).otherwise(column("form")),
        has_lemma=has_lemma,
        coarse=pl.when(column("tag") == "_").then(column("xpos")).otherwise(column("tag")),
        tag=pl.when(column("xpos") == "_").then(column("tag")).otherwise(column("xpos")),
        feats=column("feats"),
    )
    table = table.with_columns(pos=pl.coalesce(pos_of(pl.col("coarse")), pos_of(pl.col("tag"))))
    # The Penn tags do not set "be" apart, but a universal tag that is given stands.
    is_auxiliary = (pl.col("pos") == VERB) & (pl.col("lemma") == "be") & ~pl.col("coarse").is_in(UPOS)
    is_adjective = pl.col("tag") == "ADJD"  # spaCy calls German predicate adjectives adverbs
    pos = pl.when(is_auxiliary).then(AUX).when(is_adjective).then(ADJ).otherwise(pl.col("pos").fill_null(X))
    table = table.with_columns(has_pos=pl.col("pos").is_not_null(), pos=pos.cast(pl.UInt8))
    name = pl.lit(pl.Series(UPOS)).gather("pos")
    given_pos = pl.when(pl.col("coarse").is_in(UPOS)).then("coarse").otherwise(name)
    return table.select("form", "lemma", "has_lemma", "tag", "feats", "has_pos", "pos", given_pos=given_pos)


def _documents(buffer: _Buffer, notes: Ints, places: Ints) -> list[DocumentSpan]:
    text = buffer.data.data
    sentence_after = np.searchsorted(places, notes[:, 0]).tolist()
    note_bounds = np.searchsorted(notes[:, 0], buffer.starts).tolist()
    sentence_bounds = np.searchsorted(places, buffer.starts).tolist()
    spans = notes.tolist()
    documents = []
    for at, piece in enumerate(buffer.pieces):
        first, stop = sentence_bounds[at : at + 2]
        lines = [
            MetadataLine(sentence_after[note] - first, str(text[start:end], "utf-8"), sentence_comments)
            for note in range(note_bounds[at], note_bounds[at + 1])
            for start, end, sentence_comments in [spans[note]]
        ]
        number = 0
        for stretch in [Stretch(0, {}, False), *stretches(lines, piece)]:
            number += stretch.opens_document
            metadata = {"file": piece.path.name} | stretch.metadata
            documents.append(
                DocumentSpan(min(first + stretch.first, stop), at, number, metadata, stretch.opens_document)
            )
    return documents
