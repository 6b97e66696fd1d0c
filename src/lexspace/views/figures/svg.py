"""SVG elements, the room that text takes, and axes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from lexspace.views.safety import printable

FONT_SIZE = 12
_EMS = dict.fromkeys("ijl.,:;'|! ", 0.33) | dict.fromkeys("frt()-", 0.43) | dict.fromkeys("mwMW%@…", 1.0)


def element(name: str, *children: str, kind: str = "", **attributes: float | str) -> str:
    """`children` are markup. `kind` is the class, and `text_anchor` stands for `text-anchor`."""
    pairs = {"class": kind} if kind else {}
    pairs |= {key.replace("_", "-"): v if isinstance(v, str) else f"{round(v, 2):g}" for key, v in attributes.items()}
    written = "".join(f' {key}="{escape(printable(value))}"' for key, value in pairs.items())
    return f"<{name}{written}>{''.join(children)}</{name}>"


def words(text: str) -> str:
    return escape(printable(text))


def label(text: str, x: float, y: float, anchor: str = "start", kind: str = "") -> str:
    """Text whose middle lies at the height `y`."""
    return element("text", words(text), kind=kind, x=x, y=y + FONT_SIZE / 3, text_anchor=anchor)


def line(x1: float, y1: float, x2: float, y2: float, kind: str) -> str:
    return element("line", kind=kind, x1=x1, y1=y1, x2=x2, y2=y2)


def dot(x: float, y: float, radius: float, kind: str, tip: str = "") -> str:
    return element("circle", tip and element("title", words(tip)), kind=kind, cx=x, cy=y, r=radius)


def picture(width: float, height: float, description: str, parts: Iterable[str]) -> str:
    size = {"width": math.ceil(width), "height": math.ceil(height), "font_size": FONT_SIZE}
    return element("svg", *parts, kind="figure", role="img", aria_label=description, **size)


def text_width(text: str) -> float:
    """Enough for the widest of the usual sans-serif fonts."""
    usual = (_EMS.get(c, 0.78 if c.isupper() else 0.64 if c.isascii() else 0.7 * cell_len(c)) for c in printable(text))
    return FONT_SIZE * sum(usual)


def fitted(text: str, width: float) -> str:
    if text_width(text := text[:200]) <= width:
        return text
    while text and text_width(text + "…") > width:
        text = text[:-1]
    return text + "…"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        apart = self.right <= other.left or other.right <= self.left
        return not (apart or self.bottom <= other.top or other.bottom <= self.top)


@dataclass(frozen=True)
class Scale:
    """From values to pixels."""

    low: float
    high: float
    start: float
    stop: float

    @classmethod
    def around(cls, values: Iterable[float], start: float, stop: float) -> "Scale":
        values = list(values)
        low, high = min(values), max(values)
        margin = (high - low) * 0.04 or abs(low) * 0.04 or 0.5
        return cls(low - margin, high + margin, start, stop)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.stop - self.start)

    def ticks(self, apart: float = 56, steps: Iterable[float] = ()) -> list[float]:
        """Round values, at least `apart` pixels from each other, and multiples of one of `steps` if one will do."""
        least = (self.high - self.low) * apart / abs(self.stop - self.start)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(step for step in (*steps, power, 2 * power, 5 * power, 10 * power) if step >= least)
        return [step * at for at in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]


def tick_label(value: float) -> str:
    """
    >>> tick_label(2_500_000), tick_label(1990), tick_label(0.30000000000000004)
    ('2.5M', '1990', '0.3')
    """
    for size, letter, least in ((1e12, "T", 1e12), (1e9, "G", 1e9), (1e6, "M", 1e6), (1e3, "k", 1e4)):
        if least <= abs(value) < 1e15:
            return f"{value / size:.4g}{letter}"
    return f"{value:z.4g}"
