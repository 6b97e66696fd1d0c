"""Keeps "du" in the stored text, where the corpus has the tokens "de" and "le"."""

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.corpus.batch import Contraction


def with_contractions(
    type_ids: Ints, types: Ints, forms: Bytes, contractions: list[Contraction]
) -> tuple[Ints, Ints, Bytes]:
    """Each such token gets a new type of the same word. The first has the whole form, and the others none."""
    type_ids = type_ids.copy()
    new_ids: dict[tuple[int, str], int] = {}
    for first, last, form in contractions:
        for token in range(first, last + 1):
            written = int(type_ids[token]), form if token == first else ""
            type_ids[token] = new_ids.setdefault(written, len(types) + len(new_ids))

    new_types = types[[type_id for type_id, _ in new_ids]]
    new_forms = [f"{form}\n".encode() for _, form in new_ids]
    sizes = np.array(list(map(len, new_forms)))
    new_types["stop"] = len(forms) + np.cumsum(sizes) - 1
    new_types["start"] = new_types["stop"] + 1 - sizes
    all_forms = np.concatenate([forms, np.frombuffer(b"".join(new_forms), np.uint8)])
    return type_ids, np.concatenate([types, new_types]), all_forms
