"""The vectors of spaCy pipelines and sentence-transformers models."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Floats
from lexspace.errors import LexspaceError, first_line, import_extra
from lexspace.formats.numpy_files import read_npy
from lexspace.space.base import Space
from lexspace.space.encoded import EncodedSpace
from lexspace.space.imported import ImportedSpace

MOST_WORDS = 20_000
"""How much of an encoder's vocabulary is searched for neighbours."""


def read_spacy(model: str) -> Space:
    """Map a pipeline's table of vectors, without loading its components."""
    name, vocab = f"spacy:{model}", _vocab_folder(model)
    if not (vocab / "vectors").exists() or not (matrix := read_npy(vocab / "vectors")).size:
        raise LexspaceError(f"{name} has no word vectors. Use a pipeline that has, such as spacy:en_core_web_lg.")

    import srsly
    from spacy.strings import get_string_id
    from spacy.vocab import Vocab

    strings = json.loads((vocab / "strings.json").read_bytes())
    settings = vocab / "vectors.cfg"
    if settings.exists() and json.loads(settings.read_bytes()).get("mode") == "floret":  # hashed subwords, no keys
        words = [word for word in strings if word.isalpha() and word.islower()]
        return EncodedSpace(name, Vocab().from_disk(vocab).vectors.get_batch, matrix.shape[1], words)

    rows = srsly.read_msgpack(vocab / "key2row")
    keyed = pl.DataFrame({"id": list(rows), "row": list(rows.values())}, {"id": pl.UInt64, "row": pl.Int64})
    # spaCy leaves its built-in symbols, some of which are words ("agent", "mark"), out of strings.json.
    strings += list(import_module("spacy.symbols").IDS)
    spelt = pl.DataFrame({"id": np.fromiter(map(get_string_id, strings), np.uint64, len(strings)), "key": strings})
    keys = keyed.join(spelt.unique("id"), on="id", maintain_order="left").sort("row", maintain_order=True)
    return ImportedSpace(keys["key"], matrix, name=name, rows=keys["row"].to_numpy())


def _vocab_folder(model: str) -> Path:
    folders = [Path(model).expanduser()]
    if model.isidentifier() and (package := find_spec(model)):
        folders += map(Path, package.submodule_search_locations or ())
    for folder in folders:
        if found := [*folder.glob("vocab/strings.json"), *sorted(folder.glob("*/vocab/strings.json"))]:
            return found[0].parent
    raise LexspaceError(
        f"spacy:{model} is neither an installed pipeline nor a pipeline's folder. "
        f"To install one, run: python -m spacy download {model or 'en_core_web_lg'}"
    )


def read_encoder(model: str) -> Space:
    library = import_extra("sentence_transformers", "encoders")
    if not model:
        raise LexspaceError("hf: needs a model's name or folder, such as hf:sentence-transformers/all-MiniLM-L6-v2.")
    try:
        with _without_pickles():
            encoder = library.SentenceTransformer(model)
        dimensions = encoder.encode(["word"], show_progress_bar=False).shape[1]
    except (OSError, ValueError) as error:
        raise LexspaceError(f"cannot load hf:{model}: {first_line(error)}") from None
    tokenizer = encoder.tokenizer

    def encode(texts: list[str]) -> Floats:
        return encoder.encode(texts, batch_size=128, show_progress_bar=False)

    def can_read(texts: list[str]) -> list[bool]:
        tokens = tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"]
        return [bool(own) and tokenizer.unk_token_id not in own for own in tokens]

    return EncodedSpace(f"hf:{model}", encode, dimensions, _whole_words(tokenizer.get_vocab()), can_read)


@contextmanager
def _without_pickles() -> Iterator[None]:
    """Each module of a model falls back on `pytorch_model.bin` by itself, and no option stops them all."""
    from unittest.mock import patch

    class PickleRefused(BaseException):
        """Not an `Exception`, which the loaders would catch and try another way."""

    try:
        with patch("torch.load", side_effect=PickleRefused):
            yield
    except PickleRefused:
        raise LexspaceError(
            "its weights are a pickle (pytorch_model.bin), which can run code when it is opened. If you trust the "
            "model, save it again with SentenceTransformer(name).save(folder), which writes safetensors."
        ) from None


def _whole_words(vocabulary: dict[str, int]) -> list[str]:
    """The tokens that start a word, commonest first. WordPiece marks the others; BPE and SentencePiece mark these."""
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)
    starts = [token[1:] for token in tokens if token.startswith(("Ġ", "▁"))]
    pool = starts if 10 * len(starts) > len(tokens) else tokens
    return list(dict.fromkeys(token for token in pool if re.fullmatch(r"[^\W\d_]{2,}", token)))[:MOST_WORDS]
