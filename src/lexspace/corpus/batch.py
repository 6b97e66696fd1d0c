"""The columnar batch of tokens that every corpus format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Bytes, Ints, offsets
from lexspace.corpus.conditions import Condition, meeting


class DocumentSpan(NamedTuple):
    """A stretch of sentences with the same metadata."""

    first: int  # sentence
    piece: int
    number: int  # documents opened so far in its piece; 0 continues the last of the piece before
    metadata: dict[str, str]
    opens: bool  # if not, only the metadata changes here


@dataclass(frozen=True)
class Batch:
    """One entry a token, in arrays. Strings are held once for each distinct token, in `types`."""

    types: pl.DataFrame
    """form, lemma, tag, feats, pos (as the graph takes it), given_pos (a name), has_lemma, has_pos, and the wording."""
    labels: list[str]
    type_ids: Ints
    label_ids: Ints
    heads: Ints  # a token's number, scanner.ROOT or scanner.UNPARSED
    spaces: Bytes
    bounds: Ints  # each sentence's first token, then the number of tokens. A skipped sentence has none
    piece_bounds: Ints  # each piece's first sentence, then the number of sentences
    documents: list[DocumentSpan]

    @property
    def skipped(self) -> int:
        return int(np.count_nonzero(np.diff(self.bounds) == 0))

    def chosen(self, conditions: Sequence[Condition]) -> "Batch":
        """The sentences that were not skipped and whose metadata meets the conditions, with no trace of the others."""
        lengths = np.diff(self.bounds)
        keep = lengths > 0
        if conditions:
            keep &= self._meeting(conditions)
        sentence_numbers = offsets(keep)
        documents = _documents_in_use(self.documents, sentence_numbers)
        if keep.all():
            return replace(self, documents=documents)

        tokens = np.repeat(keep, lengths)
        heads = self.heads[tokens]
        token_numbers = offsets(tokens)
        types, type_ids = _renumbered(self.type_ids[tokens])
        labels, label_ids = _renumbered(self.label_ids[tokens])
        return Batch(
            types=self.types[types],
            labels=[self.labels[label] for label in labels] or ["_"],
            type_ids=type_ids,
            label_ids=label_ids,
            heads=np.where(heads < 0, heads, token_numbers[np.maximum(heads, 0)]).astype(np.int32),
            spaces=self.spaces[tokens],
            bounds=offsets(lengths[keep]),
            piece_bounds=sentence_numbers[self.piece_bounds],
            documents=documents,
        )

    def _meeting(self, conditions: Sequence[Condition]) -> Bools:
        sizes = np.diff([*(document.first for document in self.documents), len(self.bounds) - 1])
        columns = {
            key: pl.Series([document.metadata.get(key) for document in self.documents], dtype=pl.String)
            for key, _, _ in conditions
        }
        return np.repeat(meeting(conditions, columns), sizes)


def _renumbered(ids: Ints) -> tuple[Ints, Ints]:
    """The ids that occur, in order of first sight, and each one's place among them."""
    used = pl.Series(ids).unique(maintain_order=True).to_numpy()
    numbers = np.zeros(used.max(initial=0) + 1, np.int32)
    numbers[used] = np.arange(len(used))
    return used, numbers[ids]


def _documents_in_use(documents: list[DocumentSpan], sentence_numbers: Ints) -> list[DocumentSpan]:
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
