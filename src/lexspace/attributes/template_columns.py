"""The columns of a table that a language model's template names."""

from lexspace.errors import LexspaceError, counted, examples
from lexspace.formats.language_models.space import ModelSpace
from lexspace.inputs.entities.layouts import TableLayout
from lexspace.inputs.entities.matrix import labels_of
from lexspace.inputs.tables.spellings import same_name
from lexspace.notes import note, warn
from lexspace.space.base import Space


def template_cells(space: ModelSpace, layout: TableLayout) -> dict[str, list[str]]:
    """Each entity's text for each field of the template, but for those that stand for its name."""
    cells = {}
    for field, column in _columns(space, layout).items():
        cells[field] = [", ".join(labels).strip() for labels in labels_of(layout, column)]
        if empty := cells[field].count(""):
            warn(
                f"{column!r} is empty for {counted(empty, 'entity', 'entities')}, and so is its place in the template."
            )
    return cells


def given_away(space: Space | None, layout: TableLayout) -> list[str]:
    """The attributes that the model is told, and that it would be no feat to predict."""
    if not isinstance(space, ModelSpace):
        return []
    attributes = {source.name for source in layout.sources}
    told = [column for column in _columns(space, layout).values() if column in attributes]
    if told:
        note(f"The template tells the model {examples(told)}, which is therefore not predicted.")
    return told


def _columns(space: ModelSpace, layout: TableLayout) -> dict[str, str]:
    """The column that each field names, in whatever case."""
    headings = [*layout.table.cells.columns, *(source.name for source in layout.sources)]
    heading_of = {same_name(heading).casefold(): heading for heading in reversed(headings)}
    columns = {}
    for field in space.template.columns:
        column = field if field in headings else heading_of.get(same_name(field).casefold())
        if column is None:
            known = examples(dict.fromkeys(headings), 12)
            raise LexspaceError(f"the template names {field!r}, but the columns of {layout.table.name} are {known}.")
        if column != layout.entity_column:
            columns[field] = column
    return columns
