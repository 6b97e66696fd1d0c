"""The columnar batch of tokens that every corpus format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints, offsets
from lexspace.corpus import scanner
from lexspace.corpus.documents import Conditions, Stretch, meets, stretches
from lexspace.corpus.interning import Strings
from lexspace.corpus.layout import LEMPOS, LONGEST_LINE, LONGEST_SENTENCE, ColumnLayout
from lexspace.corpus.machine import PADDING
from lexspace.corpus.pieces import Piece, line_number
from lexspace.corpus.tags import ADJ, AUX, POS_OF_TAG, VERB, X
from lexspace.errors import LexspaceError, at_line
from lexspace.strings import from_lines

_FAULTS = {
    scanner.COLUMNS: "the line has {0} tab-separated columns, not {1}",
    scanner.BAD_ID: "the word's id is not a number",
    scanner.ID_ORDER: "the word's id is {0}, where {1} should follow",
    scanner.BAD_HEAD: "the word's head is missing or not a number",
    scanner.HEAD_OUTSIDE: "head {0} is outside its {1}-word sentence",
    scanner.CYCLE: "the heads form a cycle through word {0}",
    scanner.LONG_SENTENCE: f"the sentence is longer than the limit of {LONGEST_SENTENCE:,} words",
}


class Document(NamedTuple):
    first: int  # sentence
    piece: int
    number: int  # documents opened so far in its piece; 0 continues the last of the piece before
    metadata: dict[str, str]
    opens: bool  # if not, only the metadata changes here


@dataclass(frozen=True)
class Batch:
    """One entry a token, in arrays. Strings are held once for each distinct token, in `types`."""

    types: pl.DataFrame  # form, lemma, tag, feats, pos, and whether the lemma was given and the tag is known
    labels: list[str]
    type_ids: Ints
    label_ids: Ints
    heads: Ints  # a token's number, scanner.ROOT or scanner.UNPARSED
    spaces: Bytes
    bounds: Ints  # each sentence's first token, then the number of tokens. A skipped sentence has none
    piece_bounds: Ints  # each piece's first sentence, then the number of sentences
    documents: list[Document]
    skipped: int

    def chosen(self, conditions: Conditions) -> "Batch":
        """The sentences that were not skipped and whose metadata meets the conditions, with no trace of the others."""
        lengths = np.diff(self.bounds)
        keep = lengths > 0
        if conditions:
            sizes = np.diff([*(document.first for document in self.documents), len(lengths)])
            keep &= np.repeat(np.array([meets(d.metadata, conditions) for d in self.documents], bool), sizes)
        sentence_numbers = offsets(keep)
        documents = _documents_in_use(self.documents, sentence_numbers)
        if keep.all():
            return replace(self, documents=documents)

        tokens = np.repeat(keep, lengths)
        heads = self.heads[tokens]
        types, type_ids = _renumbered(self.type_ids[tokens])
        labels, label_ids = _renumbered(self.label_ids[tokens])
        return replace(
            self,
            types=self.types[types],
            labels=[self.labels[label] for label in labels] or ["_"],
            type_ids=type_ids,
            label_ids=label_ids,
            heads=np.where(heads < 0, heads, offsets(tokens)[np.maximum(heads, 0)]).astype(np.int32),
            spaces=self.spaces[tokens],
            bounds=offsets(lengths[keep]),
            piece_bounds=sentence_numbers[self.piece_bounds],
            documents=documents,
        )


def _renumbered(ids: Ints) -> tuple[Ints, Ints]:
    """The ids that occur, in order of first sight, and each one's place among them."""
    used = pl.Series(ids).unique(maintain_order=True).to_numpy()
    numbers = np.zeros(used.max(initial=0) + 1, np.int32)
    numbers[used] = np.arange(len(used))
    return used, numbers[ids]


def _documents_in_use(documents: list[Document], sentence_numbers: Ints) -> list[Document]:
    """Those that hold a kept sentence. `sentence_numbers` says how many are kept before each sentence."""
    firsts = sentence_numbers[[*(document.first for document in documents), -1]].tolist()
    used = []
    opens = False
    for document, (first, stop) in zip(documents, pairwise(firsts), strict=True):
        opens |= document.opens
        if first < stop:
            used.append(document._replace(first=first, opens=opens))
            opens = False
    return used


def read_batch(
    pieces: Sequence[Piece], *, skip_bad: bool = False, encoding: str | None = None, documents: bool = True
) -> Batch:
    """Read pieces that share a layout."""
    layout = pieces[0].layout
    starts = offsets(np.array([piece.size + 2 for piece in pieces]))
    data = np.empty(starts[-1] + PADDING, np.uint8)
    for piece, start in zip(pieces, starts, strict=False):
        piece.read_into(data[start : start + piece.size].data)
    data[starts[1:] - 2] = data[starts[1:] - 1] = data[starts[-1] :] = ord("\n")

    def error(offset: int, cause: str) -> LexspaceError:
        at = int(np.searchsorted(starts, offset, "right")) - 1
        piece = pieces[at]
        return at_line(piece.path, line_number(piece.path, piece.start + offset - starts[at], encoding), cause)

    wanted = {"form": layout.form, "lemma": layout.lemma, "tag": layout.pos, "xpos": layout.xpos, "feats": layout.feats}
    span = min(at for at in wanted.values() if at >= 0), max(wanted.values())
    out, (fault, offset, *numbers) = _scan(data, int(starts[-1]), layout, span, skip_bad)
    if fault == scanner.LONG_LINE:
        raise error(offset, f"the line is longer than the limit of {LONGEST_LINE:,} bytes. Is this a corpus file?")
    if fault:
        raise error(offset, f"{_FAULTS[fault].format(*numbers)}. Fix the line, or pass --skip-bad.")

    sentences, notes = out.totals.tolist()
    skipped = int(np.count_nonzero(np.diff(out.bounds[: sentences + 1]) == 0))
    places, tokens = out.places[:sentences], out.bounds[sentences]
    piece_bounds = np.searchsorted(places, starts)
    try:
        types = _type_table(
            out.types.text(), {name: at - span[0] for name, at in wanted.items() if at >= 0}, layout.lempos
        )
        labels = from_lines(out.labels.text()).to_list() or ["_"]
        found = _documents(pieces, data, out.notes[:notes], places, starts) if documents else []
    except UnicodeDecodeError:
        try:
            data.tobytes().decode()
        except UnicodeDecodeError as bad:
            raise error(bad.start, "the text is not UTF-8. Name its encoding, as in --encoding latin-1.") from None
        raise
    columns = (column[:tokens] for column in (out.type_ids, out.label_ids, out.heads, out.spaces))
    type_ids, label_ids, heads, spaces = columns
    return Batch(
        types, labels, type_ids, label_ids, heads, spaces, out.bounds[: sentences + 1], piece_bounds, found, skipped
    )


def _scan(
    data: Bytes, size: int, layout: ColumnLayout, span: tuple[int, int], skip_bad: bool
) -> tuple[scanner.Scan, scanner.Fault]:
    room = size // 16 + 1024  # enough for real text, and small enough to stay in the processor's cache
    while True:
        out = scanner.Scan(
            types=Strings.with_room(room // 16, 2 * room),
            labels=Strings.with_room(room // 1024, room // 16),
            type_ids=np.empty(room, np.int32),
            label_ids=np.empty(room, np.int32),
            heads=np.empty(room, np.int32),
            spaces=np.empty(room, np.uint8),
            bounds=np.empty(room + 1, np.int64),
            places=np.empty(room, np.int64),
            notes=np.empty((room // 4, 2), np.int64),
            totals=np.zeros(2, np.int64),
        )
        fault = scanner.scan(data, size, layout, span, skip_bad, out, np.empty((4, LONGEST_SENTENCE), np.int64))
        if fault[0] != scanner.NO_ROOM:
            return out, fault
        room *= 3


def _type_table(text: Bytes, columns: dict[str, int], lempos: bool) -> pl.DataFrame:
    fields = from_lines(text).str.split_exact("\t", max(columns.values())).struct.unnest()
    form, lemma, tag, xpos, feats = (
        pl.col(f"field_{columns[name]}") if name in columns else pl.lit("_")
        for name in ("form", "lemma", "tag", "xpos", "feats")
    )
    lemma = lemma.str.replace(LEMPOS, "") if lempos else lemma
    given = ~lemma.is_in(["_", "", "<unknown>", "-PRON-", "@card@"])
    table = fields.with_columns(
        form=form,
        lemma=pl.when(given).then(lemma).otherwise(form),
        has_lemma=given,
        coarse=pl.when(tag == "_").then(xpos).otherwise(tag),
        tag=pl.when(xpos == "_").then(tag).otherwise(xpos),
        feats=feats,
    )
    pos, fine = (
        table[name].replace_strict(POS_OF_TAG, default=None, return_dtype=pl.UInt8) for name in ("coarse", "tag")
    )
    pos = pos.fill_null(fine)
    auxiliary = (pl.lit(pos) == VERB) & (pl.col("lemma") == "be")  # the Penn tags do not set "be" apart
    adjective = pl.col("tag") == "ADJD"  # spaCy calls German predicate adjectives adverbs
    return table.select(
        "form", "lemma", "has_lemma", "tag", "feats",
        has_pos=pos.is_not_null(),
        pos=pl.when(auxiliary).then(AUX).when(adjective).then(ADJ).otherwise(pos.fill_null(X)).cast(pl.UInt8),
    )  # fmt: skip


def _documents(pieces: Sequence[Piece], data: Bytes, notes: Ints, places: Ints, starts: Ints) -> list[Document]:
    text = data.data
    following = np.searchsorted(places, notes[:, 0]).tolist()
    lines = [str(text[start:stop], "utf-8") for start, stop in notes.tolist()]
    note_bounds, sentence_bounds = (
        np.searchsorted(notes[:, 0], starts).tolist(),
        np.searchsorted(places, starts).tolist(),
    )
    documents = []
    for at, piece in enumerate(pieces):
        first, stop = sentence_bounds[at : at + 2]
        own = [(following[note] - first, lines[note]) for note in range(*note_bounds[at : at + 2])]
        number = 0
        for stretch in [Stretch(0, {}, False), *stretches(own, piece.header, piece.layout.vertical, not piece.start)]:
            number += stretch.opens_document
            metadata = {"file": piece.path.name} | stretch.metadata
            documents.append(Document(min(first + stretch.first, stop), at, number, metadata, stretch.opens_document))
    return documents
