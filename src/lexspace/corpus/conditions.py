"""The choice of sentences by their metadata, as `--where` makes it."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import TypeAlias

from lexspace.errors import LexspaceError

Conditions: TypeAlias = dict[str, list[str]]
Where: TypeAlias = str | Iterable[str] | Mapping[str, object] | None


def read_conditions(where: Where) -> Conditions:
    """`KEY=VALUE` strings, or a mapping, as the values allowed for each key."""
    conditions: Conditions = {}
    for condition in _as_strings(where):
        key, equals, value = condition.partition("=")
        if not (equals and key.strip()):
            raise LexspaceError(f"--where takes KEY=VALUE, such as genre=news, not {condition!r}.")
        conditions.setdefault(key.strip(), []).append(value.strip())
    return {key: sorted(values) for key, values in sorted(conditions.items())}


def meets(metadata: dict[str, str], conditions: Conditions) -> bool:
    """Every key must have one of its values."""
    return all(any(_has(metadata, key, value) for value in values) for key, values in conditions.items())


def _has(metadata: dict[str, str], key: str, value: str) -> bool:
    if metadata.get(key) == value:
        return True
    # A file may be named without its extensions.
    return key == "file" and f"{PurePath(metadata['file']).name}.".startswith(f"{value}.")


def _as_strings(where: Where) -> Iterable[str]:
    if isinstance(where, str):
        return [where]
    if not isinstance(where, Mapping):
        return where or []
    lists = {key: values if isinstance(values, list | tuple | set) else [values] for key, values in where.items()}
    return [f"{key}={value}" for key, values in lists.items() for value in values]
