"""A batch of annotated tokens as CoNLL-U sentences."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexspace.arrays import Bools, Ints
from lexspace.inputs.documents.paragraphs import clean
from lexspace.parsing.columns import DocColumns

Strings = NDArray[Any]


def conllu(batch: DocColumns, names: Sequence[str], written: Sequence[str] = ()) -> list[str]:
    """The sentences of each text in the batch. Their ids are the text's name and a running number.

    `written` has the texts as they were before their apostrophes were straightened.
    """
    forms = _strings(batch, "ORTH")
    for doc, start, text in zip(batch.docs, batch.bounds, written, strict=False):
        if "’" in text or "‘" in text:
            for at, form in enumerate(forms[start : start + len(doc)]):
                if "'" in form:
                    forms[start + at] = clean(text[doc[at].idx : doc[at].idx + len(doc[at])])
    is_word = forms != ""  # white space is left out
    words = np.flatnonzero(is_word)
    if not len(words):
        return [""] * len(names)
    forms, labels = forms[words], _strings(batch, "DEP")[words]
    heads = _heads_among_words(batch.heads(), is_word)
    is_root, is_parsed = heads == np.arange(len(words)), labels != ""
    labels[is_root & (batch.heads()[words] != words)] = "ROOT"  # it hung on white space

    text_bounds = np.searchsorted(words, batch.bounds)
    opens = _sentence_openings(batch, words, heads, is_parsed, text_bounds)
    starts = np.flatnonzero(opens)
    before_sentence = starts[np.cumsum(opens) - 1] - 1
    ids = np.arange(len(words)) - before_sentence
    numerals = np.array(list(map(str, range(ids.max() + 1))), object)
    head_ids = np.where(is_parsed, numerals[np.where(is_root, 0, heads - before_sentence)], "")
    space_follows = _space_follows(batch, is_word)[words].astype(np.intp)

    annotations = [*(_strings(batch, name)[words] for name in ("LEMMA", "POS", "TAG", "MORPH")), head_ids, labels]
    last_two = np.array(["_\tSpaceAfter=No", "_\t_"], object)[space_follows]
    columns = [numerals[ids], forms, *(np.where(column == "", "_", column) for column in annotations), last_two]
    lines = list(map("\t".join, zip(*(column.tolist() for column in columns), strict=True)))
    spelt = (forms + np.array(["", " "], object)[space_follows]).tolist()

    def sentence(name: str, start: int, stop: int) -> str:
        text, rows = "".join(spelt[start:stop]).removesuffix(" "), "\n".join(lines[start:stop])
        return f"# sent_id = {name}\n# text = {text}\n{rows}\n\n"

    spans = list(pairwise([*starts.tolist(), len(words)]))
    sentence_bounds = np.searchsorted(starts, text_bounds).tolist()
    return [
        "".join(sentence(f"{name}-{number}", *span) for number, span in enumerate(spans[first:stop], 1))
        for name, (first, stop) in zip(names, pairwise(sentence_bounds), strict=True)
    ]


def _strings(batch: DocColumns, name: str) -> Strings:
    codes, code_of = np.unique(batch[name], return_inverse=True)
    strings = list(map(batch.vocab.strings.__getitem__, codes.tolist()))
    joined = "|".join(strings)
    if " " in joined or clean(joined) != joined:  # few batches have anything to clean
        strings = list(map(clean, strings))
    return np.array(strings, object)[code_of]


def _heads_among_words(heads: Ints, is_word: Bools) -> Ints:
    """Renumber heads without the white-space tokens, whose dependents pass to the nearest word above them."""
    for _ in range(len(heads).bit_length()):  # each round doubles the reach
        heads = np.where(is_word[heads], heads, heads[heads])
    heads = np.where(is_word[heads], heads, np.arange(len(heads)))
    return (np.cumsum(is_word) - 1)[heads[is_word]]


def _sentence_openings(batch: DocColumns, words: Ints, heads: Ints, is_parsed: Bools, text_bounds: Ints) -> Bools:
    """In a parse, a sentence opens wherever no arc passes. Otherwise it opens where the pipeline has marked it."""
    marks_so_far = np.cumsum(batch["SENT_START"] == 1)[words]
    may_open = is_parsed | (np.diff(marks_so_far, prepend=0) > 0)
    may_open[text_bounds[text_bounds < len(words)]] = True
    places = np.arange(len(heads))
    begun = np.bincount(np.minimum(heads, places), minlength=len(heads))
    ended = np.bincount(np.maximum(heads, places), minlength=len(heads))
    is_uncrossed = np.append(True, np.cumsum(begun - ended)[:-1] == 0)
    return may_open & is_uncrossed


def _space_follows(batch: DocColumns, is_word: Bools) -> Bools:
    follows = (batch["SPACY"] > 0) | np.append(~is_word[1:], True)
    follows[batch.bounds[1:] - 1] = True
    return follows
