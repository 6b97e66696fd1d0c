"""`parse`: raw text to a folder of CoNLL-U files, in parallel, and never the same text twice."""

import tempfile
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Any

from lexspace.building.journal import Journal, Plan
from lexspace.building.locks import locked
from lexspace.building.workers import run, worker_count
from lexspace.errors import LexspaceError, examples
from lexspace.inputs.files import PathLike
from lexspace.inputs.folders import PassedOver, data_files
from lexspace.inputs.stamps import Stamp, unchanged
from lexspace.outputs.files import check_output
from lexspace.parsing.models import Model, find_model
from lexspace.parsing.passages import from_files, from_objects, paths_or_texts
from lexspace.parsing.sections import Sections, digest
from lexspace.parsing.tasks import ParsedFile, ParseTask, run_task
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
    check_output(folder, given)
    if folder.exists() and not folder.is_dir():
        raise LexspaceError(f"{folder} is a file. Name a folder for the parse.")
    passed_over = PassedOver()
    paths = data_files(given, passed_over, folder)
    stamps = [Stamp.of(path) for path in paths]
    for path, stamp in zip(paths, stamps, strict=True):
        if not stamp.size:
            passed_over.add(path, "as empty")
    passed_over.report()
    inputs = digest(encoding, text_column, stamps) if paths else None

    with locked(folder / ".parse.lock", "run", folder), tempfile.TemporaryFile(dir=folder) as spool:
        journal = Journal(folder)
        earlier = journal.plan
        found = find_model(model) if inputs and inputs == earlier.inputs else None
        if found and found.digest == earlier.model and all(map(journal.is_finished, earlier.files)):
            return _result(journal, reused=len(earlier.files))

        with unchanged(stamps):
            sources = from_files(paths, encoding, text_column) if paths else [from_objects(objects)]
            sections = Sections(sources, spool)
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

        def outcomes_of(model: Model | None) -> Generator[ParsedFile, None, None]:
            # The sample is the workers' first task, so that this process need not load spaCy before they do.
            shards = (ParseTask(sections.passages(keys), model) for keys in todo.values())
            return _mapped(chain([ParseTask(sample, model, is_sample=True)], shards), workers, scheduler)

        with ExitStack() as running:
            outcomes = running.enter_context(closing(outcomes_of(found)))
            trial = next(outcomes)
            if found and not trial.agrees_with_spacy:
                log.warning("The quick way to run %s disagrees with spaCy here, so spaCy does the work.", found.name)
                outcomes.close()
                outcomes = running.enter_context(closing(outcomes_of(found._replace(shortcuts=False))))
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


def _check_sample(trial: ParsedFile, check: Callable[[Path], None] | None) -> None:
    if check:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "sample.conllu.gz")
            path.write_bytes(trial.data)
            check(path)


def _log_estimate(trial: ParsedFile, scale: float, workers: int | None) -> None:
    tokens = float(f"{trial.tokens * scale:.2g}")
    seconds = trial.seconds * scale / (workers or 1)
    unit, length = ("h", 3600) if seconds > 3 * 3600 else ("min", 60) if seconds > 120 else ("s", 1)
    shared = "" if workers else ", divided among the cluster's workers"
    log.info(
        "About %s tokens to parse, in an estimated %d %s%s.", f"{tokens:,.0f}", ceil(seconds / length), unit, shared
    )


def _mapped(tasks: Iterable[ParseTask], workers: int, scheduler: Any) -> Generator[ParsedFile, None, None]:
    if workers == 1 and scheduler is None:
        yield from map(run_task, tasks)
    else:
        yield from run(run_task, tasks, workers, processes=True, scheduler=scheduler)


def _result(journal: Journal, reused: int) -> Parsed:
    files = [journal.folder / name for name in journal.plan.files]
    return Parsed(journal.total("tokens"), journal.total("sentences"), journal.plan.documents, files, reused)
