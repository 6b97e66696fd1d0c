"""`Result.save`: the view that a file's extension asks for."""

from pathlib import Path

from lexspace.errors import LexspaceError
from lexspace.inputs.files import PathLike, suffix
from lexspace.outputs.files import check_output_file, writing
from lexspace.outputs.tables import TABLE_SUFFIXES
from lexspace.results import Result
from lexspace.views.data import json_pieces, save_table
from lexspace.views.html import save_report


def save(result: Result, path: PathLike) -> None:
    extension = suffix(Path(path))
    check_output_file(path, result.inputs)
    if extension in (".html", ".htm"):
        save_report(result, path)
    elif extension == ".json":
        with writing(path) as file:
            file.writelines(piece.encode() for piece in json_pieces(result))
            file.write(b"\n")
    elif extension in TABLE_SUFFIXES:
        save_table(result, path)
    else:
        known = ", ".join((".html", ".json", *TABLE_SUFFIXES))
        raise LexspaceError(f"cannot tell the format of {path}. End it in one of: {known}.")
