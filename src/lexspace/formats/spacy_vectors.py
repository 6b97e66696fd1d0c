"""The vectors of spaCy pipelines."""

import json
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats
from lexspace.errors import LexspaceError
from lexspace.formats.numpy_files import read_npy
from lexspace.space.base import Space
from lexspace.space.encoded import EncodedSpace
from lexspace.space.imported import ImportedSpace


class FloretSpace(EncodedSpace):
    """Hashed subwords, which give any text a vector."""

    def __init__(self, name: str, vectors: Any, strings: list[str]) -> None:
        self.name = name
        self._vectors, self._strings = vectors, strings

    @property
    def _dimensions(self) -> int:
        return self._vectors.shape[1]

    def _find_words(self) -> list[str]:
        return [word for word in self._strings if word.isalpha() and word.islower()]

    def _encode(self, texts: list[str]) -> Floats:
        return self._vectors.get_batch(texts) if texts else np.zeros((0, self._dimensions), np.float32)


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
    if settings.exists() and json.loads(settings.read_bytes()).get("mode") == "floret":
        return FloretSpace(name, Vocab().from_disk(vocab).vectors, strings)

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
