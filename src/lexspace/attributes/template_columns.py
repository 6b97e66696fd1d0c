"""The columns of a table that a language model's template names."""

from lexspace.errors import LexspaceError, counted, examples
from lexspace.inputs.entities.layouts import TableLayout
from lexspace.inputs.entities.matrix import labels_of
from lexspace.inputs.tables.spellings import same_name
from lexspace.notes import note, warn
from lexspace.space.base import Space


def template_cells(space: Space, layout: TableLayout) -> dict[str, list[str]]:
    """Each entity's text for each field of the template, but for those that stand for its name."""
    cells = {}
    for field, column in _columns(space, layout).items():
        values = labels_of(layout, column)
        cells[field] = [", ".join(own).strip() for own in values]
        if several := [text for text, own in zip(cells[field], values, strict=True) if len(own) > 1]:
            warn(
                f"{column!r} has several values for one entity, and the template gets them all: {examples(several, 1)}."
            )
        if empty := cells[field].count(""):
            warn(
                f"{column!r} is empty for {counted(empty, 'entity', 'entities')}, and so is its place in the template."
            )
    return cells


def given_away(space: Space | None, layout: TableLayout) -> list[str]:
    """The attributes that the model is told, and that it would be no feat to predict."""
    if space is None or not space.template_fields:
        return []
    attributes = {source.name for source in layout.sources}
    columns = _columns(space, layout)
    unseen = space.unseen_fields([field for field in space.template_fields if field not in columns])
    if unseen:
        warn(f"A causal model cannot see {examples(unseen)}, which comes after the name. Put it before the name.")
    told = [column for field, column in columns.items() if column in attributes and field not in unseen]
    if told:
        note(f"The template tells the model {examples(told)}, which is therefore not predicted.")
    return told


def _columns(space: Space, layout: TableLayout) -> dict[str, str]:
    """The column that each field names, in whatever case."""
    headings = [*layout.table.cells.columns, *(source.name for source in layout.sources)]
    heading_of = {same_name(heading).casefold(): heading for heading in reversed(headings)}
    columns = {}
    for field in filter(None, space.template_fields):
        column = field if field in headings else heading_of.get(same_name(field).casefold())
        if column is None:
            known = examples(dict.fromkeys(headings), 12)
            raise LexspaceError(f"the template names {field!r}, but the columns of {layout.table.name} are {known}.")
        if column != layout.entity_column:
            columns[field] = column
    return columns
