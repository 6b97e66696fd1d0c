"""Pages about a space as a whole, and about the files that commands write."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexspace.views.blocks import Block, Column, Facts, Page, TableBlock
from lexspace.views.pages import phrases as say
from lexspace.views.pages.glossary import relation_heading

if TYPE_CHECKING:
    from lexspace.building.parse import Parsed
    from lexspace.formats.export import Export
    from lexspace.space.answers import Info

_KINDS = {
    "counts": "counts over named contexts",
    "vectors": "dense vectors",
    "matrix": "a matrix of final weights",
    "encoder": "a model that gives any name a vector",
}
_DETAILS = {"contexts": "built with", "lexspace": "lexspace version"}
_RELATIONS_NAMED = 12


def info(result: "Info", relations: bool = True) -> Page:
    dimensions = "dimensions" if result.kind in ("vectors", "encoder") else "contexts"
    facts = {"tokens": result.tokens, "sentences": result.sentences, "words": result.words, dimensions: result.contexts}
    facts |= {_DETAILS.get(name, name.replace("_", " ")): value for name, value in (result.details or {}).items()}
    blocks: list[Block] = [Facts([(name, _detail(value)) for name, value in facts.items() if value is not None])]
    if relations and result.relations is not None:
        rows = [
            [
                part["context"][0],
                say.amount(sum(part["count"])),
                relation_heading(part["relation"][0]),
                say.listed(part["relation"], _RELATIONS_NAMED),
            ]
            for part in result.relations.partition_by("context")
        ]
        columns = [
            Column("context"),
            Column("count", "number"),
            Column("such as", "prose"),
            Column("relations", "prose"),
        ]
        blocks.append(TableBlock("Contexts", columns, rows, len(rows)))
    return Page(result.name, _KINDS.get(result.kind, result.kind), blocks)


def parsed(result: "Parsed") -> Page:
    facts = {"tokens": result.tokens, "sentences": result.sentences, "documents": result.documents}
    files = say.counted(len(result.files), "CoNLL-U file")
    summary = say.summary(files, f"{result.reused:,} kept from an earlier run" if result.reused else "")
    folder = Path(result.files[0]).parent
    return Page(f"Parsed into {folder}", summary, [Facts([(name, f"{value:,}") for name, value in facts.items()])])


def export(result: "Export") -> Page:
    size = say.counted(result.words, "word"), say.counted(result.contexts, "dimension")
    notes = say.lookup_notes(result.missing, result.approximate)
    return Page(f"Wrote {', '.join(result.files)}", say.summary(result.format, *size), notes)


def _detail(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case dict():
            return "; ".join(f"{name} = {_detail(wanted)}" for name, wanted in value.items())
        case list() | tuple():
            return ", ".join(map(_detail, value))
    return str(value)
