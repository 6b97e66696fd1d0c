"""The call that made a result, written so that a reader of its report could make it again."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

_MOST_ITEMS, _LONGEST_TEXT = 5, 300


def write_call(name: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    """`name` is that of a function, or of a method with its class.

    >>> write_call("cluster", ["starter", list("abcdefg")], {"k": 2, "recipe": None})
    "lexspace.cluster('starter', ['a', 'b', 'c', 'd', 'e', … 7 in all], k=2)"
    >>> write_call("words", ["my.space"], {"where": {"genre": "news"}})
    "lexspace.words('my.space', where={'genre': 'news'})"
    """
    owner, _, name = name.rpartition(".")
    written = list(map(_write, arguments))
    written += [f"{key}={_write(value)}" for key, value in keywords.items() if value is not None]
    home = f"lexspace.load({written.pop(0)})" if owner else "lexspace"
    return f"{home}.{name}({', '.join(written)})"


def _write(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        text = os.fspath(value)
        return repr(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…")
    if value is None or isinstance(value, int | float):
        return str(value)
    if hasattr(value, "has_counts"):  # a space
        return repr(value.name)
    if isinstance(value, list | tuple):
        return "[" + _first_of(map(_write, value), len(value)) + "]"
    if isinstance(value, Mapping):
        pairs = (f"{_write(key)}: {_write(item)}" for key, item in value.items())
        return "{" + _first_of(pairs, len(value)) + "}"
    if hasattr(value, "shape"):
        return f"<{type(value).__name__} of {' × '.join(f'{size:,}' for size in value.shape)}>"
    return repr(value) if type(value).__name__ == "Recipe" else f"<{type(value).__name__}>"


def _first_of(items: Iterable[str], size: int) -> str:
    written = ", ".join(islice(items, _MOST_ITEMS))
    return f"{written}, … {size:,} in all" if size > _MOST_ITEMS else written
