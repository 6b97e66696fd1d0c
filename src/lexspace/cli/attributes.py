"""Commands that predict a table's attributes from vectors."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexspace
from lexspace.cli.options import Contexts, Csv, Json, Layer, Pooling, Recipe, Report, Seed, Template, Weight
from lexspace.cli.output import Output
from lexspace.errors import LexspaceError

Sheet = Annotated[str | None, Option(metavar="NAME", help="Of a workbook.  [default: the first with a table]")]
Entity = Annotated[str | None, Option(metavar="COLUMN", help="The column of names.  [default: inferred]")]
Exclude = Annotated[list[str] | None, Option(metavar="COLUMN", help="Leave a column out. Repeatable.")]
Kinds = Annotated[
    list[str] | None,
    Option("--kind", metavar="COLUMN=KIND", help="number, date, boolean, category or categories. Repeatable."),
]
Aliases = Annotated[Path | None, Option(metavar="FILE", help="A table of names, and the words to look up for them.")]
MinCount = Annotated[int, Option(metavar="N", help="Drop attributes that fewer entities have.")]


def probe(
    spaces: Annotated[
        list[str],
        Argument(metavar="SPACE…", help="Built spaces, vectors, spacy:NAME, hf:NAME, or layers in a .npy file."),
    ],
    table: Annotated[Path, Argument(metavar="TABLE", help="Entities and their attributes, long or wide.")],
    layers: Annotated[str | None, Option(metavar="LIST", help="A model's layers: all, or such as 0,2,4-6.")] = None,
    template: Template = None,
    pooling: Pooling = None,
    splits: Annotated[int, Option(metavar="N", help="Random splits to average over.")] = 1,
    seed: Seed = 0,
    split_column: Annotated[str | None, Option(metavar="COLUMN", help="A column that holds your own split.")] = None,
    group_by: Annotated[str | None, Option(metavar="COLUMN", help="Keep its groups within one split.")] = None,
    only: Annotated[list[str] | None, Option(metavar="COLUMN", help="Probe only this column. Repeatable.")] = None,
    sheet: Sheet = None,
    entity: Entity = None,
    exclude: Exclude = None,
    kinds: Kinds = None,
    aliases: Aliases = None,
    min_count: MinCount = 15,
    recipe: Recipe = None,
    contexts: Contexts = None,
    weight: Weight = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Measure which attributes of a table the vectors encode, and in which space or layer."""
    if layers and table.name.isdecimal() and not table.exists():
        raise LexspaceError("write the layers with commas and without spaces, as in --layers 0,2,4.")
    output = Output(as_json, csv, report, [*spaces, table, aliases, contexts])
    result = lexspace.probe(
        spaces,
        table,
        layers=layers,
        template=template,
        pooling=pooling,
        splits=splits,
        seed=seed,
        split_column=split_column,
        group_by=group_by,
        only=only or (),
        sheet=sheet,
        entity=entity,
        exclude=exclude or (),
        kinds=_kinds(kinds),
        aliases=aliases,
        min_count=min_count,
        recipe=recipe,
        contexts=contexts,
        weight=weight,
    )
    output.show(result)


def fill(
    inputs: Annotated[
        list[str], Argument(metavar="[SPACE] TABLE", help="Without a space, only the table's known cells are used.")
    ],
    path: Annotated[Path, Option("--output", "-o", metavar="OUT", help="The filled table to write.")],
    layer: Layer = None,
    template: Template = None,
    pooling: Pooling = None,
    seed: Seed = 0,
    sheet: Sheet = None,
    entity: Entity = None,
    exclude: Exclude = None,
    kinds: Kinds = None,
    aliases: Aliases = None,
    min_count: MinCount = 15,
    recipe: Recipe = None,
    contexts: Contexts = None,
    weight: Weight = None,
    as_json: Json = False,
    csv: Csv = None,
    report: Report = None,
) -> None:
    """Predict the unknown cells of a table, with their uncertainty."""
    if len(inputs) > 2:
        raise LexspaceError(f"fill takes a table, or a space and a table, not {len(inputs)} arguments.")
    output = Output(as_json, csv, report, [*inputs, aliases, contexts], written=path)
    if len(inputs) == 1 and (layer is not None or template or pooling):
        raise LexspaceError("--layer, --template and --pooling need a model, named before the table.")
    result = lexspace.fill_table(
        lexspace.load(inputs[0], layer=layer, template=template, pooling=pooling) if len(inputs) == 2 else None,
        inputs[-1],
        output=path,
        seed=seed,
        sheet=sheet,
        entity=entity,
        exclude=exclude or (),
        kinds=_kinds(kinds),
        aliases=aliases,
        min_count=min_count,
        recipe=recipe,
        contexts=contexts,
        weight=weight,
    )
    output.show(result)


def _kinds(given: list[str] | None) -> dict[str, str]:
    for item in given or ():
        if "=" not in item:
            raise LexspaceError(f"--kind takes COLUMN=KIND, such as code=category, not {item!r}.")
    return dict(item.rsplit("=", 1) for item in given or ())
