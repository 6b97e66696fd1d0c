"""Ranges on a common axis, and scatter plots."""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from lexspace.views.figures.svg import Scale, dot, fitted, label, line, picture, text_width, tick_label

_ROW = 20
MOST_POINTS = 300


class Range(NamedTuple):
    """A line from `start` to `stop`, with a dot at `value`."""

    name: str
    start: float
    stop: float
    value: float
    kind: str


class Point(NamedTuple):
    name: str
    x: float
    y: float


def ranges(rows: Sequence[Range | str], description: str, width: int, *, from_baseline: bool = False) -> str:
    """A string among the rows is a heading. With `from_baseline`, a ring marks each start; else a rule marks zero."""
    width = min(width, 820)
    drawn = [row for row in rows if isinstance(row, Range)]
    margin = min(max(text_width(row.name) for row in drawn), width * 0.42) + 12
    ends = [end for row in drawn for end in (row.start, row.stop, row.value)]
    scale = Scale.around(ends + [0] * (not from_baseline), margin, width - 18)
    bottom = _ROW * (len(rows) + 1)
    parts = []
    for tick in scale.ticks():
        parts.append(line(scale(tick), _ROW, scale(tick), bottom, "grid" if tick or from_baseline else "axis"))
        parts += [label(tick_label(tick), scale(tick), y, "middle", "quiet") for y in (_ROW / 2, bottom + _ROW / 2)]
    for at, row in enumerate(rows):
        y = _ROW * (at + 1.5)
        if isinstance(row, str):
            parts.append(label(fitted(row, width * 0.85), 0, y, kind="strong halo"))
            continue
        parts += [
            label(fitted(row.name, margin - 12), margin - 12, y, "end"),
            line(margin - 6, y, scale.stop, y, "guide"),
            line(scale(row.start), y, scale(row.stop), y, f"range {row.kind}"),
            dot(scale(row.start), y, 3.5, "ring", f"baseline: {row.start:.3f}") * from_baseline,
            dot(scale(row.value), y, 4, row.kind, f"{row.name}: {row.value:.3f}"),
        ]
    return picture(width, bottom + _ROW, description, parts)


def scatter(
    points: Sequence[Point],
    title: str,
    axes: tuple[str, str],
    width: int,
    *,
    same_units: bool = True,
    most: int = MOST_POINTS,
) -> str:
    """In the same units, both axes have one range and a diagonal, and are logarithmic if the values are skewed."""
    points = [point for point in points if math.isfinite(point.x + point.y)]
    if not points:
        return ""
    points = points[:: math.ceil(len(points) / most)]
    xs, ys = [point.x for point in points], [point.y for point in points]
    logarithmic = same_units and min(xs + ys) > 0 and max(xs) > 20 * median(xs)
    if logarithmic:
        xs, ys = ([math.log10(value) for value in values] for values in (xs, ys))
    left, top, right, bottom = 62, 26, width - 20, width - 56
    across = Scale.around(xs + ys * same_units, left, right)
    up = Scale.around(ys + xs * same_units, bottom, top)

    def ticks(scale: Scale) -> dict[float, str]:
        values = [tick for tick in scale.ticks(46) if not logarithmic or abs(tick - round(tick)) < 1e-9]
        return {scale(tick): tick_label(10**tick if logarithmic else tick) for tick in values}

    parts = [label(fitted(title, width * 0.85), width / 2, 10, "middle", "strong")]
    for x, text in ticks(across).items():
        parts += [line(x, top, x, bottom, "grid"), label(text, x, bottom + 14, "middle", "quiet")]
    for y, text in ticks(up).items():
        parts += [line(left, y, right, y, "grid"), label(text, left - 5, min(y, bottom - 4), "end", "quiet")]
    parts.append(line(left, bottom, right, top, "axis") * same_units)
    for point, x, y in zip(points, xs, ys, strict=True):
        parts.append(dot(across(x), up(y), 2.8, "point", f"{point.name}: {tick_label(point.x)}, {tick_label(point.y)}"))
    parts.append(label(axes[0] + " (log scales)" * logarithmic, (left + right) / 2, bottom + 32, "middle", "quiet"))
    parts.append(f'<g transform="rotate(-90)">{label(axes[1], -(top + bottom) / 2, 8, "middle", "quiet")}</g>')
    return picture(width, bottom + 44, f"{title}: {axes[1]} against {axes[0]}", parts)
