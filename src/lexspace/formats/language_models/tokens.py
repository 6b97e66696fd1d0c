"""A model's tokens: those of a name within its prompt, and those that are words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexspace.arrays import Bools, Ints
from lexspace.formats.language_models.templates import Prompt

MOST_WORDS = 20_000
"""How much of a model's vocabulary is searched for neighbours."""


@dataclass(frozen=True, eq=False)
class Tokens:
    ids: list[list[int]]
    in_name: list[list[bool]]
    lengths: Ints
    is_readable: Bools
    """Names in letters that the model lacks would all get one and the same vector."""
    is_cut: Bools

    @staticmethod
    def unknown(size: int) -> "Tokens":
        return Tokens([], [], np.ones(size, int), np.ones(size, bool), np.zeros(size, bool))


def tokenise(tokenizer: Any, prompts: Sequence[Prompt], most_tokens: int) -> Tokens:
    texts = [prompt.text for prompt in prompts]
    # A user's "[SEP]" or "<s>" is text, and no signal to the model.
    batch = tokenizer(texts, truncation=True, max_length=most_tokens, split_special_tokens=True)
    in_name, is_readable = [], []
    for prompt, encoding in zip(prompts, batch.encodings, strict=True):
        own = [start < prompt.stop and stop > prompt.start for start, stop in encoding.offsets]
        name_ids = [token for token, is_own in zip(encoding.ids, own, strict=True) if is_own]
        in_name.append(own)
        is_readable.append(prompt.stop > prompt.start and bool(name_ids) and tokenizer.unk_token_id not in name_ids)
    return Tokens(
        ids=batch["input_ids"],
        in_name=in_name,
        lengths=np.array([len(own) for own in in_name]),
        is_readable=np.array(is_readable),
        is_cut=np.array([bool(encoding.overflowing) for encoding in batch.encodings]),
    )


def whole_words(tokenizer: Any) -> list[str]:
    """The tokens that start a word, commonest first. WordPiece marks the others; BPE and SentencePiece mark these."""
    vocabulary = tokenizer.get_vocab()
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    starts = [token for token in tokens if token.startswith(("Ġ", "▁"))]
    if 10 * len(starts) > len(tokens):
        tokens = [tokenizer.decode([vocabulary[token]]).strip() for token in starts]
    return list(dict.fromkeys(filter(_is_word, tokens)))[:MOST_WORDS]


def _is_word(text: str) -> bool:
    """Letters and the marks that go with them, such as the vowels of Hindi and Thai.

    >>> [_is_word(text) for text in ("भारत", "été", "ा", "##ing", "caf\ufffd", "a")]
    [True, True, False, False, False, False]
    """
    classes = [unicodedata.category(letter)[0] for letter in text]
    return len(text) > 1 and classes[0] == "L" and set(classes) <= {"L", "M"}
