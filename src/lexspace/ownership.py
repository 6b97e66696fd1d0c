"""Which files and folders lexspace wrote. It deletes no others, and overwrites none unless named as the output."""

import json
import re
from pathlib import Path

MANIFEST = "space.json"
FORMAT_NAME = "lexspace"
WORK_LOCK = "build.lock"
WORK_MARK = "work.lock"  # it stays, while some systems remove a lock's file
PARSE_JOURNAL, PARSE_LOCK = ".parse.jsonl", ".parse.lock"

_COUNT_ARRAYS = (
    "spellings|spelling_starts|pos|frequencies|row_starts|columns|counts|collocates|relations"
    "|totals_(noun|verb|adj|adv|other)|forms|form_starts|form_words|form_counts"
)
_TEXT_ARRAYS = (
    "tokens|types|sentences|attachments|attachment_links|arc_starts|arc_ends|arc_kinds|arc_links"
    "|type_numbers|words|labels|relations"
    "|forms|document_starts|arcs"  # of format version 1, as is a part's own table of documents
)
_SPACE_FILE = re.compile(
    rf"({_COUNT_ARRAYS})\.npy|(types|documents)\.parquet|text/\d+/(({_TEXT_ARRAYS})\.npy|documents\.parquet)"
)
_CACHE_ENTRY = re.compile(r"(verified-)?[0-9a-f]{20}(\.[0-9a-f]{8})?")


def is_space(folder: Path) -> bool:
    """Whether lexspace wrote a space here. One whose manifest was damaged is still known by its arrays."""
    try:
        manifest = (folder / MANIFEST).read_bytes()
    except OSError:
        return False
    if (folder / "row_starts.npy").exists() and (folder / "spelling_starts.npy").exists():
        return True
    try:
        facts = json.loads(manifest)
    except ValueError:
        return False
    return isinstance(facts, dict) and facts.get("format") == FORMAT_NAME and "relation_totals" in facts


def is_work_folder(folder: Path) -> bool:
    """Whether a build keeps its parses and partial counts here."""
    return folder.name.endswith(".work") and any((folder / name).exists() for name in (WORK_LOCK, WORK_MARK))


def enclosing_space(path: Path) -> Path | None:
    """The space that a path lies in, if any."""
    return next((folder for folder in path.resolve().parents if is_space(folder)), None)


def space_files(folder: Path) -> list[str]:
    """The files of a space, less its manifest and cache, and less whatever a user has put among them."""
    paths = [*folder.glob("*.npy"), *folder.glob("*.parquet"), *folder.glob("text/*/*")]
    names = [path.relative_to(folder).as_posix() for path in paths]
    return sorted(filter(_SPACE_FILE.fullmatch, names))


def cache_entries(cache: Path) -> list[Path]:
    """What lexspace has stored in a cache folder."""
    return [path for path in cache.glob("*") if _CACHE_ENTRY.fullmatch(path.name)]
