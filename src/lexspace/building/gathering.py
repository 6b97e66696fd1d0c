"""The sentences of all parts, gathered into the space."""

import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from lexspace.building.numbering import Numbering


def gather_text(numbering: Numbering, files: list[Path], target: Path) -> dict[str, Any]:
    """Bring the parts' sentences into the space. Returns their order, which is that of the corpus."""
    rank = {str(path): at for at, path in enumerate(files)}
    spans = sorted(
        (rank[span.path], span.start, part, span) for part, own in enumerate(numbering.parts) for span in own.spans
    )
    numbers: dict[int, int] = {}
    documents_before: list[int] = []
    segments: list[list[int]] = []
    documents = 0
    for _, start, part, span in spans:
        documents = documents if start else 0
        if not numbering.parts[part].tokens:  # --where has left nothing of it
            documents += span.documents
            continue
        if part not in numbers:
            numbers[part] = len(numbers)
            documents_before.append(0)
            _link_part(numbering, part, target / "text" / str(numbers[part]))
        if start:
            documents_before[numbers[part]] = documents
        documents += span.documents
        if segments and segments[-1][::2] == [numbers[part], span.first]:
            segments[-1][2] = span.stop
        elif span.stop > span.first:
            segments.append([numbers[part], span.first, span.stop])
    return {"segments": segments, "documents_before": documents_before}


def _link_part(numbering: Numbering, part: int, folder: Path) -> None:
    folder.mkdir(parents=True)
    for file in (numbering.folder(part) / "text").iterdir():
        try:
            os.link(file, folder / file.name)
        except OSError:  # a file system without hard links
            shutil.copyfile(file, folder / file.name)
    np.save(folder / "words.npy", numbering.words(part))
    np.save(folder / "relations.npy", numbering.relation_numbers(part))
