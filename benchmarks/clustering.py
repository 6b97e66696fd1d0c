"""Repeated bisection on CLUTO's matrices, beside CLUTO's published criterion and scikit-learn's time."""

import numpy as np
from common import options, table, timed
from sklearn.cluster import BisectingKMeans

import lexspace
from lexspace.arrays import unit_rows
from lexspace.clustering.features import scale_columns

# k, and the I2 of CLUTO 2.1.2's rbr, as the mean of 5 seeds
CLUTO = {
    "tr23": (6, 98.28), "tr11": (9, 154.72), "tr12": (8, 115.98),
    "re0": (13, 604.19), "wap": (20, 472.92), "nouns": (21, 137.50),
}  # fmt: skip


def main():
    given = options(__doc__, corpus=False)
    seeds, rows, ratios = range(1 if given.quick else 5), [], []
    for name, (k, reference) in CLUTO.items():
        space = lexspace.load(given.data / "cluto" / f"{name}.mat.xz")
        matrix = unit_rows(scale_columns(space.all_vectors(dense=False)[1]))
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        lexspace.cluster(space, k=2)
        ours = [timed(lexspace.cluster, space, k=k, seed=seed) for seed in seeds]
        peer = [timed(BisectingKMeans(k, n_init=10, random_state=seed).fit_predict, matrix) for seed in seeds]
        peer_i2 = np.mean(
            [sum(np.linalg.norm(matrix[labels == c].sum(axis=0)) for c in range(k)) for _, labels in peer]
        )
        seconds = [np.mean([spent for spent, _ in runs]) for runs in (ours, peer)]
        ratios.append(seconds[1] / seconds[0])
        scores = np.mean([result.i2 for _, result in ours]), reference, peer_i2
        rows.append([name, k, *(f"{score:.2f}" for score in scores), f"{seconds[0]:.3f}", f"{ratios[-1]:.1f}x"])
    print(table(["Matrix", "k", "I2", "CLUTO's", "scikit-learn's", "Seconds", "Faster than scikit-learn"], rows))
    print(f"In the geometric mean, lexspace is {np.exp(np.mean(np.log(ratios))):.1f}x as fast, explanations included.")


if __name__ == "__main__":
    main()
