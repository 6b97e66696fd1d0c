"""Load word2vec text and binary files, beside gensim.

The vectors are seeded random numbers, written as gensim writes them, so `--data` is not read. Each figure is the
best of three runs in one process, after the libraries are imported. Ours includes the index of keys and a lookup.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from common import options
from gensim.models import KeyedVectors

import lexspace

DIMENSIONS = 300


def timed(job):
    """The best time, and the result."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def ours(path, wanted):
    space = lexspace.load(path)
    if wanted:
        return space.vectors(wanted).matrix
    space.find("word0")
    return space.all_vectors()[1]


def main():
    rows = 10_000 if options(__doc__, corpus=False).quick else 100_000

    vectors = KeyedVectors(DIMENSIONS)
    keys = [f"word{row}" for row in range(rows)]
    vectors.add_vectors(keys, np.random.default_rng(0).normal(0, 0.3, (rows, DIMENSIONS)).astype(np.float32))
    print(
        f"| {rows:,} x {DIMENSIONS} | Rows needed | gensim, s | lexspace, s | Ratio |\n| --- | --- | --- | --- | --- |"
    )
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("text", "binary"):
            path = Path(folder, kind)
            vectors.save_word2vec_format(path, binary=kind == "binary")
            peer, loaded = timed(partial(KeyedVectors.load_word2vec_format, path, binary=kind == "binary"))
            for wanted in (None, keys[:: rows // 200]):
                seconds, matrix = timed(partial(ours, path, wanted))
                np.testing.assert_array_equal(matrix, loaded[wanted or keys])
                print(f"| {kind} | {len(matrix):,} | {peer:.2f} | {seconds:.3f} | {peer / seconds:.1f}x |")


if __name__ == "__main__":
    main()
