"""`lexspace demo`: the main jobs on bundled data, printed command by command so that it serves as a tutorial."""

import shlex
from contextlib import chdir
from pathlib import Path

import typer

from lexspace.cli.running import main
from lexspace.errors import LexspaceError
from lexspace.outputs.files import writing

_DATA = Path(__file__).parents[1] / "data"
_MARK = ".lexspace-demo"
_FILES = ("sample.conllu", "sample-nouns.tsv", "nouns.tsv", "countries.csv")
_STEPS = {
    "Count the contexts of every word in a small parsed corpus.": "build sample.conllu -o sample.space",
    "Put some nouns into classes.": "cluster sample.space sample-nouns.tsv",
    "Every count leads to its sentences.": "lines sample.space violin --relation object_of",
    "`starter` is a bundled space, counted from Wikipedia.": "similar starter violin -n 5",
    "A word's typical company.": "sketch starter coffee -n 4 --report sketch.html",
    "More nouns. Their known classes only score the result.": "cluster starter nouns.tsv --report classes.html",
    "Which facts about countries do the vectors know?": "probe starter countries.csv --report probe.html",
    "Fill the table's gaps.": "fill starter countries.csv -o countries-filled.csv --report fill.html",
}


def run_demo(folder: Path) -> None:
    if any(folder.glob("*")) and not (folder / _MARK).exists():
        raise LexspaceError(f"{folder} holds other files, which the demo might overwrite. Name another with --folder.")
    with writing(folder / _MARK) as file:
        file.write(b"`lexspace demo` writes its reports and its filled table here anew at each run.\n")
    for name in _FILES:
        if not (folder / name).exists():  # the user may have edited it to see what happens
            with writing(folder / name) as file:
                file.write((_DATA / name).read_bytes())
    typer.secho(f"$ cd {shlex.quote(str(folder))}", bold=True)
    with chdir(folder):
        for purpose, command in _STEPS.items():
            typer.secho(f"\n# {purpose}", dim=True)
            typer.secho(f"$ lexspace {command}", bold=True)
            if status := main(command.split()):
                raise typer.Exit(status)
    typer.echo(f"\nOpen the reports in {folder}, or try: lexspace explore starter")
