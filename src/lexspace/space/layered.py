"""Activations that a user made: layers × entities × dimensions."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from lexspace.arrays import Floats
from lexspace.errors import LexspaceError
from lexspace.space.answers import Info
from lexspace.space.base import Space
from lexspace.space.imported import ImportedSpace

Layer: TypeAlias = Callable[[], Floats]
"""Gives one layer's matrix. All layers together may not fit in memory."""

_RANGE = re.compile(r"(-?\d+)(?:(?:-|\.\.)(\d+))?")


class LayeredSpace(ImportedSpace):
    """As an ordinary space it is one of its layers: the last, unless another is chosen."""

    def __init__(
        self, names: Sequence[str] | None, layers: Sequence[Layer], name: str, layer: int | None = None
    ) -> None:
        self.name, self.layer_count = name, len(layers)
        self._given_names, self._layers = names, layers
        own = layer_number(-1 if layer is None else layer, self)
        super().__init__(names, layers[own](), name=name)
        self.layer = None if layer is None else own
        self.usual_layers = range(self.layer_count) if layer is None else ()

    def read_at(self, layer: int | None, template: str | None, pooling: str | None) -> Space:
        if template or pooling:
            return super().read_at(None, template, pooling)
        space = LayeredSpace(self._given_names, self._layers, self.name, layer)
        space.files = self.files
        return space

    def _info(self) -> Info:
        return replace(super()._info(), details={"layers": self.layer_count})

    def describe_layers(self, layers: Sequence[int]) -> list[str]:
        layers = layers or [self.layer_count - 1 if self.layer is None else self.layer]
        if len(layers) > 1:
            return []
        return [f"Of the layers 0 to {self.layer_count - 1} in {self.name}, layer {layers[0]} is used."]


def from_array(names: Sequence[str] | None, array: Any, name: str = "the vectors") -> Space:
    """Of a matrix, or of layers of them."""
    if is_layers(array):
        return LayeredSpace(names, [partial(_itself, matrix) for matrix in array], name)
    return ImportedSpace(names, array, name=name)


def is_layers(array: Any) -> bool:
    """An array with three axes, or a list of matrices of one shape."""
    if isinstance(array, list | tuple):
        shapes = {tuple(getattr(matrix, "shape", ())) for matrix in array}
        return len(shapes) == 1 and len(shapes.pop()) == 2
    return getattr(array, "ndim", 0) == 3 and len(array) > 0


def layer_number(layer: int, space: Space) -> int:
    """A layer of the space, where -1 is the last."""
    if not space.layer_count:
        raise LexspaceError(f"{space.name} has no layers.")
    if not isinstance(layer, int | np.integer) or not -space.layer_count <= layer < space.layer_count:
        raise LexspaceError(f"{space.name} has layers 0 to {space.layer_count - 1}, and no layer {layer!r}.")
    return int(layer) % space.layer_count


def choose_layers(asked: str | int | Iterable[int], space: Space) -> list[int]:
    """From "all", a text such as "0,2,4-6", a number, or several."""
    if not isinstance(asked, str):
        numbers = list(asked) if isinstance(asked, Iterable) else [asked]
    elif asked.strip().lower() == "all":
        numbers = list(range(space.layer_count))
    else:
        numbers = [layer for part in asked.replace(",", " ").split() for layer in _read_range(part, space)]
    if not numbers:
        raise LexspaceError("name at least one layer, or all.")
    return sorted({layer_number(layer, space) for layer in numbers})


def _read_range(text: str, space: Space) -> range:
    found = _RANGE.fullmatch(text)
    if not found:
        raise LexspaceError(f"layers are all, or numbers such as 0,2,4-6, not {text!r}.")
    first, last = sorted(layer_number(int(end), space) for end in (found[1], found[2] or found[1]))
    return range(first, last + 1)


def _itself(matrix: Any) -> Floats:
    return matrix
