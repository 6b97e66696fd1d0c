"""The record, kept in the output folder, of which text each file holds and which files are finished."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lexspace.outputs.files import replacing
from lexspace.parsing.tasks import ParsedFile

_JOURNAL = ".parse.jsonl"
_OWN_NAME = re.compile(r"\d+-[0-9a-f]{16}\.conllu\.gz")


@dataclass
class Plan:
    inputs: str | None = None
    """A digest of the input files' sizes and times, and of the options. None for strings and `Doc`s."""
    model: str | None = None
    documents: int = 0
    files: dict[str, list[str]] = field(default_factory=dict)
    """In corpus order, the name of each output file and the digests of the sections of text that it holds."""


class Journal:
    """Its first line is the plan. A line follows for each file, written just before the file appears."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.plan = Plan()
        self._entries: dict[str, dict[str, int]] = {}
        # Whatever cannot be read, such as a line torn by a crash, counts as not done.
        with suppress(FileNotFoundError, ValueError, TypeError), (folder / _JOURNAL).open("rb") as file:
            plan = Plan(**json.loads(file.readline()))
            if all(map(_OWN_NAME.fullmatch, plan.files)):
                self.plan = plan
                for line in file:
                    self._entries.update(json.loads(line))

    def is_finished(self, name: str) -> bool:
        path = self.folder / name
        return name in self._entries and path.is_file() and path.stat().st_size == self._entries[name]["bytes"]

    def total(self, count: str) -> int:
        return sum(self._entries[name][count] for name in self.plan.files)

    def adopt(self, plan: Plan) -> None:
        """Replace the plan, and remove the files that only the old one had, and any that a crash left half written."""
        for name in [path.name for path in self.folder.iterdir()]:
            scratch_of = name.split(".", 2)[-1] if name.startswith(".") else None
            if (name in self.plan.files and name not in plan.files) or scratch_of in self.plan.files:
                (self.folder / name).unlink()
        self.plan = plan
        self._entries = {name: entry for name, entry in self._entries.items() if name in plan.files}
        with replacing(self.folder / _JOURNAL) as scratch:
            scratch.write_text(f"{json.dumps(asdict(plan))}\n{json.dumps(self._entries)}\n")

    def add(self, name: str, shard: ParsedFile) -> None:
        self._entries[name] = {"tokens": shard.tokens, "sentences": shard.sentences, "bytes": len(shard.data)}
        with (self.folder / _JOURNAL).open("a") as file:
            file.write(json.dumps({name: self._entries[name]}) + "\n")
        with replacing(self.folder / name) as scratch:
            scratch.write_bytes(shard.data)
