"""Features whose dot products are kernels, so that one ridge solver serves small and large tables."""

import numpy as np

from lexspace.arrays import Floats, unit_rows
from lexspace.attributes.models.ridge import EXACT_ROWS

_LANDMARKS = 400
_SAMPLE = 2000
_DIRECTIONS = 300


def sample_rows(matrix: Floats, most: int, seed: int) -> Floats:
    return matrix if len(matrix) <= most else np.random.default_rng(seed).choice(matrix, most, replace=False)


class RadialFeatures:
    """Nyström features of the kernel exp(−sharpness × squared distance ÷ variance). Exact on a small table."""

    def __init__(self, points: Floats, sharpness: float, seed: int) -> None:
        self.landmarks = points if len(points) <= EXACT_ROWS else sample_rows(points, _LANDMARKS, seed)
        self.sharpness = sharpness / max(float(self.landmarks.var(axis=0).sum()), 1e-9)
        spectrum, basis = np.linalg.eigh(self._kernel(self.landmarks).astype(float))
        kept = spectrum > 1e-4
        self.whitening = (basis[:, kept] / np.sqrt(spectrum[kept])).astype(points.dtype)

    def __call__(self, points: Floats) -> Floats:
        return self._kernel(points) @ self.whitening

    def _kernel(self, points: Floats) -> Floats:
        kernel = points @ (2 * self.landmarks.T)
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
        spectrum, basis = np.linalg.eigh(centred @ centred.T)
        # Each principal direction is stretched by the root of its own standard deviation.
        main = np.flatnonzero(spectrum > 1e-5 * spectrum[-1])[-_DIRECTIONS:]
        self.stretch = centred.T @ (basis[:, main] * spectrum[main] ** -0.25)
        self.radial = RadialFeatures(centred @ self.stretch, 0.7, seed)

    def __call__(self, vectors: Floats) -> Floats:
        centred = unit_rows(vectors) - self.centre
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True) / self.length
        return np.hstack([centred * (0.35 / self.spread), lengths * 0.3, self.radial(centred @ self.stretch)])
