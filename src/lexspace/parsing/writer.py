"""A batch of annotated tokens as CoNLL-U sentences."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexspace.arrays import Bools, Ints
from lexspace.inputs.documents.paragraphs import clean
from lexspace.parsing.columns import DocColumns

_FIELDS = ("ORTH", "LEMMA", "POS", "TAG", "MORPH", "DEP")


def conllu(batch: DocColumns, names: Sequence[str]) -> list[str]:
    """The sentences of each text in the batch. Their ids are the text's name and a running number."""
    form, lemma, upos, xpos, feats, label = (_strings(batch, name) for name in _FIELDS)
    is_word = form != ""
    words = np.flatnonzero(is_word)
    if not len(words):
        return [""] * len(names)
    places = np.arange(len(words))
    heads = _heads_among_words(batch.heads(), is_word)
    form, lemma, upos, xpos, feats, label = (column[words] for column in (form, lemma, upos, xpos, feats, label))
    parsed = label != ""
    label[(heads == places) & (batch.heads()[words] != words)] = "ROOT"  # it hung on white space

    bounds = np.searchsorted(words, batch.bounds)
    opens = parsed | (np.diff(np.cumsum(batch["SENT_START"] == 1)[words], prepend=0) > 0)
    opens[bounds[bounds < len(words)]] = True
    opens &= _uncrossed(heads)
    starts = np.flatnonzero(opens)
    origin = starts[np.cumsum(opens) - 1] - 1

    spaced = (batch["SPACY"] > 0) | np.append(~is_word[1:], True)
    spaced[batch.bounds[1:] - 1] = True
    spaced = spaced[words].astype(np.intp)

    numbers = np.array([*map(str, range((places - origin).max() + 1)), "_"], object)
    head = numbers[np.where(parsed, np.where(heads == places, 0, heads - origin), -1)]
    misc = np.array(["_\tSpaceAfter=No", "_\t_"], object)[spaced]
    annotations = (np.where(column == "", "_", column) for column in (lemma, upos, xpos, feats, head, label))
    columns = (numbers[places - origin], form, *annotations, misc)
    lines = list(map("\t".join, zip(*(column.tolist() for column in columns), strict=True)))
    pieces = np.column_stack([form, np.array(["", " "], object)[spaced]]).ravel().tolist()

    def sentence(name: str, start: int, stop: int) -> str:
        text, rows = "".join(pieces[2 * start : 2 * stop - 1]), "\n".join(lines[start:stop])
        return f"# sent_id = {name}\n# text = {text}\n{rows}\n\n"

    spans = list(pairwise([*starts.tolist(), len(words)]))
    return [
        "".join(sentence(f"{name}-{number}", *span) for number, span in enumerate(spans[first:last], 1))
        for name, (first, last) in zip(names, pairwise(np.searchsorted(starts, bounds).tolist()), strict=True)
    ]


def _strings(batch: DocColumns, name: str) -> NDArray[Any]:
    codes, code_of = np.unique(batch[name], return_inverse=True)
    strings = batch.vocab.strings
    return np.array([clean(strings[code]) for code in codes.tolist()], object)[code_of]


def _heads_among_words(heads: Ints, is_word: Bools) -> Ints:
    """Renumber heads without the white-space tokens, whose dependents pass to the nearest word above them."""
    for _ in range(len(heads).bit_length()):  # each round doubles the reach
        heads = np.where(is_word[heads], heads, heads[heads])
    heads = np.where(is_word[heads], heads, np.arange(len(heads)))
    return (np.cumsum(is_word) - 1)[heads[is_word]]


def _uncrossed(heads: Ints) -> Bools:
    """The words before which a sentence can end, because no arc passes over that point."""
    places = np.arange(len(heads))
    begun = np.bincount(np.minimum(heads, places), minlength=len(heads))
    ended = np.bincount(np.maximum(heads, places), minlength=len(heads))
    return np.append(True, np.cumsum(begun - ended)[:-1] == 0)
