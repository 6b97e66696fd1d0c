"""Where a command's result goes."""

import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import typer

from lexspace.cli.messages import command_line, not_yet_seen
from lexspace.errors import LexspaceError
from lexspace.outputs.files import check_output_file
from lexspace.progress import log
from lexspace.results import Result


class Output:
    """Made before the work, so that a file that cannot be written costs no time.

    `named` holds all else that the command reads; `written` is a file that the command writes by itself.
    """

    def __init__(
        self,
        as_json: bool,
        csv: Path | None = None,
        report: Path | None = None,
        named: Iterable[object] = (),
        written: Path | None = None,
    ) -> None:
        self.as_json, self.csv, self.report = as_json, csv, report
        inputs = [_local(name) for name in named]
        paths = [path for path in (written, csv, report) if path]
        if len({path.resolve() for path in paths}) < len(paths):
            raise LexspaceError("two outputs have the same name. Give each its own.")
        for path in paths:
            check_output_file(path, inputs)
        if report and report.suffix.lower() not in (".html", ".htm"):
            raise LexspaceError(f"a report is a web page, so end its name in .html, which {report} does not.")
        if csv:
            from lexspace.outputs.tables import check_table_suffix

            check_table_suffix(csv)

    def show(self, result: Result, **options: bool) -> None:
        """Files come first, so that a closed pipe does not lose them. `options` go to the result's page."""
        if self.csv:
            from lexspace.views.data import save_table

            save_table(result, self.csv)
            log.info("Wrote %s", self.csv)
        if self.report:
            from lexspace.views.html import save_report

            save_report(replace(result, call=command_line.get()), self.report)
            log.info("Wrote %s", self.report)
        unicode = (getattr(sys.stdout, "encoding", None) or "utf-8").lower().startswith("utf")
        if self.as_json:
            from lexspace.views.data import json_pieces

            sys.stdout.writelines(json_pieces(result, ascii_only=not unicode))
            print()
        else:
            from lexspace.views.pages import page_of
            from lexspace.views.terminal import Terminal

            result = replace(result, notes=not_yet_seen(result.notes))
            terminal = Terminal(shutil.get_terminal_size().columns, _wants_colour(), unicode)
            for text in terminal.pieces(page_of(result, **options)):
                typer.echo(text, sys.stdout, color=terminal.colour)


def _wants_colour() -> bool:
    able = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    return bool(able or os.environ.get("FORCE_COLOR")) and not os.environ.get("NO_COLOR")


def _local(name: object) -> object:
    """A space may be a folder behind a prefix, as in spacy:FOLDER."""
    return name.partition(":")[2] if isinstance(name, str) and name.startswith(("spacy:", "hf:")) else name
