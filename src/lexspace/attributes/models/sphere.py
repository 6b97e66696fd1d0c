"""Positions on the globe. A position is a row of latitude and longitude, in degrees."""

import numpy as np

from lexspace.arrays import Floats

EARTH_RADIUS_KM = 6371.0


def to_points(positions: Floats) -> Floats:
    """Points on the unit sphere, where the date line is no edge. Half a position is unknown."""
    latitude, longitude = np.radians(positions.T + 0 * positions.sum(axis=1))
    return np.column_stack(
        [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    )


def to_degrees(points: Floats) -> Floats:
    x, y, z = points.T
    return np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))


def kilometres(positions: Floats, others: Floats) -> Floats:
    """Great-circle distances, row by row."""
    chords = np.linalg.norm(to_points(positions) - to_points(others), axis=1)
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / 2, 1))
