"""`.npy` and `.npz`, mapped rather than read, and never unpickled."""

import io
import math
import struct
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from lexspace.arrays import Bytes
from lexspace.errors import LexspaceError, examples
from lexspace.formats.rows import scanning

_KEY_NAMES = ("words", "keys", "names", "vocab", "entities", "labels")
_MATRIX_NAMES = ("vectors", "embeddings", "matrix")
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, RuntimeError, UnicodeError, OverflowError)


def read_npy(path: Path) -> np.ndarray:
    with scanning(path) as source:
        return _array(source.mapped(), path)


def read_npz(path: Path) -> tuple[Any, np.ndarray]:
    """The names, if any, and the matrix: an array of each, or one vector under each name."""
    arrays = _members(path)
    matrices = {name: array for name, array in arrays.items() if array.ndim in (2, 3)}
    if not matrices and len({array.shape for array in arrays.values()}) == 1:
        vectors = list(arrays.values())
        if all(vector.ndim == 1 and vector.dtype.kind == "f" for vector in vectors):
            return list(arrays), np.stack(vectors)
    if (matrix := _choose(matrices, _MATRIX_NAMES)) is None:
        raise LexspaceError(f"{path} holds {examples(arrays)}. It needs one matrix, 'vectors', and its names, 'words'.")
    lists = {
        name: array
        for name, array in arrays.items()
        if array.ndim == 1 and (array.dtype.kind in "US" or (array.dtype.kind in "iu" and name in _KEY_NAMES[:-1]))
    }
    if (names := _choose(lists, _KEY_NAMES)) is None:
        if lists:
            raise LexspaceError(f"{path} holds several lists of names: {examples(lists)}. Call the right one 'words'.")
        return None, matrix
    if names.dtype.kind == "S":
        return [name.decode(errors="replace") for name in names.tolist()], matrix
    letters = names.astype(names.dtype.newbyteorder("=")).view(np.uint32) if names.dtype.kind == "U" else np.zeros(0)
    if ((letters > 0x10FFFF) | ((letters >= 0xD800) & (letters < 0xE000))).any():
        raise LexspaceError(f"{path} is damaged: its names are not text.")
    return names.tolist(), matrix


def _choose(arrays: dict[str, np.ndarray], usual: tuple[str, ...]) -> np.ndarray | None:
    return next((arrays[name] for name in (arrays if len(arrays) == 1 else usual) if name in arrays), None)


def _members(path: Path) -> dict[str, np.ndarray]:
    arrays = {}
    with scanning(path) as source:
        try:
            whole = source.mapped()
            archive = zipfile.ZipFile(source.whole())
            for member in archive.infolist():
                if member.compress_type == zipfile.ZIP_STORED:
                    start = member.header_offset + 30  # the fixed part of a local header ends in two lengths
                    start += sum(struct.unpack("<HH", whole[start - 4 : start].tobytes()))
                    data = whole[start : start + member.file_size]
                else:
                    with scanning(path, archive.open(member)) as unpacked:
                        data = unpacked.mapped()
                arrays[member.filename.removesuffix(".npy")] = _array(data, path)
        except _DAMAGE as error:
            raise LexspaceError(f"{path} is truncated or damaged: {error}. Copy or download it again.") from None
    return arrays


def _array(data: Bytes, path: Path) -> np.ndarray:
    head = io.BytesIO(data[: 1 << 16].tobytes())
    try:
        major, _ = np.lib.format.read_magic(head)
        read_header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
        shape, fortran, dtype = read_header(head)
    except (ValueError, SyntaxError, TypeError, TokenError) as error:
        raise LexspaceError(f"{path} is not a readable NumPy file: {str(error)[:200]}") from None
    if dtype.hasobject:
        raise LexspaceError(
            f"{path} holds pickled objects, which can run code. Save names as np.array(names, dtype=str)."
        )
    if min(shape, default=0) < 0 or not dtype.itemsize or math.prod(shape) * dtype.itemsize > len(data) - head.tell():
        raise LexspaceError(f"{path} is truncated: its header announces an array of shape {shape}.")
    return np.ndarray(shape, dtype, data, head.tell(), order="F" if fortran else "C")
