"""Which column of a CoNLL or vertical file holds what."""

import re
from typing import NamedTuple

from lexspace.errors import LexspaceError

LONGEST_LINE = 1_000_000
LONGEST_SENTENCE = 10_000
MOST_COLUMNS = 64
LEMPOS = "-[a-z]$"

UNUSED = "_"
CONLLU = ["id", "form", "lemma", "pos", "xpos", "feats", "head", "deprel", UNUSED, "misc"]
_FIELDS = ("id", "form", "lemma", "pos", "xpos", "feats", "head", "deprel", "misc")
_SYNONYMS = {
    "word": "form",
    "token": "form",
    "lempos": "lemma",
    "tag": "pos",
    "upos": "pos",
    "index": "id",
    "label": "deprel",
    "-": UNUSED,
}


class ColumnLayout(NamedTuple):
    """Column numbers, from 0; -1 where there is no such column."""

    id: int
    form: int
    lemma: int
    pos: int
    xpos: int
    feats: int
    head: int
    deprel: int
    misc: int
    needed: int  # columns up to the last that is read, `misc` aside
    width: int
    vertical: bool
    unmarked: bool  # nothing but punctuation ends a sentence
    lempos: bool = False  # lemmas carry their part of speech, as Sketch Engine's `dog-n` does

    @classmethod
    def of(cls, names: list[str], vertical: bool = False, unmarked: bool = False) -> "ColumnLayout":
        if len(names) > MOST_COLUMNS:
            raise LexspaceError(f"a corpus file may have {MOST_COLUMNS} columns at most, not {len(names):,}.")
        places = {field: names.index(field) if field in names else -1 for field in _FIELDS}
        needed = max(place for field, place in places.items() if field != "misc") + 1
        width = needed if vertical else len(names)
        return cls._make([*places.values(), needed, width, vertical, unmarked and "id" not in names, False])


def named_columns(columns: str) -> list[str]:
    """The names in a `--columns` option, as `ColumnLayout.of` takes them."""
    names = [_SYNONYMS.get(name, name) for name in re.split(r"[,\s]+", columns.strip().lower())]
    used = [name for name in names if name != UNUSED]
    is_complete = "form" in used and "pos" in used and ("head" in used) == ("deprel" in used)
    if not is_complete or not set(used) <= set(_FIELDS) or len(set(used)) < len(used):
        raise LexspaceError(
            f"--columns {columns!r} must name word and pos, and may name lemma, id, xpos, feats, misc, and head "
            "with deprel, each once. Write _ for a column to pass over."
        )
    return names


def declared_columns(declaration: str, name: object) -> list[str]:
    """The names in CoNLL-U Plus's `global.columns`, as `ColumnLayout.of` takes them."""
    names = ["pos" if column == "upos" else column for column in declaration.lower().split()]
    if "form" not in names or not {"pos", "xpos"} & set(names):
        raise LexspaceError(f"{name}: global.columns must name FORM, and UPOS or XPOS.")
    if "pos" not in names:
        names[names.index("xpos")] = "pos"
    return [column if column in _FIELDS else UNUSED for column in names]
