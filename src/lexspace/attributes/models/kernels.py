"""Features whose dot products are kernels, so that one ridge solver serves small and large tables."""

import numpy as np

from lexspace.arrays import Floats, unit_rows
from lexspace.attributes.models.ridge import EXACT_ROWS
from lexspace.blas import product, row_products
from lexspace.notes import note

_LANDMARKS = 400
_SAMPLE = 2000
_DIRECTIONS = 300
_LEAST_EIGENVALUE = 1e-4
_LEAST_VARIANCE_SHARE = 1e-5  # of the main direction's
# These were tuned on the development tables.
_SHARPNESS = 0.7
_DIRECTION_WEIGHT, _LENGTH_WEIGHT = 0.35, 0.3


def sample_rows(matrix: Floats, most: int, seed: int) -> Floats:
    return matrix if len(matrix) <= most else np.random.default_rng(seed).choice(matrix, most, replace=False)


class RadialFeatures:
    """Nyström features of the kernel exp(−sharpness × squared distance ÷ variance). Exact on a small table."""

    def __init__(self, points: Floats, seed: int) -> None:
        self.landmarks = points
        if len(points) > EXACT_ROWS:
            self.landmarks = sample_rows(points, _LANDMARKS, seed)
            note(f"Past {EXACT_ROWS:,} entities, the kernel is approximated from {_LANDMARKS} of them (Nyström).")
        self.sharpness = _SHARPNESS / max(float(self.landmarks.var(axis=0).sum()), 1e-9)
        spectrum, basis = np.linalg.eigh(self._kernel(self.landmarks).astype(float))
        kept = spectrum > _LEAST_EIGENVALUE
        self.whitening = (basis[:, kept] / np.sqrt(spectrum[kept])).astype(points.dtype)

    def __call__(self, points: Floats) -> Floats:
        return product(self._kernel(points), self.whitening)

    def _kernel(self, points: Floats) -> Floats:
        kernel = product(points, 2 * self.landmarks.T)
        kernel -= np.einsum("ij,ij->i", points, points)[:, None]
        kernel -= np.einsum("ij,ij->i", self.landmarks, self.landmarks)
        kernel *= self.sharpness
        return np.exp(kernel, out=kernel)


class VectorFeatures:
    """A linear kernel on a vector's direction and length, plus a radial one that stresses the main directions."""

    def __init__(self, vectors: Floats, seed: int) -> None:
        sample = sample_rows(vectors, _SAMPLE, seed)
        lengths = np.linalg.norm(sample, axis=1)
        self.length = float(lengths.mean()) or 1.0
        self.centre = unit_rows(sample).mean(axis=0)
        centred = unit_rows(sample) - self.centre
        self.spread = float(np.sqrt(centred.var(axis=0).sum())) or 1.0
        spectrum, basis = np.linalg.eigh(row_products(centred))
        # Each principal direction is stretched by the root of its own standard deviation.
        main = np.flatnonzero(spectrum > _LEAST_VARIANCE_SHARE * spectrum[-1])[-_DIRECTIONS:]
        self.stretch = centred.T @ (basis[:, main] * spectrum[main] ** -0.25)
        self.radial = RadialFeatures(centred @ self.stretch, seed)

    def __call__(self, vectors: Floats) -> Floats:
        centred = unit_rows(vectors) - self.centre
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True) / self.length
        radial = self.radial(product(centred, self.stretch))
        return np.hstack([centred * (_DIRECTION_WEIGHT / self.spread), lengths * _LENGTH_WEIGHT, radial])
