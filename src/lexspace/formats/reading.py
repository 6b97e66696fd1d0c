"""A file of vectors or counts to a `Space`. Its content tells the format."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from lexspace.arrays import Floats
from lexspace.errors import LexspaceError
from lexspace.formats import cluto, numpy_files, sniffing, tabular
from lexspace.formats.binary import read_binary
from lexspace.formats.rows import check_header, scanning
from lexspace.inputs.files import compression, reading, suffix
from lexspace.inputs.stamps import Stamp, unchanged
from lexspace.inputs.tables.frames import index_first
from lexspace.inputs.tables.reading import PARQUET_SIGNATURE, read_table
from lexspace.inputs.tables.table import Table
from lexspace.notes import collecting
from lexspace.space.base import Space
from lexspace.space.imported import ImportedSpace
from lexspace.space.layered import LayeredSpace, from_array
from lexspace.space.matrices import LazyRows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_HEAD = 1 << 22
_NPZ = re.compile(rb"PK\x03\x04.{26}[^\0]{1,1000}?\.npy", re.DOTALL)
_FASTTEXT = b"\xba\x16\x4f\x2f"
_PICKLE = re.compile(rb"\x80[\x02-\x05]")


def read_space(path: Path) -> Space:
    stamp = Stamp.of(path)
    with unchanged([stamp]), collecting() as notes:
        space = _read(path)
    space.notes = notes
    labels = (cluto.find_labels(path, kind) for kind in cluto.LABEL_KINDS)
    space.files = [path.absolute(), *(file.absolute() for file in labels if file)]
    if isinstance(space, ImportedSpace):
        space.watch(stamp)
    return space


def _read(path: Path) -> Space:
    with reading(path) as file:
        head = file.read(_HEAD)
    name = str(path)
    if head.startswith(b"\x93NUMPY"):
        return _from_npy(path)
    if _NPZ.match(head):
        return from_array(*numpy_files.read_npz(path), name)
    if head.startswith(PARQUET_SIGNATURE) and not compression(path):
        return _from_parquet(path)
    if head.startswith(_FASTTEXT):
        raise LexspaceError(f"{path} is a fastText model. Use the .vec file that comes with it.")
    if _PICKLE.match(head):
        fix = "Save the vectors with gensim's save_word2vec_format, or as .npz."
        raise LexspaceError(f"{path} is a pickle, which can run code when it is opened. {fix}")
    return _from_lines(path, head)


def _from_npy(path: Path) -> Space:
    array = numpy_files.read_npy(path)
    if array.ndim != 3 or compression(path):
        return from_array(None, array, str(path))
    # Each layer is mapped anew, since one map would keep in memory all that had been read through it.
    return LayeredSpace(None, [partial(_layer_of, path, layer) for layer in range(len(array))], str(path))


def _layer_of(path: Path, layer: int) -> Floats:
    return numpy_files.read_npy(path)[layer]


def _from_lines(path: Path, head: bytes) -> Space:
    is_whole_file = len(head) < _HEAD
    lines = sniffing.first_lines(head, is_whole_file)
    if sniffing.is_corpus(lines):
        raise LexspaceError(f"{path} is a corpus. Make a space from it first: lexspace build {path} -o NAME.space")
    if sniffing.is_index_value(lines):
        fix = "Save them as triples of word, context and count, or as a CLUTO matrix."
        raise LexspaceError(f"{path} holds sparse vectors in the form index:value, which is not read. {fix}")
    header = sniffing.header_numbers(lines)
    if len(header) == 3:
        if _is_sparse_matrix(path, lines):
            return _with_labels(path, cluto.read_sparse(path, *header))
        header = []  # three numbers that are data
    if header:
        check_header(path, *header)

    layout = sniffing.text_layout(lines, header)
    if layout is None and not header and not is_whole_file:
        layout = sniffing.table_layout(lines)
    if layout:
        from lexspace.formats.text import read_text

        keys, rows = read_text(path, layout)
        return _with_labels(path, rows) if keys is None else ImportedSpace(keys, rows, name=str(path))
    if header:
        return ImportedSpace(*read_binary(path, *header), name=str(path))
    if sniffing.is_prose(lines):
        raise tabular.not_vectors(path)
    return _from_table(read_table(path))


def _is_sparse_matrix(path: Path, lines: list[bytes]) -> bool:
    """Under its header of three numbers, CLUTO has pairs of numbers, and so never three in a line."""
    return suffix(path) == ".mat" or (len(lines) > 1 and len(lines[1].split()) != 3)


def _with_labels(path: Path, matrix: "csr_array | LazyRows") -> Space:
    rows, columns = matrix.shape
    labels = cluto.read_labels(path, "rlabel", rows)
    return ImportedSpace(
        labels and cluto.distinct(labels),
        matrix,
        name=str(path),
        classes=cluto.read_labels(path, "rclass", rows),
        columns=cluto.read_labels(path, "clabel", columns),
    )


def _from_parquet(path: Path) -> Space:
    with scanning(path) as source:  # by its path, a file that is replaced would give the rows of another
        scan = pl.scan_parquet(source.whole())
    first = tabular.collect(scan.head(1000), path)
    sample = read_table(first, name=str(path))
    if first.width <= 4 and not any(dtype.is_nested() for dtype in first.dtypes):
        return _from_table(read_table(path))
    columns = zip(index_first(first.columns), sample.cells.columns, strict=True)
    scan = scan.select(column.alias(name) for column, name in columns)
    return ImportedSpace(*tabular.scan_vectors(scan, sample), name=str(path))


def _from_table(table: Table) -> Space:
    if (triples := tabular.as_triples(table)) is None:
        return ImportedSpace(*tabular.read_vectors(table), name=table.name)
    from lexspace.formats.triples import from_triples

    return from_triples(triples, table.name)
