"""Word spaces with named contexts: neighbours, word sketches, classes and facts, with their evidence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Names load on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "LexspaceError": "errors",
    "Recipe": "space.recipe",
    "Space": "space.base",
    "load": "space.loading",
}
__all__ = ["LexspaceError", "Recipe", "Space", "load"]

if TYPE_CHECKING:
    from lexspace.errors import LexspaceError
    from lexspace.space.base import Space
    from lexspace.space.loading import load
    from lexspace.space.recipe import Recipe


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexspace' has no attribute {name!r}")
    return getattr(import_module(f"lexspace.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
