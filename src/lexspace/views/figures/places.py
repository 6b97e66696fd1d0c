"""A map with an arrow from each entity's true position to the predicted one."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from lexspace.views.figures.svg import Box, Scale, dot, element, fitted, label, line, picture, text_width

MOST_ARROWS = 200
NAMED_ERRORS = 5
_LEFT, _BOTTOM = 44, 22
_STEPS = (0.01, 0.1, 0.5, 1, 2, 5, 10, 15, 30, 60, 90, 180)  # in degrees


def displacements(positions: Sequence[Mapping[str, Any]], width: int) -> str:
    """An equirectangular map of the region that the entities cover.

    The largest errors come first, and are named. Other names are written where there is room.
    """
    arrows = []
    for row in positions:
        east = (row["predicted_longitude"] - row["longitude"] + 180) % 360 - 180  # the short way round
        arrows.append((row["longitude"], row["latitude"], row["longitude"] + east, row["predicted_latitude"]))
    across = Scale.around([x for arrow in arrows for x in arrow[::2]], _LEFT, width - 20)
    up = Scale.around([y for arrow in arrows for y in arrow[1::2]], 0, 1)
    natural = (up.high - up.low) / (across.high - across.low) * (width - _LEFT) * 1.3
    height = min(max(natural, 220), 620)
    up = Scale(up.low, up.high, height - _BOTTOM, 8)

    parts = []
    for tick in across.ticks(64, _STEPS):
        degrees = _degrees((tick + 180) % 360 - 180, "WE")
        parts += [line(across(tick), up.stop, across(tick), up.start, "grid")]
        parts += [label(degrees, across(tick), height - 9, "middle", "quiet")]
    for tick in up.ticks(44, _STEPS):
        parts += [line(_LEFT, up(tick), across.stop, up(tick), "grid")]
        parts += [label(_degrees(tick, "SN"), _LEFT - 4, min(up(tick), up.start - 4), "end", "quiet")]
    ends = [(across(x), up(y), across(to_x), up(to_y)) for x, y, to_x, to_y in arrows]
    for at, (row, (x, y, to_x, to_y)) in reversed(list(enumerate(zip(positions, ends, strict=True)))):
        is_worst = at < NAMED_ERRORS
        parts.append(_arrow(x, y, to_x, to_y, "arrow worst" if is_worst else "arrow"))
        parts.append(dot(x, y, 3, "bad" if is_worst else "accent", f"{row['entity']}: {row['error_km']:,.0f} km off"))

    dots = [Box(x - 3, y - 3, x + 3, y + 3) for x, y, _, _ in ends]
    frame, names = Box(_LEFT, 0, width, up.start), list[Box]()
    for at, (row, (x, y, to_x, _)) in enumerate(zip(positions, ends, strict=True)):
        name, is_worst = fitted(row["entity"], 120), at < NAMED_ERRORS
        box = _room_for(name, x, y, to_x, frame, names + dots)
        if box is None and is_worst:  # it may hide dots
            box = _room_for(name, x, y, to_x, frame, names)
        if box:
            names.append(box)
            anchor, edge = ("end", box.right) if box.right < x else ("start", box.left)
            parts.append(label(name, edge, (box.top + box.bottom) / 2, anchor, "halo bad" if is_worst else "halo"))
    return picture(width, height, "True and predicted positions", parts)


def position(latitude: float, longitude: float) -> str:
    """
    >>> position(-33.87, 151.21)
    '33.9°S 151.2°E'
    """
    return f"{_degrees(round(latitude, 1), 'SN')} {_degrees(round(longitude, 1), 'WE')}"


def _room_for(name: str, x: float, y: float, to_x: float, frame: Box, taken: list[Box]) -> Box | None:
    size = text_width(name)
    beside = [(x + 5, y), (x - 5 - size, y)][:: 1 if to_x < x else -1]  # away from the arrow, if possible
    for left, middle in (*beside, (x - size / 2, y - 13), (x - size / 2, y + 13)):
        box = Box(left, middle - 9, left + size, middle + 9)
        is_inside = box.left >= frame.left and box.right <= frame.right and box.top >= 0 and box.bottom <= frame.bottom
        if is_inside and not any(map(box.meets, taken)):
            return box
    return None


def _arrow(x: float, y: float, to_x: float, to_y: float, kind: str) -> str:
    angle = math.atan2(to_y - y, to_x - x)
    one, two = (f"{to_x - 6 * math.cos(angle + t):.1f} {to_y - 6 * math.sin(angle + t):.1f}" for t in (-0.45, 0.45))
    return element("path", kind=kind, d=f"M{x:.1f} {y:.1f}L{to_x:.1f} {to_y:.1f}M{one}L{to_x:.1f} {to_y:.1f}L{two}")


def _degrees(value: float, sides: str) -> str:
    return f"{abs(value):.4g}°{sides[value > 0] * (abs(value) % 180 > 1e-9)}"
