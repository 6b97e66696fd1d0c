"""Write a space in the formats that other tools read."""

import io
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Matrix, used_columns
from lexspace.errors import LexspaceError, examples
from lexspace.formats.cluto import LABEL_KINDS, find_labels, label_path
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike, suffix
from lexspace.inputs.word_lists import WordList, read_word_list
from lexspace.notes import warn, with_notes
from lexspace.outputs.files import check_output_file, writing
from lexspace.outputs.tables import write_rows
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.matrices import densified
from lexspace.space.recipe import Recipe, choose_recipe

FORMATS = {
    ".txt": "text",
    ".vec": "text",
    ".bin": "binary",
    ".npz": "npz",
    ".mat": "cluto",
    ".tsv": "triples",
    ".triples": "triples",
}
_BLOCK_CELLS = 1 << 21


@dataclass(frozen=True, eq=False)
class Export(Result):
    """What was written. `contexts` counts dimensions, or the distinct contexts of triples."""

    path: str
    format: str
    words: int
    contexts: int
    files: list[str]
    missing: list[str] = field(default_factory=list)
    approximate: dict[str, str] = field(default_factory=dict)


@with_notes
def export(
    space: Space | PathLike,
    path: PathLike,
    *,
    format: str | None = None,
    words: Any = None,
    recipe: str | Recipe | None = None,
    contexts: str | None = None,
    weight: str | None = None,
) -> Export:
    """Write a space's vectors or counts for other tools.

    Parameters
    ----------
    space
        A `Space`, or anything that `load` takes.
    path
        Its extension chooses the format, and a further `.gz`, `.bz2`, `.xz` or `.zst` compresses.
    format
        `text`, `binary`, `npz`, `cluto` or `triples`, whatever the extension.
    words
        A word list, as `cluster` takes it. All words by default.
    recipe, contexts, weight
        How counts become vectors, as in `Space.most_similar`.

    Returns
    -------
    Export

    Examples
    --------
    >>> written = lexspace.export("starter", "pets.txt", words=["cat", "dog"])
    >>> written.format, written.words
    ('text', 2)
    """
    path = Path(path)
    format = _choose_format(path, format)
    chosen = choose_recipe(recipe, contexts, weight)
    opened = load(space)
    opened.repeat_notes()
    listed = None if words is None else read_word_list(words)
    inputs = [space, words, *opened.files]
    check_output_file(path, inputs)
    if format == "triples":
        return _export_triples(opened, path, listed, chosen)

    rows = _rows_to_write(opened, listed, chosen, dense=format != "cluto")
    if not rows.keys:
        raise LexspaceError(f"none of the words has a vector in {opened.name}: {examples(rows.missing)}.")
    if format == "cluto":
        columns, files = _export_cluto(opened, path, rows, inputs)
        return Export(str(path), format, len(rows.keys), columns, files, rows.missing, rows.approximate)

    keys, matrix = rows.keys, densified(rows.matrix, opened.name)
    if format != "npz":
        keys, matrix = _without_spaces(keys, matrix)
    write = {"npz": _write_npz, "text": _write_text, "binary": _write_binary}[format]
    with writing(path) as file:
        write(file, keys, matrix)
    return Export(str(path), format, len(keys), matrix.shape[1], [str(path)], rows.missing, rows.approximate)


@dataclass(frozen=True, eq=False)
class _NamedRows:
    keys: list[str]
    matrix: Matrix
    classes: list[str] | None
    missing: list[str] = field(default_factory=list)
    approximate: dict[str, str] = field(default_factory=dict)


def _rows_to_write(space: Space, listed: WordList | None, recipe: Recipe, dense: bool) -> _NamedRows:
    if listed is None:
        keys, matrix = space.all_vectors(recipe, dense=dense)
        own_list = space.word_list()
        return _NamedRows(keys, matrix, own_list.classes if own_list else None)
    found = space.vectors(listed.words, recipe, dense=dense)
    matrix = found.matrix if dense or found.named is None else found.named
    classes = None
    if listed.classes:
        class_of = dict(zip(listed.words, listed.classes, strict=True))
        classes = [class_of[name] for name in found.names]
    return _NamedRows(found.names, matrix, classes, found.missing, found.approximate)


def _choose_format(path: Path, format: str | None) -> str:
    if format is None and suffix(path) not in FORMATS:
        raise LexspaceError(f"cannot tell the format of {path}. End its name in one of: {', '.join(FORMATS)}.")
    if format is not None and format not in FORMATS.values():
        raise LexspaceError(
            f"there is no format {format!r}. Choose from: {', '.join(dict.fromkeys(FORMATS.values()))}."
        )
    return format or FORMATS[suffix(path)]


def _without_spaces(keys: list[str], matrix: Floats) -> tuple[list[str], Floats]:
    joined = pl.Series(keys).str.replace_all(r"[ \t\r\n\v\f]|^$", "_")
    if (first := joined.is_first_distinct()).all():
        return joined.to_list(), matrix
    warn(f"Left out keys that equal an earlier one once `_` stands for a space: {examples(joined.filter(~first))}.")
    return joined.filter(first).to_list(), matrix[first.to_numpy()]


def _blocks(matrix: Floats) -> Iterator[tuple[slice, Floats]]:
    step = 1 + _BLOCK_CELLS // matrix.shape[1]
    for start in range(0, len(matrix), step):
        yield slice(start, start + step), matrix[start : start + step].astype("<f4", copy=False)


def _write_text(file: IO[bytes], keys: list[str] | None, matrix: Floats) -> None:
    """word2vec's text format or, without keys, CLUTO's dense one. Each number reads back as the same float."""
    file.write(b"%d %d\n" % matrix.shape)
    for rows, block in _blocks(matrix):
        cells = pl.from_numpy(block, orient="row")
        if keys:
            cells.insert_column(0, pl.Series("key", keys[rows]))
        file.write(cells.write_csv(separator=" ", include_header=False, quote_style="never").encode())


def _write_binary(file: IO[bytes], keys: list[str], matrix: Floats) -> None:
    file.write(b"%d %d\n" % matrix.shape)
    for rows, block in _blocks(matrix):
        file.write(
            b"".join(b"%b %b\n" % (key.encode(), row.tobytes()) for key, row in zip(keys[rows], block, strict=True))
        )


def _write_npz(file: IO[bytes], keys: list[str], matrix: Floats) -> None:
    packed = io.BytesIO()  # a zip file is written with seeks, which a compressor cannot do
    np.savez(packed, words=np.array(keys, dtype=str), vectors=matrix)
    file.write(packed.getbuffer())


def _export_cluto(space: Space, path: Path, rows: _NamedRows, inputs: list[Any]) -> tuple[int, list[str]]:
    """Write the matrix and its label files. Return the number of columns, and the files."""
    matrix = rows.matrix
    labels = {"rlabel": rows.keys}
    if rows.classes:
        labels["rclass"] = rows.classes
    if not isinstance(matrix, np.ndarray):
        if not matrix.nnz:
            raise LexspaceError(f"no word of {space.name} has any of these contexts.")
        matrix, used = used_columns(matrix)
        labels["clabel"] = space.context_names(used)
    for kind in LABEL_KINDS:
        check_output_file(label_path(path, kind), inputs)
        # Labels are replaced along with their matrix. Any others are not ours, and would be read with the new one.
        is_replaced = kind in labels and path.exists()
        if (stale := find_labels(path, kind)) and not (is_replaced and stale == label_path(path, kind)):
            raise LexspaceError(f"{stale} is in the way of the labels of {path}. Remove it, or choose another name.")
    with ExitStack() as files:
        file = files.enter_context(writing(path))
        if isinstance(matrix, np.ndarray):
            _write_text(file, None, matrix)
        else:
            _write_sparse(file, matrix)
        for kind, names in labels.items():
            lines = "".join(" ".join(name.splitlines()) + "\n" for name in names)
            files.enter_context(writing(label_path(path, kind))).write(lines.encode())
    return matrix.shape[1], [str(path), *(str(label_path(path, kind)) for kind in labels)]


def _write_sparse(file: IO[bytes], matrix: Any) -> None:
    file.write(b"%d %d %d\n" % (*matrix.shape, matrix.nnz))
    step = 1 + _BLOCK_CELLS * matrix.shape[0] // matrix.nnz
    for start in range(0, matrix.shape[0], step):
        block = matrix[start : start + step].sorted_indices()
        pairs = pl.Series(block.indices + 1).cast(pl.String) + " " + pl.Series(block.data).cast(pl.String)
        lines = (pairs[begin:end].str.join(" ").item() for begin, end in pairwise(block.indptr.tolist()))
        file.write("".join(line + "\n" for line in lines).encode())


def _export_triples(space: Space, path: Path, listed: WordList | None, recipe: Recipe) -> Export:
    if not space.has_counts:
        raise LexspaceError(f"triples hold counts, and {space.name} has none. Write .txt, .bin, .npz or .mat.")
    names = listed.words if listed else []
    matches = space.lookup(names)
    missing = [name for name, match in zip(names, matches, strict=True) if match is None]
    found = [match.name for match in matches if match]
    if listed and not found:
        raise LexspaceError(f"none of the words is in {space.name}: {examples(missing)}.")
    words = contexts = pl.Series(dtype=pl.String)
    with writing(path) as file:
        file.write(b"word\tcontext\tcount\n")
        for frame in space.counted("triples").triples(recipe, found or None):
            triples = frame.select(pl.col("word", "context").cast(pl.String), "count")
            write_rows(triples, file, "\t")
            words = pl.concat([words, triples["word"].unique()]).unique()
            contexts = pl.concat([contexts, triples["context"].unique()]).unique()
    approximate = {match.name: match.key for match in matches if match and match.approximate}
    return Export(str(path), "triples", len(words), len(contexts), [str(path)], missing, approximate)
