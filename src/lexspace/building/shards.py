"""Cutting a corpus into shards, and knowing which of them an earlier run has finished."""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from lexspace.corpus.layout import ColumnLayout
from lexspace.corpus.pieces import Piece, pieces
from lexspace.inputs.files import compression
from lexspace.inputs.stamps import Stamp
from lexspace.outputs.files import replacing

_OWN_NAME = re.compile(r"[0-9a-f]{16}-\d+|(\.[0-9a-f]{8}\.)?[0-9a-f]{16}\.json")  # a part, or a shard's record
_EXPANSION = 8  # about what text gains when it is decompressed


@dataclass(frozen=True)
class CorpusFile:
    """An annotated file, as it was when the build began."""

    stamp: Stamp
    layout: ColumnLayout
    compressed: bool

    @classmethod
    def of(cls, stamp: Stamp, layout: ColumnLayout) -> "CorpusFile":
        return cls(stamp, layout, compression(stamp.path) is not None)

    @property
    def path(self) -> Path:
        return Path(self.stamp.path)

    @property
    def weight(self) -> int:
        return self.stamp.size * (_EXPANSION if self.compressed else 1)


@dataclass(frozen=True)
class Shard:
    """Some whole files, or one piece of a large one."""

    sources: list[CorpusFile]
    weight: int
    piece: Piece | None = None

    @property
    def span(self) -> list[int]:
        return [self.piece.start, self.piece.size] if self.piece else []

    @property
    def stamps(self) -> list[Stamp]:
        return [source.stamp for source in self.sources]


class TokenRange(NamedTuple):
    """A piece of a file, as tokens of a part."""

    path: str
    start: int
    first: int
    stop: int
    documents: int


@dataclass(frozen=True)
class Part:
    """What one batch left in its folder."""

    name: str
    sentences: int
    skipped: int
    without_lemma: int
    arcs: int
    relations: dict[str, tuple[int, str]]
    spans: list[TokenRange]
    markers: list[str]  # the prepositions and labels that could fill a relation's {}
    size: int

    @property
    def tokens(self) -> int:
        return self.spans[-1].stop


@dataclass(frozen=True)
class Counted:
    """A finished shard. Its record is written last, so a shard that has none never happened."""

    settings: str
    stamps: list[Stamp]
    span: list[int]  # the start and size of a piece; empty for whole files
    weight: int
    parts: list[Part]

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(asdict(self)))

    @classmethod
    def read(cls, path: Path) -> "Counted | None":
        try:
            record = json.loads(path.read_text())
            parts = [
                Part(**part | {"spans": [TokenRange(*span) for span in part["spans"]]}) for part in record["parts"]
            ]
            counted = cls(**record | {"parts": parts, "stamps": [Stamp(*stamp) for stamp in record["stamps"]]})
        except (ValueError, TypeError, KeyError):
            return None
        whole = all(sum(f.stat().st_size for f in (path.parent / p.name).rglob("*.*")) == p.size for p in parts)
        return counted if whole else None


def plan(
    sources: list[CorpusFile], folder: Path, settings: str, part_bytes: int, encoding: str | None
) -> Iterator[Shard | Counted]:
    """The corpus as shards to count, and shards that are counted already. Leftovers in `folder` are removed."""
    waiting = {source.stamp for source in sources}
    spans: dict[tuple[object, ...], Counted] = {}
    finished, kept = [], set()
    own = sorted(path for path in folder.glob("*") if _OWN_NAME.fullmatch(path.name))
    for path in own:
        if path.suffix != ".json" or path.name.startswith("."):
            continue
        counted = Counted.read(path)
        if counted and counted.settings == settings and waiting.issuperset(counted.stamps):
            kept |= {path.name, *(part.name for part in counted.parts)}
            if counted.span:
                spans[counted.stamps[0], *counted.span] = counted
            else:
                waiting.difference_update(counted.stamps)
                finished.append(counted)
    for path in own:
        if path.name not in kept:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    yield from finished

    total = sum(source.weight for source in sources)
    pack: list[CorpusFile] = []
    weight = 0
    for source in sources:
        if source.stamp not in waiting:
            continue
        # Only one core can decompress a file, so a compressed one is shared out only if it is much of the corpus.
        if source.weight > part_bytes and (not source.compressed or 8 * source.weight > total):
            for piece in pieces(source.path, source.layout, part_bytes, encoding):
                yield spans.get((source.stamp, piece.start, piece.size)) or Shard([source], piece.size, piece)
            continue
        if pack and weight + source.weight > part_bytes:
            yield Shard(pack, weight)
            pack, weight = [], 0
        pack.append(source)
        weight += source.weight
    if pack:
        yield Shard(pack, weight)
