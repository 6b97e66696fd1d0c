"""The sentences of all parts, gathered into the space."""

import os
import shutil
from pathlib import Path
from typing import Any

from lexspace.building.numbering import Numbering
from lexspace.space.storage import save_arrays
from lexspace.space.text import Segment


def gather_text(numbering: Numbering, files: list[Path], target: Path) -> dict[str, Any]:
    """Bring the parts' sentences into the space. Returns their order, which is that of the corpus."""
    place_of_file = {str(path): at for at, path in enumerate(files)}
    ranges = [(part, own) for part in range(len(numbering.parts)) for own in numbering.parts[part].ranges]
    ranges.sort(key=lambda pair: (place_of_file[pair[1].path], pair[1].start))

    numbers: dict[int, int] = {}  # the space's number for each part that has text
    documents_before: list[int] = []
    segments: list[Segment] = []
    documents = 0  # so far in the present file
    for part, own in ranges:
        if not own.start:
            documents = 0
        if own.stop > own.first:
            if part not in numbers:
                numbers[part] = len(numbers)
                documents_before.append(documents)
                _link_part(numbering, part, target / "text" / str(numbers[part]))
            _append(segments, Segment(numbers[part], own.first, own.stop))
        documents += own.documents
    return {"segments": segments, "documents_before": documents_before}


def _append(segments: list[Segment], segment: Segment) -> None:
    if segments and (segments[-1].part, segments[-1].stop) == (segment.part, segment.first):
        segments[-1] = segments[-1]._replace(stop=segment.stop)
    else:
        segments.append(segment)


def _link_part(numbering: Numbering, part: int, folder: Path) -> None:
    folder.mkdir(parents=True)
    for file in (numbering.folder(part) / "text").iterdir():
        try:
            os.link(file, folder / file.name)
        except OSError:  # a file system without hard links
            shutil.copyfile(file, folder / file.name)
    save_arrays(folder, words=numbering.words(part), relations=numbering.relation_numbers(part))
