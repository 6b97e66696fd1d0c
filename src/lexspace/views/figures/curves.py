"""A score over a model's layers, above that of its control."""

from collections.abc import Sequence
from typing import NamedTuple

from lexspace.views.figures.svg import Scale, dot, element, fitted, label, line, picture, tick_label

_LOWEST = -0.25  # one outlier can send R² far below zero, which would flatten all else
_COLOURS = 5
_ROW = 18


class Curve(NamedTuple):
    name: str
    layers: Sequence[int | None]
    """Only None for a space without layers, which is drawn level."""
    scores: Sequence[float]
    controls: Sequence[float]


def curves(drawn: Sequence[Curve], title: str, width: int) -> str:
    left, top, right, bottom = 44, 26, width - 12, 190
    layers = [layer for curve in drawn for layer in curve.layers if layer is not None] or [0]
    across = Scale.around(layers, left, right)
    scores = [max(score, _LOWEST) for curve in drawn for score in (*curve.scores, *curve.controls)]
    up = Scale.around([0, 0.1, *scores], bottom, top)

    parts = [label(fitted(title, width * 0.85), width / 2, 10, "middle", "strong")]
    for tick in up.ticks(28):
        parts.append(line(left, up(tick), right, up(tick), "grid" if tick else "axis"))
        parts.append(label(tick_label(tick), left - 5, min(up(tick), bottom - 4), "end", "quiet"))
    for tick in across.ticks(30, (1, 2, 4, 8, 16)):
        parts.append(label(tick_label(tick), across(tick), bottom + 14, "middle", "quiet"))
    parts.append(label("layer", (left + right) / 2, bottom + 30, "middle", "quiet"))

    names = [curve.name for curve in drawn] if len(drawn) > 1 else []
    for at, curve in enumerate(drawn):
        own = _lines(curve, across, up)
        if names:
            own.append(label(fitted(curve.name, width - left), left, bottom + 48 + at * _ROW))
        parts.append(element("g", *own, kind=f"series-{at % _COLOURS}", fill="currentColor"))
    return picture(width, bottom + 42 + _ROW * len(names), f"{title}: R² by layer", parts)


def _lines(curve: Curve, across: Scale, up: Scale) -> list[str]:
    parts = []
    for values, kind in ((curve.controls, "curve control"), (curve.scores, "curve")):
        heights = [up(max(value, _LOWEST)) for value in values]
        points = [(across(layer), y) for layer, y in zip(curve.layers, heights, strict=True) if layer is not None]
        points = points or [(across.start, heights[0]), (across.stop, heights[0])]
        parts.append(element("polyline", kind=kind, points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points)))
    for layer, score in zip(curve.layers, curve.scores, strict=True):
        if layer is not None:
            parts.append(dot(across(layer), up(max(score, _LOWEST)), 2.8, "", f"layer {layer}: {score:.3f}"))
    return parts
