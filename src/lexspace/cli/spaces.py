"""Commands that make, describe, export and serve a space."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexspace
from lexspace.cli.options import Contexts, Csv, Json, Layer, Pooling, Recipe, Space, Template, Weight, Where
from lexspace.cli.output import Output
from lexspace.progress import log

Model = Annotated[str, Option(metavar="NAME", help="The spaCy pipeline that parses raw text.")]
TextColumn = Annotated[str | None, Option(metavar="NAME", help="The column of text in JSON Lines, CSV or Parquet.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, if it is not found by itself.")]
Metadata = Annotated[Path | None, Option(metavar="FILE", help="A sheet of metadata; its first column names the texts.")]
Workers = Annotated[int | None, Option(metavar="N", help="Processes to use.  [default: one a core]")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]


def build(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT...", help="Files or folders: CoNLL-U, CoNLL-X, vertical or raw text.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="SPACE", help="The folder to make.")],
    contexts: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="syntax (the default), paper, window, patterns, edges, or your file. Repeatable."),
    ] = None,
    targets: Annotated[Path | None, Option(metavar="FILE", help="Keep vectors for these words only.")] = None,
    names: Annotated[Path | None, Option(metavar="FILE", help="Names that each count as one word.")] = None,
    where: Where = None,
    no_sentences: Annotated[bool, Option("--no-sentences", help="Keep no corpus text in the space.")] = False,
    skip_bad: Annotated[bool, Option("--skip-bad", help="Drop and count malformed sentences.")] = False,
    encoding: Encoding = None,
    columns: Annotated[str | None, Option(metavar="LIST", help="The order of a vertical file's columns.")] = None,
    model: Model = "en_core_web_sm",
    text_column: TextColumn = None,
    metadata: Metadata = None,
    workers: Workers = None,
    memory: Annotated[str | None, Option(metavar="SIZE", help="A budget for all processes, such as 4GB.")] = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Count a corpus's words in their contexts, and store the space."""
    space = lexspace.build(
        inputs,
        output,
        contexts=contexts or "syntax",
        targets=targets,
        names=names,
        where=where,
        sentences=not no_sentences,
        skip_bad=skip_bad,
        encoding=encoding,
        columns=columns,
        model=model,
        text_column=text_column,
        metadata=metadata,
        workers=workers,
        memory=memory,
        scheduler=scheduler,
    )
    Output(as_json).show(space.info(), relations=False)


def parse(
    texts: Annotated[list[Path], Argument(metavar="TEXT...", help="Files or folders of raw text.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the CoNLL-U files.")],
    model: Model = "en_core_web_sm",
    encoding: Encoding = None,
    text_column: TextColumn = None,
    metadata: Metadata = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Parse raw text into CoNLL-U files."""
    parsed = lexspace.parse(
        texts,
        output,
        model=model,
        workers=workers,
        scheduler=scheduler,
        encoding=encoding,
        text_column=text_column,
        metadata=metadata,
    )
    Output(as_json).show(parsed)


def info(
    space: Space,
    layer: Layer = None,
    template: Template = None,
    pooling: Pooling = None,
    as_json: Json = False,
    csv: Csv = None,
) -> None:
    """Show what a space holds, and how it was built."""
    output = Output(as_json, csv, named=[space])
    output.show(lexspace.load(space, layer=layer, template=template, pooling=pooling).info())


def export(
    space: Space,
    path: Annotated[Path, Argument(metavar="OUT", help="The file to write: .txt, .vec, .bin, .npz, .mat or .tsv.")],
    format: Annotated[
        str | None, Option(metavar="NAME", help="text, binary, npz, cluto or triples.  [default: by extension]")
    ] = None,
    words: Annotated[Path | None, Option(metavar="FILE", help="Export these words only.")] = None,
    recipe: Recipe = None,
    contexts: Contexts = None,
    weight: Weight = None,
    as_json: Json = False,
) -> None:
    """Write word2vec text or binary, .npz, a CLUTO matrix or triples."""
    output = Output(as_json, named=[space, words, contexts], written=path)
    output.show(
        lexspace.export(space, path, format=format, words=words, recipe=recipe, contexts=contexts, weight=weight)
    )


def explore(
    space: Space,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="0 takes any free port.  [default: 8642 if free]")
    ] = None,
    no_open: Annotated[bool, Option("--no-open", help="Do not open a browser.")] = False,
    as_json: Json = False,
) -> None:
    """Browse a space in a local web page."""
    from lexspace.views.explorer import explore

    with explore(space, port, open_browser=not no_open) as explorer:
        print(json.dumps({"url": explorer.url}) if as_json else explorer.url, flush=True)
        log.info("Press Ctrl-C to stop.")
        explorer.wait()
