"""The text of one run, cut into sections that are known by their content, and dealt out to output files."""

import hashlib
import marshal
from collections.abc import Iterable, Sequence
from itertools import count
from typing import IO, NamedTuple

from lexspace.parsing.passages import Passage
from lexspace.parsing.tasks import packed

_FORMAT = 2  # raise it when the same passages are to give other CoNLL-U
_SECTION_SIZE = 50_000  # bytes of text
_FILE_SIZE = 900_000  # about 180,000 tokens
_FEWEST_FILES = 64  # so that a modest corpus keeps all cores busy
_SAMPLE_POINTS = 20
_SAMPLE_SHARE, _SMALLEST_SAMPLE, _LARGEST_SAMPLE = 0.005, 4_000, 40_000  # the sample is parsed twice


class _Section(NamedTuple):
    start: int
    stop: int
    size: int


def digest(*values: object) -> str:
    return hashlib.sha256(ascii((_FORMAT, values)).encode()).hexdigest()[:16]


class Sections:
    """Reads all sources once, so that a bad file stops the run before any parsing. The text waits in `spool`."""

    def __init__(self, sources: Iterable[Iterable[Passage]], spool: IO[bytes]) -> None:
        self._spool = spool
        self._sections: dict[str, _Section] = {}
        self.documents = 0
        self.keys: dict[str, None] = {}
        self.need_model = False
        for source in sources:  # no section spans two, so adding a file leaves the others' sections as they were
            for passages in packed(source, lambda passage: passage.size, _SECTION_SIZE):
                start = spool.tell()
                data = marshal.dumps([tuple(passage) for passage in passages], 2)  # later versions vary by identity
                spool.write(data)
                size = sum(passage.size for passage in passages)
                self._sections[hashlib.sha256(data).hexdigest()[:24]] = _Section(start, spool.tell(), size)
                openings = [passage for passage in passages if passage.number == 1]
                self.documents += len(openings)
                self.keys |= dict.fromkeys(key for passage in openings for key in passage.keys)
                self.need_model |= not all(passage.parsed for passage in passages)

    def size(self, keys: Iterable[str]) -> int:
        return sum(self._sections[key].size for key in keys)

    def passages(self, keys: Iterable[str]) -> list[Passage]:
        found: list[Passage] = []
        for start, stop, _ in map(self._sections.__getitem__, keys):
            self._spool.seek(start)
            found += map(Passage._make, marshal.loads(self._spool.read(stop - start)))
        return found

    def sample(self, keys: Sequence[str]) -> list[Passage]:
        """Some unparsed text from evenly spaced points of these sections."""
        total = self.size(keys)
        wanted = min(max(int(_SAMPLE_SHARE * total), _SMALLEST_SAMPLE), _LARGEST_SAMPLE)
        sample = []
        for run in packed(keys, lambda key: self.size([key]), total // _SAMPLE_POINTS):
            room = wanted * self.size(run) // total  # a short foreign file has no more than its say
            for passage in (passage for key in run for passage in self.passages([key])):
                if room <= 0:
                    break
                if not passage.parsed:
                    sample.append(passage._replace(text=passage.text[:room].strip()))
                room -= passage.size
        return sample

    def deal(self, earlier: dict[str, list[str]], model: str | None) -> dict[str, list[str]]:
        """The sections of each output file. An earlier file stays as it was, if all of its text is still wanted."""
        files = {name: keys for name, keys in earlier.items() if all(key in self._sections for key in keys)}
        dealt = {key for keys in files.values() for key in keys}
        rest = [key for key in self._sections if key not in dealt]
        size = min(_FILE_SIZE, max(_SECTION_SIZE, self.size(rest) // _FEWEST_FILES))
        numbers = count(1 + max((int(name.partition("-")[0]) for name in files), default=0))
        for keys in packed(rest, lambda key: self.size([key]), size):
            files[f"{next(numbers):06}-{digest(model, keys)}.conllu.gz"] = keys
        return dict(sorted(files.items(), key=lambda file: self._sections[file[1][0]].start))
