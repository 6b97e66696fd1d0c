"""`parse`: raw text to a folder of CoNLL-U files, in parallel, and never the same text twice."""

import os
import tempfile
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, fields
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Any

from lexspace.building.journal import Journal
from lexspace.building.locks import locked
from lexspace.building.workers import run, worker_count
from lexspace.errors import LexspaceError, counted, examples
from lexspace.inputs.decoding import codec_name
from lexspace.inputs.documents.collection import TextFile, count_formats, text_files
from lexspace.inputs.documents.given import paths_or_texts
from lexspace.inputs.files import PathLike
from lexspace.inputs.folders import PassedOver, data_files
from lexspace.inputs.stamps import Stamp, unchanged
from lexspace.inputs.tables.reading import read_table
from lexspace.installation import source_digest
from lexspace.notes import collecting, hiding, note, warn, with_notes
from lexspace.outputs.files import check_output, replacing
from lexspace.ownership import PARSE_JOURNAL, PARSE_LOCK
from lexspace.parsing.models import Model, find_model
from lexspace.parsing.passages import from_files, from_objects
from lexspace.parsing.sections import Sections, digest
from lexspace.parsing.tasks import ParsedFile, ParseTask, run_task
from lexspace.progress import log, progress
from lexspace.results import Result

_KEYS_NAMED = 30
_WORTH_A_POOL = 250_000  # bytes of text; less is parsed sooner than workers start


@dataclass(frozen=True, eq=False)
class Parsed(Result):
    """What `parse` wrote.

    Attributes
    ----------
    files
        The CoNLL-U files, in corpus order.
    reused
        How many of them an earlier run had finished.
    """

    tokens: int
    sentences: int
    documents: int
    files: list[Path]
    reused: int


@dataclass(frozen=True)
class _Plan:
    inputs: str | None = None
    """A digest of the input files' stamps, the options and the readers' code. None for strings and `Doc`s."""
    model: str | None = None
    documents: int = 0
    files: dict[str, list[str]] = field(default_factory=dict)
    """In corpus order, the name of each output file and the digests of the sections of text that it holds."""
    notes: list[str] = field(default_factory=list)
    """How the input was read, for a run that need not read it again."""

    @classmethod
    def of(cls, journal: Journal) -> "_Plan":
        return cls(**journal.plan) if journal.plan.keys() == {own.name for own in fields(cls)} else cls()


@with_notes
def parse(
    texts: Any,
    output: PathLike,
    *,
    model: PathLike = "en_core_web_sm",
    workers: int | None = None,
    scheduler: Any = None,
    encoding: str | None = None,
    text_column: str | None = None,
    metadata: Any = None,
    required_keys: Collection[str] = (),
    check: Callable[[Path], None] | None = None,
) -> Parsed:
    """Parse raw text with a spaCy pipeline, and write compressed CoNLL-U files.

    Parameters
    ----------
    texts
        A file or folder, a list of those, or an iterable of strings or spaCy `Doc`s.
    output
        The folder to write into. What an earlier call left there is reused as far as it still holds.
    model
        An installed spaCy pipeline, or a folder that holds one.
    workers
        How many processes to use. By default, one a core.
    scheduler
        A Dask address, `Client` or cluster to run on.
    encoding
        That of all the files, if it is not to be recognised.
    text_column
        The column of a table that holds the text.
    metadata
        A table whose first column names the files, and whose others are their metadata.
    required_keys
        Metadata that some document must have, or nothing is parsed.
    check
        It is given a small parsed sample as a CoNLL-U file before the rest is written, and may raise to stop the run.

    Returns
    -------
    Parsed

    Examples
    --------
    >>> lexspace.parse(["Cats chase mice.", "Dogs bark."], "parsed").tokens
    7
    """
    folder, workers = Path(output), worker_count(workers)
    encoding = encoding and codec_name(encoding)
    given, objects = paths_or_texts(texts)
    check_output(folder, given)
    if folder.exists() and not folder.is_dir():
        raise LexspaceError(f"{folder} is a file. Name a folder for the parse.")
    paths, stamps = _text_files(given, folder)
    sheet = None if metadata is None else read_table(metadata)
    if sheet and not paths:
        raise LexspaceError("a sheet of metadata names files, but the texts were not given as files.")
    if isinstance(metadata, str | os.PathLike):  # it may lie among them
        paths = [path for path in paths if not path.samefile(metadata)]
    sheet_cells = sheet and (sheet.header, sheet.cells.rows())
    inputs = digest(encoding, text_column, stamps, sheet_cells, source_digest("inputs")) if paths else None

    with locked(folder / PARSE_LOCK, "run", folder), tempfile.TemporaryFile(dir=folder) as spool:
        journal = Journal(folder / PARSE_JOURNAL)
        earlier = _Plan.of(journal)
        is_same_input = inputs is not None and inputs == earlier.inputs
        if is_same_input and find_model(model).digest == earlier.model and all(map(journal.is_finished, earlier.files)):
            for text in earlier.notes:
                note(text)
            return _result(journal, reused=len(earlier.files))

        with unchanged(stamps), collecting() as notes:
            with tempfile.TemporaryDirectory() as unpacked, hiding(Path(unpacked)):
                read = text_files(paths, encoding, sheet, Path(unpacked)) if paths else []
                sources = from_files(read, encoding, text_column) if paths else [from_objects(objects)]
                sections = Sections(sources, spool)
            if not sections.documents:
                raise LexspaceError(f"there is no text in {examples(given) or 'what was given'}: it is empty.")
            _report_reading(read, sections, required_keys)
        found = find_model(model) if sections.need_model else None
        version = found.digest if found else None
        files = sections.deal(earlier.files if version == earlier.model else {}, version)
        plan = _Plan(inputs, version, sections.documents, files, notes)
        unfinished = {name: keys for name, keys in files.items() if not journal.is_finished(name)}
        _Run(sections, unfinished, found, workers, scheduler).write(journal, plan, check)
        return _result(journal, reused=len(files) - len(unfinished))


def _text_files(given: list[Path], output: Path) -> tuple[list[Path], list[Stamp]]:
    passed_over = PassedOver()
    paths = data_files(given, passed_over, output)
    stamps = [Stamp.of(path) for path in paths]
    for path, stamp in zip(paths, stamps, strict=True):
        if not stamp.size:
            passed_over.add(path, "as empty")
    passed_over.report()
    return paths, stamps


def _report_reading(files: list[TextFile], sections: Sections, required_keys: Collection[str]) -> None:
    keys = examples(sections.keys, _KEYS_NAMED)
    if lacking := [key for key in required_keys if key not in sections.keys]:
        raise LexspaceError(f"no document has the metadata {examples(lacking)}. There are: {keys}.")
    if files:
        note(f"Read {counted(sections.documents, 'document')} from {count_formats(files)}. Their metadata: {keys}.")


class _Run:
    """The parsing of the output files that are not finished."""

    def __init__(
        self, sections: Sections, files: dict[str, list[str]], model: Model | None, workers: int, scheduler: Any
    ) -> None:
        self._sections, self._files, self._model, self._scheduler = sections, files, model, scheduler
        keys = list(chain.from_iterable(files.values()))
        self._size, self._sample = sections.size(keys), sections.sample(keys)
        self._workers = min(workers, len(files)) if model and self._size > _WORTH_A_POOL else 1

    def write(self, journal: Journal, plan: _Plan, check: Callable[[Path], None] | None) -> None:
        if not self._files:
            journal.restart(asdict(plan), keep=plan.files)
            return
        with self._started() as (trial, outcomes):
            if self._sample:
                self._check(trial, check)
                self._log_estimate(trial)
            journal.restart(asdict(plan), keep=plan.files)  # only now, so a refused run costs nothing of the last
            with progress("Parsing", self._size) as advance:
                for (name, keys), parsed in zip(self._files.items(), outcomes, strict=True):
                    journal.add(name, len(parsed.data), tokens=parsed.tokens, sentences=parsed.sentences)
                    with replacing(journal.folder / name) as scratch:
                        scratch.write_bytes(parsed.data)
                    advance(self._sections.size(keys))

    @contextmanager
    def _started(self) -> Iterator[tuple[ParsedFile, Iterator[ParsedFile]]]:
        """The parsed sample, and the files to come."""
        with closing(self._outcomes(self._model)) as outcomes:
            trial = next(outcomes)
            if trial.agrees_with_spacy or not self._model:
                yield trial, outcomes
                return
        warn(f"The quick way to run {self._model.name} disagrees with spaCy here, so spaCy does the work.")
        with closing(self._outcomes(self._model._replace(shortcuts=False))) as outcomes:
            yield next(outcomes), outcomes

    def _outcomes(self, model: Model | None) -> Generator[ParsedFile, None, None]:
        # The sample is the workers' first task, so that this process need not load spaCy before they do.
        files = (ParseTask(self._sections.passages(keys), model) for keys in self._files.values())
        tasks = chain([ParseTask(self._sample, model, is_sample=True)], files)
        if self._workers == 1 and self._scheduler is None:
            yield from map(run_task, tasks)
        else:
            yield from run(run_task, tasks, self._workers, processes=True, scheduler=self._scheduler)

    def _check(self, trial: ParsedFile, check: Callable[[Path], None] | None) -> None:
        if check:
            with tempfile.TemporaryDirectory() as scratch:
                path = Path(scratch, "sample.conllu.gz")
                path.write_bytes(trial.data)
                check(path)

    def _log_estimate(self, trial: ParsedFile) -> None:
        scale = self._size / sum(passage.size for passage in self._sample)
        tokens = float(f"{trial.tokens * scale:.2g}")
        if self._scheduler:
            time = f"{_duration(trial.seconds * scale)}, divided among the cluster's workers"
        else:
            time = _duration(trial.seconds * scale / self._workers)
        log.info("About %s tokens to parse, in an estimated %s.", f"{tokens:,.0f}", time)


def _duration(seconds: float) -> str:
    if seconds > 3 * 3600:
        return f"{ceil(seconds / 3600)} h"
    return f"{ceil(seconds / 60)} min" if seconds > 120 else f"{ceil(seconds)} s"


def _result(journal: Journal, reused: int) -> Parsed:
    plan = _Plan.of(journal)
    entries = [journal.entries[name] for name in plan.files]
    return Parsed(
        tokens=sum(entry["tokens"] for entry in entries),
        sentences=sum(entry["sentences"] for entry in entries),
        documents=plan.documents,
        files=[journal.folder / name for name in plan.files],
        reused=reused,
    )
