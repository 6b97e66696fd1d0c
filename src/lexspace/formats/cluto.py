"""CLUTO's sparse matrices, and the label files that lie beside a matrix."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from lexspace.arrays import Ints, offsets
from lexspace.errors import LexspaceError, at_line
from lexspace.formats.rows import check_count, check_header
from lexspace.inputs.decoding import decode
from lexspace.inputs.files import suffix
from lexspace.inputs.tables.reading import read_bytes

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LABEL_KINDS = ("rlabel", "rclass", "clabel")
MOST_COLUMNS = 100_000_000


def read_sparse(path: Path, rows: int, columns: int, cells: int) -> "csr_array":
    from scipy.sparse import csr_array

    check_header(path, rows, columns, MOST_COLUMNS)
    lines = decode(read_bytes(path), path).removesuffix("\n").split("\n")[1:]
    while len(lines) > rows and not lines[-1].strip():
        lines.pop()
    check_count(path, len(lines), rows)
    fields = pl.Series(lines).str.replace_all(r"\s\s+|[\t\r]", " ").str.strip_chars().replace("", None).str.split(" ")
    sizes = fields.list.len().fill_null(0).to_numpy()
    if len(odd := np.flatnonzero(sizes % 2)):
        raise at_line(path, odd[0] + 2, "a row is pairs of a column and a value, but this one has a number over.")
    bounds = offsets(sizes // 2)
    text = fields.drop_nulls().explode().drop_nulls()
    numbers = text.cast(pl.Float64, strict=False).to_numpy()
    indices, values = numbers[0::2], numbers[1::2]

    def refuse(wrong: Ints, field: int, cause: str) -> None:
        if len(wrong):
            line = int(np.searchsorted(bounds, wrong[0], "right")) + 1
            raise at_line(path, line, f"{text[2 * int(wrong[0]) + field][:40]!r} {cause}.")

    valid = (indices >= 1) & (indices <= columns) & (indices == np.floor(indices))
    refuse(np.flatnonzero(~valid), 0, f"is not a column from 1 to {columns:,}")
    refuse(np.flatnonzero(~(np.abs(values) <= np.finfo(np.float32).max)), 1, "is not a finite number")
    if len(values) != cells:
        raise LexspaceError(
            f"{path} holds {len(values):,} values, but its header announces {cells:,}. Is it truncated?"
        )
    return csr_array((values.copy(), indices.astype(np.int32) - 1, bounds), shape=(rows, columns))


def label_path(path: Path, kind: str) -> Path:
    """`x.mat.rlabel`, for `x.mat` and `x.mat.xz` alike."""
    matrix = path if path.suffix.lower() == suffix(path) else path.with_suffix("")
    return matrix.with_name(f"{matrix.name}.{kind}")


def find_labels(path: Path, kind: str) -> Path | None:
    """The file `x.mat.KIND` or `x.KIND`, compressed or not, if there is one."""
    usual = label_path(path, kind)
    stems = (usual, usual.with_suffix("").with_suffix(f".{kind}"))
    names = [f"{stem.name}{end}".lower() for stem in stems for end in ("", ".gz", ".bz2", ".xz", ".zst")]
    beside = {file.name.lower(): file for file in path.parent.glob("*") if kind in file.name.lower()}
    return next((beside[name] for name in names if name in beside), None)


def read_labels(path: Path, kind: str, count: int) -> list[str] | None:
    if not (file := find_labels(path, kind)):
        return None
    labels = [line.strip() for line in decode(read_bytes(file), str(file)).rstrip().split("\n")]
    if len(labels) != count:
        raise LexspaceError(f"{file} holds {len(labels):,} labels, but {path} needs {count:,}.")
    return labels


def distinct(labels: list[str]) -> list[str]:
    """Every row of a matrix counts, so a label that comes again is numbered."""
    seen: Counter[str] = Counter()
    keys = []
    for label in labels:
        seen[label] += 1
        keys.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return keys
