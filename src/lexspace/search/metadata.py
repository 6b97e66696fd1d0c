"""Conditions on a stored corpus's metadata, with a word of help where one cannot be what was meant."""

from collections.abc import Sequence
from difflib import get_close_matches

import polars as pl

from lexspace.arrays import Bools
from lexspace.corpus.conditions import Condition, meeting, periods, verdicts
from lexspace.errors import LexspaceError, counted, examples
from lexspace.notes import note
from lexspace.space.text.documents import Documents

_NAMED = 12


def chosen_stretches(documents: Documents, conditions: Sequence[Condition], space_name: str) -> Bools:
    columns = {condition.key: metadata_column(documents, condition.key, space_name) for condition in conditions}
    conditions = [own for condition in conditions for own in _as_spelt(condition, columns[condition.key])]
    chosen = meeting(conditions, columns)
    if not chosen.any():
        has = "; ".join(f"{key} is {_some_values(values)}" for key, values in columns.items())
        raise LexspaceError(f"no sentence of {space_name} has {', '.join(map(str, conditions))}. There, {has}.")
    for condition in conditions:
        _note_what_is_left_out(condition, columns[condition.key], documents)
    return chosen


def metadata_column(documents: Documents, key: str, space_name: str, also: Sequence[str] = ()) -> pl.Series:
    """A key's value in each stretch, with the key in any case. `also` names what else the caller would have taken."""
    metadata = documents.metadata
    in_any_case = [own for own in metadata if own.lower() == key.lower()]
    if key in metadata or in_any_case:
        return metadata[key if key in metadata else in_any_case[0]]
    if key.lower() == "year" and (dates := [own for own in metadata if own.lower() == "date"]):
        note(f"The year is taken from {dates[0]!r}.")
        _note_unread_dates(dates[0], metadata[dates[0]])
        return periods(metadata[dates[0]].cast(pl.String), by_day=False).str.head(4).cast(pl.Int64)
    known = [*also, *metadata]
    near = get_close_matches(key, known)
    advice = f"Did you mean: {', '.join(near)}?" if near else f"There are: {examples(known, 3 * _NAMED)}."
    raise LexspaceError(f"{space_name} has no metadata {key!r}. {advice}")


def _as_spelt(condition: Condition, values: pl.Series) -> list[Condition]:
    """A value that the corpus has only in another case is taken as it is spelt there."""
    if condition.is_order or verdicts(condition._replace(operator="="), values).any():
        return [condition]
    texts = values.cast(pl.String)
    spellings = texts.filter(texts.str.to_lowercase() == condition.value.lower()).unique(maintain_order=True)
    if len(spellings):
        note(f"{condition} is taken as {examples(spellings)}.")
    else:
        note(f"No sentence has {condition.key}={condition.value}. There is {_some_values(values)}.")
    return [condition._replace(value=spelling) for spelling in spellings] or [condition]


def _note_what_is_left_out(condition: Condition, values: pl.Series, documents: Documents) -> None:
    if not condition.is_order:
        if condition.names_period:
            _note_unread_dates(condition.key, values)
        return
    has_no_place = verdicts(condition, values).is_null()
    if has_no_place.any():
        number = counted(len(set(documents.numbers[has_no_place.to_numpy()])), "document")
        odd = values.filter(has_no_place).drop_nulls().unique(maintain_order=True)
        such = f" or one such as {examples(odd, 3)}" if len(odd) else ""
        note(f"{condition} leaves out {number} with no {condition.key}{such}.")


def _note_unread_dates(key: str, values: pl.Series) -> None:
    texts = values.cast(pl.String).drop_nulls().unique(maintain_order=True)
    unread = texts.filter(periods(texts, by_day=False).is_null())
    if values.dtype == pl.String and 0 < len(unread) < len(texts):
        note(f"These values of {key} are not read as dates: {examples(unread)}.")


def _some_values(values: pl.Series) -> str:
    if values.dtype != pl.String:
        return f"from {values.min()!s} to {values.max()!s}"
    return examples(values.drop_nulls().unique(maintain_order=True), _NAMED)
