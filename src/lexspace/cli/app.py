"""The commands, in the order in which the help lists them."""

from pathlib import Path
from typing import Annotated

import typer

from lexspace import __version__
from lexspace.cli import attributes, clustering, lexicon, search, spaces

# Rich's help pages would double the time to start.
app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"lexspace {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Which words belong together, and why? What do their vectors know?

    To see it work, run: lexspace demo
    """


def demo(folder: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("lexspace-demo")) -> None:
    """Run the main jobs on bundled data, offline."""
    from lexspace.cli.demo import run_demo

    run_demo(folder)


for command in (
    spaces.build,
    spaces.parse,
    spaces.info,
    lexicon.similar,
    lexicon.sketch,
    lexicon.senses,
    lexicon.compare,
    search.lines,
    search.frequency,
    search.words,
    clustering.cluster,
    clustering.ablate,
    lexicon.evaluate,
    attributes.probe,
    attributes.fill,
    spaces.export,
    spaces.explore,
    demo,
):
    app.command()(command)
