"""Which column of a CoNLL or vertical file holds what, told from its first lines or by the user."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from lexspace.corpus.tags import POS_OF_TAG
from lexspace.errors import LexspaceError, at_line
from lexspace.inputs.files import reading, suffix

LONGEST_LINE = 1_000_000
LONGEST_SENTENCE = 10_000
MOST_COLUMNS = 64
LEMPOS = "-[a-z]$"

_CONLL_SUFFIXES = {".conllu", ".conll", ".conllx", ".conllup"}
_VERTICAL_SUFFIXES = {".vrt", ".vert", ".vertical"}
_TABLE_SUFFIXES = {".csv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx"}
_CONLLU = ["id", "form", "lemma", "pos", "xpos", "feats", "head", "deprel", "_", "misc"]
_SYNONYMS = {
    "word": "form",
    "token": "form",
    "lempos": "lemma",
    "tag": "pos",
    "upos": "pos",
    "index": "id",
    "label": "deprel",
    "-": "_",
}
_TOKEN_ID = re.compile(r"\d+([-.]\d+)?")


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


_FIELDS = ColumnLayout._fields[:9]


def find_layout(path: Path, columns: str | None = None, encoding: str | None = None) -> ColumnLayout | None:
    """The layout of a tagged or parsed file, or None for raw text."""
    if suffix(path) in _TABLE_SUFFIXES:
        return None
    with reading(path) as file:
        sample = file.read(1 << 15)
        if b"\n" in sample and b"\t" not in sample and sample.lstrip(b"\xef\xbb\xbf")[:1] == b"#":
            sample += file.read(2 * LONGEST_LINE)  # a long run of comments
    if sample[:2] in (b"\xff\xfe", b"\xfe\xff") and not encoding:
        if suffix(path) in _CONLL_SUFFIXES | _VERTICAL_SUFFIXES:
            raise at_line(path, 1, "the file is in UTF-16, not UTF-8. Pass --encoding utf-16.")
        encoding = "utf-16"
    if b"\r" in sample.rstrip() and b"\t" in sample and b"\n" not in sample:
        raise at_line(path, 1, "the lines end in a carriage return alone. Save the file with LF or CRLF line ends.")
    lines = sample.decode(encoding or "utf-8", "replace").replace("\ufeff", "").split("\n")
    lines = [line.rstrip("\r ") for line in (lines[:-1] if len(sample) >= 1 << 15 and len(lines) > 1 else lines)]
    markup = [line for line in lines if re.fullmatch(r"<[^\t]*>", line)]
    numbered = [
        (number, line.split("\t"))
        for number, line in enumerate(lines, 1)
        if line.strip() and not re.fullmatch(r"<[^\t]*>|#([^\t].*)?", line)
    ][:300]
    rows = [row for _, row in numbered]
    expected = suffix(path) in _CONLL_SUFFIXES | _VERTICAL_SUFFIXES
    if not rows:
        return _layout(_CONLLU, bool(markup), False) if expected else None

    widths = Counter(map(len, rows))
    width = max(widths, key=lambda size: (widths[size], size))
    conll = not markup and width > 1 and _mostly([row[0] for row in rows], _TOKEN_ID.fullmatch)
    unmarked = not conll and all(lines[:-1]) and not any(re.match(r"</?s\b", line, re.I) for line in markup)

    def laid_out(names: list[str]) -> ColumnLayout:
        layout = _layout(names, not conll, unmarked)
        lemmas = [row[layout.lemma] for row in rows if 0 <= layout.lemma < len(row)]
        return layout._replace(lempos=_mostly(lemmas, re.compile(f".+{LEMPOS}").fullmatch))

    if columns and width > 1:
        return laid_out(_named(columns))
    if conll and (suffix(path) == ".conllu" or 10 in widths):
        return _layout(_CONLLU + ["_"] * (width - 10) * (suffix(path) != ".conllu"), False, False)
    usual = [row for row in rows if len(row) == width]
    names = _conll_columns(usual) if conll else _vertical_columns(usual)
    if names and (expected or markup or _mostly([row[names.index("pos")] for row in usual], POS_OF_TAG.__contains__)):
        return laid_out(names)
    spaced = _mostly([row[0] for row in rows], re.compile(r"\d+( +\S+){5} +\d+( +\S+){3}").fullmatch)
    if not (expected or spaced or (markup and width > 1)):
        return None
    if width == 1:
        cause = "the columns are not separated by tabs." if spaced else "there are no tab-separated columns here."
        raise at_line(path, numbered[0][0], f"{cause} A parsed corpus needs tabs; raw text belongs in a .txt file.")
    raise at_line(path, numbered[0][0], "the columns are not clear. Name them, as in --columns word,pos,lemma.")


def _mostly(values: list[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(value)) for value in values) > len(values)


def _conll_columns(rows: list[list[str]]) -> list[str] | None:
    width = len(rows[0])
    if width >= 12 and _mostly([row[8] for row in rows], str.isdigit):  # CoNLL 2009
        return ["id", "form", "lemma", "_", "pos", "_", "feats", "_", "head", "_", "deprel"] + ["_"] * (width - 11)
    if width >= 8:
        return _CONLLU[: min(width, 9)] + ["_"] * (width - 9)
    if width == 7:  # CoreNLP
        return ["id", "form", "lemma", "pos", "_", "head", "deprel"]
    return _vertical_columns(rows, taken=("id", "form")) if width > 2 else None


def _vertical_columns(rows: list[list[str]], taken: tuple[str, ...] = ("form",)) -> list[str] | None:
    """After the word come, in any order, a tag, perhaps a lemma, and perhaps a position, a head and a label."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    forms = columns[len(taken) - 1]
    names = list(taken) + ["_"] * (len(columns) - len(taken))
    for at in range(len(taken), len(columns)):
        values = columns[at]
        if sum(map(str.isdigit, values)) >= 0.9 * len(values):
            counting = sum(b in ("1", str(int(a) + 1)) for a, b in pairwise(values) if a.isdecimal())
            name = "id" if values[0] == "1" and counting >= 0.9 * (len(values) - 1) and "id" not in names else "head"
        elif _mostly(values, POS_OF_TAG.__contains__) and "head" not in names:
            name = "xpos" if "pos" in names else "pos"
        elif 2 * sum(a[:1].lower() == b[:1].lower() for a, b in zip(forms, values, strict=True)) > len(values):
            name = "lemma"
        else:
            name = "deprel" if names[at - 1] == "head" else "_"
        names[at] = "_" if name in names else name
    return names if "pos" in names and ("head" in names) == ("deprel" in names) else None


def _named(columns: str) -> list[str]:
    names = [_SYNONYMS.get(name, name) for name in re.split(r"[,\s]+", columns.strip().lower())]
    used = [name for name in names if name != "_"]
    complete = {"form", "pos"} <= set(used) and ("head" in used) == ("deprel" in used)
    if not complete or not set(used) <= set(_FIELDS) or len(set(used)) < len(used):
        raise LexspaceError(
            f"--columns {columns!r} must name word and pos, and may name lemma, id, xpos, feats, misc, and head "
            "with deprel, each once. Write _ for a column to pass over."
        )
    return names


def _layout(names: list[str], vertical: bool, unmarked: bool) -> ColumnLayout:
    if len(names) > MOST_COLUMNS:
        raise LexspaceError(f"a corpus file may have {MOST_COLUMNS} columns at most, not {len(names):,}.")
    at = [names.index(name) if name in names else -1 for name in _FIELDS]
    needed = max(at[:-1]) + 1
    return ColumnLayout._make(
        [*at, needed, needed if vertical else len(names), vertical, unmarked and at[0] < 0, False]
    )
