"""A clustering as a map of its words, a confusion matrix and a tree."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from lexspace.views.figures.svg import Box, element, fitted, label, line, picture, text_width, words

MOST_DRAWN = 60
_MOST_WORDS = 30
_LINE, _PADDING, _GRID = 18, 8, 8
_BETWEEN, _SPACE = element("tspan", " · ", kind="quiet"), 12  # a space alone would not part phrases
_CELL = 22
_ARMS = {"─": "lr", "│": "ud", "┬": "lrd", "└": "ur"}


class _Island(NamedTuple):
    lines: list[list[tuple[str, str]]]  # of words and their classes of style
    width: float
    height: float


def word_map(clusters: Sequence[Mapping[str, Any]], width: int) -> str:
    """Each cluster is an island of words, as near to its place on the map as the others leave room for."""
    islands = [_island(cluster, width) for cluster in clusters]
    height = sum((island.width + _GRID) * (island.height + _GRID) for island in islands) * 1.35 / width
    # Ranks spread out the clumps that scaling makes, and keep the order.
    places = np.array([(cluster["x"], cluster["y"]) for cluster in clusters])
    places = (places + 2 * (places.argsort(axis=0).argsort(axis=0) + 0.5) / len(places)) / 3
    boxes = _placed(islands, places * (width, height), width)
    top = min(box.top for box in boxes) - 1
    parts = []
    for island, box, (x, y) in zip(islands, boxes, places, strict=True):
        colour = f"hsl({math.degrees(math.atan2(y - 0.5, x - 0.5)) % 360:.0f} 65% 50%)"
        size = {"width": island.width, "height": island.height}
        parts.append(element("rect", kind="island", x=box.left, y=box.top - top, rx=12, fill=colour, **size))
        for at, own in enumerate(island.lines):
            text = _BETWEEN.join(element("tspan", words(word), kind=kind) for word, kind in own)
            baseline = box.top - top + _PADDING + _LINE * at + 13
            parts.append(element("text", text, x=box.left + island.width / 2, y=baseline, text_anchor="middle"))
    return picture(width, max(box.bottom for box in boxes) - top + 1, "A map of the clusters and their words", parts)


def _island(cluster: Mapping[str, Any], page_width: int) -> _Island:
    widest, misplaced = min(page_width / 2 - 3 * _PADDING - _GRID, 240), set(cluster.get("misplaced", ()))
    items = [(str(cluster["cluster"]), "strong")]
    items += [(fitted(word, widest), "misplaced" * (word in misplaced)) for word in cluster["words"][:_MOST_WORDS]]
    if cluster["size"] > _MOST_WORDS:
        items.append((f"+{cluster['size'] - _MOST_WORDS:,}", "quiet"))
    widths = [text_width(word) + _SPACE for word, _ in items]
    room = min(math.sqrt(sum(widths) * _LINE * 2.6), widest + _SPACE)
    lines: list[list[tuple[str, str]]] = []
    used: list[float] = []
    for item, width in zip(items, widths, strict=True):
        if not lines or used[-1] + width > room:
            lines.append([])
            used.append(0)
        lines[-1].append(item)
        used[-1] += width
    return _Island(lines, max(used) - _SPACE + 2 * _PADDING, _LINE * len(lines) + 2 * _PADDING)


def _placed(islands: list[_Island], targets: np.ndarray, width: int) -> list[Box]:
    """From the top down, each island takes the free place on a grid that is nearest to its target."""
    boxes: dict[int, Box] = {}
    for at in targets[:, 1].argsort():
        island, (x, y) = islands[at], targets[at]
        floor = max([y, *(box.bottom for box in boxes.values())]) + 3 * _GRID
        left, top = np.meshgrid(np.arange(1, width - island.width, _GRID), np.arange(0, floor, _GRID), sparse=True)
        cost = (left + island.width / 2 - x) ** 2 + 2 * (top + island.height / 2 - y) ** 2
        for box in boxes.values():
            beside = (left < box.right + _GRID) & (left + island.width + _GRID > box.left)
            cost[beside & (top < box.bottom + _GRID) & (top + island.height + _GRID > box.top)] = np.inf
        row, column = np.unravel_index(cost.argmin(), cost.shape)
        x, y = left[0, column], top[row, 0]
        boxes[at] = Box(x, y, x + island.width, y + island.height)
    return [boxes[at] for at in range(len(islands))]


def confusion(clusters: Sequence[Mapping[str, Any]], counts: Counter[tuple[int, str]], width: int) -> str:
    """A row for each cluster and a column for each class, in an order that puts agreement on the diagonal."""
    numbers = {cluster["cluster"] for cluster in clusters}
    present = [name for (number, name), _ in counts.most_common() if number in numbers]
    classes = list(dict.fromkeys([cluster["class"] for cluster in clusters] + present))[:MOST_DRAWN]
    rows = sorted(clusters, key=lambda cluster: classes.index(cluster["class"]))
    names = [fitted(f"{cluster['cluster']}. {cluster['name']}", min(width * 0.35, 220)) for cluster in rows]
    heads = [fitted(name, 130) for name in classes]
    left, top = max(map(text_width, names)) + 8, max(map(text_width, heads)) + 8
    most = max(counts.values())
    cell = max(_CELL, text_width(str(most)) + 6)
    turned = [label(head, 6 - top, left + cell * (at + 0.5)) for at, head in enumerate(heads)]
    parts = [element("g", *turned, transform="rotate(-90)")]
    right, bottom = left + cell * len(classes), top + _CELL * len(rows)
    parts += [line(left + cell * at, top, left + cell * at, bottom, "grid") for at in range(len(classes) + 1)]
    parts += [line(left, top + _CELL * at, right, top + _CELL * at, "grid") for at in range(len(rows) + 1)]
    for row, (cluster, name) in enumerate(zip(rows, names, strict=True)):
        y = top + _CELL * row
        parts.append(label(name, left - 8, y + _CELL / 2, "end"))
        for column, known in enumerate(classes):
            if count := counts[cluster["cluster"], known]:
                x, kind = left + cell * column, "accent" if known == cluster["class"] else "bad"
                shade = 0.14 + 0.3 * count / most
                parts.append(element("rect", kind=kind, x=x, y=y, width=cell, height=_CELL, fill_opacity=shade))
                parts.append(label(str(count), x + cell / 2, y + _CELL / 2, "middle"))
    return picture(right + 1, bottom + 1, "How many words of each class each cluster holds", parts)


def tree(lines: Sequence[tuple[str, str]]) -> str:
    """The terminal's branches, drawn as lines."""
    step, height = 7, 20
    moves = {"l": f"h-{step / 2}", "r": f"h{step / 2}", "u": f"v-{height / 2}", "d": f"v{height / 2}"}
    strokes, labels, width = [], [], 0.0
    for row, (branches, name) in enumerate(lines):
        y, name = height * (row + 0.5), fitted(name, 320)
        for column, character in enumerate(branches):
            strokes += [f"M{step * (column + 0.5)} {y}{moves[arm]}" for arm in _ARMS.get(character, "")]
        labels.append(label(name, step * len(branches), y))
        width = max(width, step * len(branches) + text_width(name))
    branches = element("path", kind="axis", d="".join(strokes))
    return picture(width, height * len(lines), "The tree of bisections", [branches, *labels])
