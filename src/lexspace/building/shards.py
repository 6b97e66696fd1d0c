"""Cutting a corpus into shards, and knowing which of them an earlier run has finished."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lexspace.building.journal import Journal, remove, size_on_disk
from lexspace.corpus.pieces import AnnotatedFile, Piece, pieces
from lexspace.inputs.files import compression
from lexspace.inputs.stamps import Stamp

_OWN_NAME = re.compile(r"[0-9a-f]{16}(-\d+|\.json)?")  # a shard's folder, and what 0.1.0 kept in its place
_EXPANSION = 8  # about what text gains when it is decompressed
_LARGE_SHARE = 1 / 8  # of the corpus


@dataclass(frozen=True)
class CorpusFile:
    """An annotated file, as it was when the build began."""

    file: AnnotatedFile
    stamp: Stamp
    compressed: bool

    @classmethod
    def of(cls, file: AnnotatedFile, stamp: Stamp) -> "CorpusFile":
        return cls(file, stamp, compression(file.path) is not None)

    @property
    def path(self) -> Path:
        return self.file.path

    @property
    def weight(self) -> int:
        """About how many bytes there are to count."""
        return self.stamp.size * _EXPANSION if self.compressed else self.stamp.size


@dataclass(frozen=True)
class Shard:
    """Some whole files, or one piece of a large one."""

    sources: list[CorpusFile]
    weight: int
    piece: Piece | None = None


class TokenRange(NamedTuple):
    """A piece of a file, as tokens of a part."""

    path: str
    start: int  # in the file
    first: int
    stop: int
    documents: int


@dataclass(frozen=True)
class Part:
    """What one batch left in its folder."""

    folder: str
    sentences: int
    skipped: int
    without_lemma: int
    arcs: int
    relations: dict[str, tuple[int, str]]
    ranges: list[TokenRange]
    markers: dict[str, list[str]]  # the prepositions, patterns and labels that could fill a relation's {}
    labels: list[str]
    keys: list[str]  # of its metadata

    @property
    def tokens(self) -> int:
        return self.ranges[-1].stop


@dataclass(frozen=True)
class CountedShard:
    name: str  # of its folder
    stamps: list[Stamp]
    piece: tuple[int, int] | None  # its start and size, unless the shard is whole files
    weight: int
    parts: list[Part]

    @classmethod
    def recorded(cls, name: str, entry: dict[str, Any]) -> "CountedShard":
        parts = [Part(**part | {"ranges": [TokenRange(*own) for own in part["ranges"]]}) for part in entry["parts"]]
        stamps = [Stamp(*stamp) for stamp in entry["stamps"]]
        return cls(name, stamps, tuple(entry["piece"]) if entry["piece"] else None, entry["weight"], parts)


class ShardStore:
    """The counted shards in a folder: those of an earlier run that still hold, and those that are added."""

    def __init__(self, folder: Path, settings: str, sources: list[CorpusFile]) -> None:
        folder.mkdir(exist_ok=True)
        self._journal = journal = Journal(folder / "shards.jsonl")
        self._sources = sources
        plan = {"settings": settings}
        stamps = {source.stamp for source in sources}
        finished = filter(journal.is_finished, journal.entries if journal.plan == plan else ())
        earlier = (CountedShard.recorded(name, journal.entries[name]) for name in finished)
        self._earlier = [shard for shard in earlier if stamps.issuperset(shard.stamps)]
        journal.restart(plan, {shard.name for shard in self._earlier})
        for path in list(folder.iterdir()):  # shards that a run was stopped in
            if _OWN_NAME.fullmatch(path.name) and path.name not in journal.entries:
                remove(path)

    def add(self, shard: CountedShard) -> None:
        facts = asdict(shard)
        self._journal.add(facts.pop("name"), size_on_disk(self._journal.folder / shard.name), **facts)

    def plan(self, part_bytes: int) -> Iterator[Shard | CountedShard]:
        """The corpus as shards that are counted already, and shards to count."""
        whole = [shard for shard in self._earlier if not shard.piece]
        in_pieces = {(shard.stamps[0], shard.piece): shard for shard in self._earlier if shard.piece}
        yield from whole
        done = {stamp for shard in whole for stamp in shard.stamps}
        total = sum(source.weight for source in self._sources)
        pack: list[CorpusFile] = []
        weight = 0
        for source in (source for source in self._sources if source.stamp not in done):
            # Only one core can decompress a file, so a compressed one is shared out only if it is much of the corpus.
            if source.weight > part_bytes and (not source.compressed or source.weight > _LARGE_SHARE * total):
                for piece in pieces(source.file, part_bytes):
                    counted = in_pieces.get((source.stamp, (piece.start, piece.size)))
                    yield counted or Shard([source], piece.size, piece)
                continue
            if pack and weight + source.weight > part_bytes:
                yield Shard(pack, weight)
                pack, weight = [], 0
            pack.append(source)
            weight += source.weight
        if pack:
            yield Shard(pack, weight)
