"""Speed of the attribute models against scikit-learn, and of a whole `probe`.

python benchmarks/attribute_speed.py --data DIR [--quick]
"""

import resource
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import polars as pl
from attributes import Countries
from common import options

import lexspace
from lexspace.arrays import unit_rows
from lexspace.attributes.filling.fill import fill_table
from lexspace.attributes.models.paper import UnitScale, dist2ref
from lexspace.attributes.models.ridge import fit_ridge
from lexspace.attributes.probing.probe import probe
from lexspace.attributes.probing.splits import random_split


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def logistic_loop(vectors, values, binary, split):
    """DIST2REF in scikit-learn. A target between 0 and 1 is a true and a false case, weighted."""
    from sklearn.linear_model import LogisticRegression

    vectors = unit_rows(vectors)
    vectors = vectors - vectors[split.train].mean(axis=0)
    for targets in UnitScale.fit(values[split.train], binary).apply(values[split.train]).T:
        known = ~np.isnan(targets)
        weights = np.concatenate([1 - targets[known], targets[known]])
        rows, labels = np.tile(split.train[known], 2)[weights > 0], np.repeat([0, 1], known.sum())[weights > 0]
        if len(set(labels)) == 2:
            model = LogisticRegression(C=np.inf).fit(vectors[rows], labels, sample_weight=weights[weights > 0])
            model.predict_proba(vectors[split.test])


def planted(entities, dimensions, attributes):
    """Vectors, and attributes that are half signal and half noise."""
    random = np.random.default_rng(0)
    vectors = random.standard_normal((entities, dimensions), np.float32)
    weights = random.standard_normal((dimensions, attributes), np.float32) / dimensions**0.5
    return vectors, vectors @ weights + random.standard_normal((entities, attributes), np.float32)


def large_table(work, entities):
    """Seconds and peak gigabytes. A fifth of the attributes are binary, and a tenth of the cells unknown."""
    vectors, values = planted(entities, 300, 100)
    values[:, 80:] = values[:, 80:] > 1
    values[np.random.default_rng(1).random(values.shape) < 0.1] = np.nan
    names = [f"entity{row}" for row in range(entities)]
    table = pl.DataFrame(values).with_columns(entity=pl.Series(names))
    taken = seconds(work, lexspace.Space.from_arrays(names, vectors), table)
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def main():
    from sklearn.linear_model import RidgeCV

    given = options(__doc__, corpus=False)
    warnings.simplefilter("ignore")
    print("| Work | lexspace | scikit-learn | Ratio |\n| --- | --- | --- | --- |")

    def race(work, ours, theirs):
        print(f"| {work} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x |", flush=True)

    # First, while this process is small: a child's peak memory counts from its parent's.
    entities = 10_000 if given.quick else 100_000
    for name, work in (("probe", probe), ("fill", fill_table)):
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            taken, peak = fresh.submit(large_table, work, entities).result()
        print(f"| `{name}`, {entities:,} x 300 x 100 | {taken:.1f} s, {peak:.1f} GB | | |", flush=True)

    path, space = given.data / "entities" / "countries.tsv.gz", lexspace.load("spacy:en_core_web_lg")
    countries = Countries(space, path)
    problem = countries.vectors, countries.values, countries.binary, random_split(np.arange(len(countries.names)), 0)
    race("DIST2REF, Countries", seconds(dist2ref, *problem), seconds(logistic_loop, *problem))
    print(f"| `probe`, Countries, one split | {seconds(probe, space, path):.2f} s | | |", flush=True)

    shape = (4000, 1024) if given.quick else (40_000, 4096)
    problem = planted(*shape, 20)
    peer = RidgeCV(np.logspace(-1, 6, 8), alpha_per_target=True)
    race(f"Ridge, {shape[0]:,} x {shape[1]:,}", seconds(fit_ridge, *problem), seconds(peer.fit, *problem))


if __name__ == "__main__":
    main()
