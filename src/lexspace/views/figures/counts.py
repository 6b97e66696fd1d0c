"""Amounts by category, as bars, and through time, as a line."""

from collections.abc import Sequence
from typing import NamedTuple

from lexspace.views.figures.svg import Scale, dot, element, fitted, label, line, picture, text_width, tick_label

_ROW = 22
_MOST_DOTS = 150


class Amount(NamedTuple):
    name: str
    value: float
    time: float = 0
    """In years."""


def bars(amounts: Sequence[Amount], description: str, width: int) -> str:
    width = min(width, 820)
    margin = min(max(text_width(amount.name) for amount in amounts), width * 0.42) + 10
    scale = Scale(0, max(amount.value for amount in amounts) or 1, margin, width - 60)
    parts = []
    for at, amount in enumerate(amounts):
        y = _ROW * (at + 0.5)
        length = scale(amount.value) - margin
        parts += [
            label(fitted(amount.name, margin - 10), margin - 8, y, "end"),
            element("rect", kind="accent", x=margin, y=y - 7, width=length, height=14),
            label(tick_label(amount.value), margin + length + 5, y, kind="quiet"),
        ]
    return picture(width, _ROW * len(amounts), description, parts)


def timeline(amounts: Sequence[Amount], description: str, width: int) -> str:
    """The amounts stand in the order of their times."""
    width = min(width, 820)
    left, top, right, bottom = 52, 12, width - 22, 230
    across = Scale.around((amount.time for amount in amounts), left, right)
    up = Scale(0, 1.05 * max(amount.value for amount in amounts) or 1, bottom, top)
    parts = []
    for tick in up.ticks(40):
        parts.append(line(left, up(tick), right, up(tick), "grid" if tick else "axis"))
        parts.append(label(tick_label(tick), left - 6, up(tick), "end", "quiet"))
    years = [tick for tick in across.ticks(steps=[1]) if tick == round(tick)]
    marks = {year: f"{year:.0f}" for year in years} if len(years) > 1 else {}
    for time, name in (marks or {own.time: own.name for own in (amounts[0], amounts[-1])}).items():
        anchor = "middle" if marks else "start" if time == amounts[0].time else "end"
        parts.append(label(name, across(time), bottom + 14, anchor, "quiet"))
    points = " ".join(f"{across(amount.time):.1f},{up(amount.value):.1f}" for amount in amounts)
    parts.append(element("polyline", kind="trend", points=points))
    if len(amounts) <= _MOST_DOTS:
        parts += [dot(across(own.time), up(own.value), 3, "accent", f"{own.name}: {own.value:.4g}") for own in amounts]
    return picture(width, bottom + 26, description, parts)
