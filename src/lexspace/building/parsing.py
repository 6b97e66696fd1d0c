"""`parse`: raw text to a folder of CoNLL-U files, in parallel, and never the same text twice."""

import errno
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lexspace.building.workers import run, worker_count
from lexspace.corpus.text.journal import Journal, Plan
from lexspace.corpus.text.models import find_model
from lexspace.corpus.text.sections import Sections, digest
from lexspace.corpus.text.shards import ParsedShard, Shard, parse_shard
from lexspace.corpus.text.sources import from_files, from_objects, paths_or_texts
from lexspace.errors import LexspaceError, examples
from lexspace.files import PathLike, data_files, protect_inputs
from lexspace.progress import log, progress
from lexspace.results import Result

__all__ = ["Parsed", "parse", "paths_or_texts"]

_WORTH_A_POOL = 250_000  # bytes of text; less is parsed sooner than workers start


@dataclass(frozen=True, eq=False)
class Parsed(Result):
    tokens: int
    sentences: int
    documents: int
    files: list[Path]
    """The CoNLL-U files, in corpus order."""
    reused: int
    """How many of them an earlier run had finished."""


def parse(
    texts: Any,
    output: PathLike,
    *,
    model: PathLike = "en_core_web_sm",
    workers: int | None = None,
    scheduler: Any = None,
    encoding: str | None = None,
    text_column: str | None = None,
    check: Callable[[Path], None] | None = None,
) -> Parsed:
    """Parse raw text with a spaCy pipeline, and write compressed CoNLL-U files to the folder `output`.

    `texts` is a file or folder, a list of those, or an iterable of strings or spaCy `Doc`s. What an earlier call left
    in `output` is reused as far as it still holds. `check` is given a small parsed sample as a CoNLL-U file before the
    rest is written, and may raise to stop the run.
    """
    folder, workers = Path(output), worker_count(workers)
    given, objects = paths_or_texts(texts)
    protect_inputs(folder, given)
    paths = _outside(folder, data_files(given))
    inputs = digest(encoding, text_column, list(map(_stamp, paths))) if paths else None

    with _claimed(folder), tempfile.TemporaryFile(dir=folder) as spool:
        journal = Journal(folder)
        earlier = journal.plan
        found = find_model(model) if inputs and inputs == earlier.inputs else None
        if found and found.digest == earlier.model and all(map(journal.is_finished, earlier.files)):
            return _result(journal, reused=len(earlier.files))

        sections = Sections(from_files(paths, encoding, text_column) if paths else [from_objects(objects)], spool)
        if not sections.documents:
            raise LexspaceError(f"there is no text in {examples(given) or 'what was given'}: it is empty.")
        found = find_model(model) if sections.need_model else None
        version = found.digest if found else None
        files = sections.deal(earlier.files if version == earlier.model else {}, version)
        todo = {name: keys for name, keys in files.items() if not journal.is_finished(name)}

        plan = Plan(inputs, version, sections.documents, files)
        if not todo:
            journal.adopt(plan)
            return _result(journal, reused=len(files))

        keys = list(chain.from_iterable(todo.values()))
        size, sample = sections.size(keys), sections.sample(keys)
        workers = min(workers, len(todo)) if found and size > _WORTH_A_POOL else 1
        # The sample is the workers' first task, so that this process need not load spaCy before they do.
        shards = (Shard(sections.passages(keys), found) for keys in todo.values())
        with closing(_mapped(chain([Shard(sample, found, is_sample=True)], shards), workers, scheduler)) as outcomes:
            trial = next(outcomes)
            if sample:
                _check_sample(trial, check)
                _log_estimate(trial, size / sum(passage.size for passage in sample), None if scheduler else workers)
            journal.adopt(plan)  # only now, so that a refused run costs nothing of the earlier parse
            with progress("Parsing", size) as advance:
                for name, shard in zip(todo, outcomes, strict=True):
                    journal.add(name, shard)
                    advance(sections.size(todo[name]))
        return _result(journal, reused=len(files) - len(todo))


def _check_sample(trial: ParsedShard, check: Callable[[Path], None] | None) -> None:
    if check:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "sample.conllu.gz")
            path.write_bytes(trial.data)
            check(path)


def _log_estimate(trial: ParsedShard, scale: float, workers: int | None) -> None:
    tokens = float(f"{trial.tokens * scale:.2g}")
    seconds = trial.seconds * scale / (workers or 1)
    unit, length = ("h", 3600) if seconds > 3 * 3600 else ("min", 60) if seconds > 120 else ("s", 1)
    shared = "" if workers else ", divided among the cluster's workers"
    log.info(
        "About %s tokens to parse, in an estimated %d %s%s.", f"{tokens:,.0f}", ceil(seconds / length), unit, shared
    )


def _mapped(tasks: Iterable[Shard], workers: int, scheduler: Any) -> Generator[ParsedShard, None, None]:
    if workers == 1 and scheduler is None:
        yield from map(parse_shard, tasks)
    else:
        yield from run(parse_shard, tasks, workers, processes=True, scheduler=scheduler)


def _outside(folder: Path, paths: list[Path]) -> list[Path]:
    """The output may lie inside an input folder, and must not be taken for input on the next run."""
    inside = folder.resolve()
    return [path for path in paths if path.parent.name != inside.name or path.parent.resolve() != inside]


def _stamp(path: Path) -> tuple[object, ...]:
    status = path.stat()
    return str(path.absolute()), status.st_size, status.st_mtime_ns, status.st_ctime_ns


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Create the folder and keep other runs out of it."""
    if folder.exists() and not folder.is_dir():
        raise LexspaceError(f"{folder} is a file. Name a folder for the parse.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".parse.lock").acquire(blocking=False)
    except Timeout:
        raise LexspaceError(f"another run is writing to {folder}. Wait for it, or name another folder.") from None
    except OSError as error:
        raise LexspaceError(f"cannot write to {folder}: {error.strerror}.") from None
    try:
        with lock:
            yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise LexspaceError(f"the disk of {folder} is full. Make room, and run the same command to go on.") from None


def _result(journal: Journal, reused: int) -> Parsed:
    files = [journal.folder / name for name in journal.plan.files]
    return Parsed(journal.total("tokens"), journal.total("sentences"), journal.plan.documents, files, reused)
