"""The peak memory of `probe` on a file of activations far larger than that. It needs 21 GB of disk."""

import numpy as np
import polars as pl
from common import command, options, scratch


def main():
    layers, entities, dimensions = (4, 4000, 512) if options(__doc__, corpus=False).quick else (32, 40_000, 4096)
    random = np.random.default_rng(0)
    places = random.normal(size=(entities, 2)).astype(np.float32)
    signal = places @ random.standard_normal((2, dimensions), np.float32) / 500
    with scratch() as folder:
        with (folder / "layers.npy").open("wb") as file:
            header = {"descr": "<f4", "fortran_order": False, "shape": (layers, entities, dimensions)}
            np.lib.format.write_array_header_1_0(file, header)
            for layer in range(layers):
                (random.standard_normal(signal.shape, np.float32) + layer * signal).tofile(file)
        table = pl.DataFrame(places * [15, 30], ["latitude", "longitude"])
        table.with_columns(name=pl.format("place {}", pl.int_range(entities))).write_csv(folder / "places.csv")
        size = (folder / "layers.npy").stat().st_size
        cost = command("probe", folder / "layers.npy", folder / "places.csv")
    shape = f"{layers} layers × {entities:,} entities × {dimensions:,} dimensions"
    print(f"A synthetic file of {shape} ({size / 1e9:.0f} GB) takes {cost.peak / 1e9:.1f} GB of memory.")


if __name__ == "__main__":
    main()
