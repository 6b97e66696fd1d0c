"""What the scanner's three machine operations gain over the same operations in plain Numba."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
from common import corpus_files, options, table

RUNS = 3


def use_plain_numba():
    """Replace them, before the scanner imports them."""
    from lexspace.compiled import helper
    from lexspace.corpus import machine

    width = machine.WINDOW

    def eight_bytes(data, at):
        number = np.uint64(0)
        for place in range(8):
            number |= np.uint64(data[np.uint64(at + place)]) << np.uint64(8 * place)
        return number

    def places_of(data, at, byte):
        bits = 0
        for place in range(width):
            bits |= np.int64(data[np.uint64(at + place)] == byte) << place
        return bits

    def lowest_bit(bits):
        place = 0
        while place < width and not (bits >> place) & 1:
            place += 1
        return place

    machine.eight_bytes, machine.places_of, machine.lowest_bit = map(helper, (eight_bytes, places_of, lowest_bit))


def measure(variant, files):
    """Print the best time of a build on one core, and a checksum of its counts."""
    if variant == "plain":
        use_plain_numba()
    import lexspace

    seconds = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            space = lexspace.build(files, f"{folder}/space", contexts="paper", sentences=False, workers=1)
            seconds.append(time.perf_counter() - start)
            total = int(space.counts.counts.sum())
    print(min(seconds), total)


def main():
    files = corpus_files(options(__doc__))[:10]
    found = {}
    for variant in ("machine", "plain"):
        with tempfile.TemporaryDirectory() as cache:  # each variant compiles anew
            command = [sys.executable, __file__, "--variant", variant, *files]
            done = subprocess.run(command, check=True, capture_output=True, env=os.environ | {"NUMBA_CACHE_DIR": cache})
        found[variant] = [float(figure) for figure in done.stdout.split()]
    (ours, our_total), (plain, plain_total) = found.values()
    if our_total != plain_total:
        raise RuntimeError("the two variants count differently")
    rows = [["LLVM operations", ours, 1.0], ["plain Numba", plain, plain / ours]]
    print(table(["Scanner", "Seconds for the whole build", "Ratio"], rows))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--variant"]:
        measure(sys.argv[2], sys.argv[3:])
    else:
        main()
