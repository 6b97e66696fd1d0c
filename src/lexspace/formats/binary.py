"""word2vec's binary format: a header line, then each key, a space and its little-endian floats."""

import re
from pathlib import Path

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from lexspace.arrays import offsets
from lexspace.errors import LexspaceError
from lexspace.formats.rows import CHUNK, check_count, decode_keys, join_keys, scanning
from lexspace.space.matrices import LazyRows

LONGEST_KEY = 10_000


def read_binary(path: Path, rows: int, dimensions: int) -> tuple[pl.Series, LazyRows]:
    size = 4 * dimensions
    # The regex engine steps over a vector in constant time. The last branch takes an unfinished record.
    record = re.compile(rb"(\n?+[^ \n]{0,%d}+ ).{%d}|.+" % (LONGEST_KEY, size), re.DOTALL)
    keys, lengths, rest = [], [], b""
    with scanning(path) as source:
        first = len(source.readline(CHUNK))
        while len(rest) <= LONGEST_KEY + size + 1 and (chunk := source.read(CHUNK)):
            chunk = rest + chunk
            found = record.findall(chunk)
            if not found[-1]:
                found.pop()
            lengths.append(np.fromiter(map(len, found), np.int64, len(found)) + size)
            keys.append(decode_keys(b"".join(found).replace(b"\n", b"").replace(b" ", b"\n")))
            rest = chunk[lengths[-1].sum() :]
        count = sum(map(len, keys))
        if rest.strip():
            raise LexspaceError(
                f"{path} is truncated, or its vectors do not have the {dimensions:,} dimensions that its header "
                f"announces: vector {count + 1:,} cannot be read. A key may have {LONGEST_KEY:,} bytes."
            )
        check_count(path, count, rows)
        data = source.mapped()
    starts = first + offsets(np.concatenate(lengths))[1:] - size
    windows = sliding_window_view(data, size)
    return join_keys(keys, path), LazyRows((rows, dimensions), lambda chosen: windows[starts[chosen]].view("<f4"))
