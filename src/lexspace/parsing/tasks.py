"""The pure function that workers run: passages in, one compressed CoNLL-U file out."""

import gc
import gzip
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from lexspace.blas import reproducible
from lexspace.errors import LexspaceError
from lexspace.parsing.language_check import check_language
from lexspace.parsing.models import Model, load_model
from lexspace.parsing.passages import Passage

if TYPE_CHECKING:
    from lexspace.parsing.pipeline import Pipeline

Item = TypeVar("Item")

_OTHER_LINES = 3  # of a sentence: two comments and a blank line
_BATCH_SIZE = 100_000  # bytes of text
_MOST_NEW_STRINGS = 150_000  # spaCy never forgets a word, so a worker starts afresh after this many
_UNBROKEN = re.compile(r"[^ ]{500}(?=[^ ])")  # the tokenizer's time grows with the square of such a run
_CURLY_APOSTROPHE = re.compile("[‘’]")
_ONE_AT_A_TIME = threading.Lock()  # the threads of a Dask worker share a pipeline


class ParseTask(NamedTuple):
    passages: list[Passage]
    model: Model | None
    """None if all passages are parsed already."""
    is_sample: bool = False


class ParsedFile(NamedTuple):
    data: bytes
    tokens: int
    sentences: int
    seconds: float
    """Spent on parsing, apart from loading the model."""
    agrees_with_spacy: bool
    """Only a sample is put to this test."""


def run_task(shard: ParseTask) -> ParsedFile:
    raw = [passage for passage in shard.passages if not passage.parsed]
    results, seconds, agrees = _parse(raw, shard.model, shard.is_sample) if raw and shard.model else ([], 0.0, True)
    fresh = iter(results)
    parts, document, lines, sentences = [], None, 0, 0
    for passage in shard.passages:
        body = passage.text if passage.parsed else next(fresh)
        if passage.document != document:
            document = passage.document
            parts.append(passage.header)
        parts.append(body)
        lines += body.count("\n")
        sentences += body.count("\n\n")
    data = gzip.compress("".join(parts).encode(), compresslevel=4, mtime=0)
    tokens = lines - _OTHER_LINES * sentences
    return ParsedFile(data, tokens, sentences, seconds, agrees)


def packed(items: Iterable[Item], size: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """Runs of items whose sizes add up to no more than `most`. A larger item stands alone.

    >>> list(packed(["ab", "c", "defg", "h"], len, 3))
    [['ab', 'c'], ['defg'], ['h']]
    """
    run: list[Item] = []
    total = 0
    for item in items:
        total += (own := size(item))
        if run and total > most:
            yield run
            run, total = [], own
        run.append(item)
    if run:
        yield run


def _parse(passages: list[Passage], model: Model, is_sample: bool) -> tuple[list[str], float, bool]:
    from lexspace.parsing.writer import conllu

    results = []
    with _ONE_AT_A_TIME, reproducible(), _without_sweeps():
        pipeline = _pipeline(model)
        if is_sample:
            check_language(" ".join(passage.text for passage in passages), pipeline.nlp.lang, model.name)
        started = time.perf_counter()
        for group in packed(passages, lambda passage: passage.size, _BATCH_SIZE):
            texts = _texts(group)
            batch = pipeline(_straightened(texts))
            results += conllu(batch, [f"{passage.document}-{passage.number}" for passage in group], texts)
        seconds = time.perf_counter() - started
        agrees = not is_sample or pipeline.agrees_with_spacy(_straightened(_texts(passages)))
        if len(pipeline.nlp.vocab.strings) > pipeline.first_strings + _MOST_NEW_STRINGS:
            _pipeline.cache_clear()
            del pipeline, batch
            gc.collect()  # a pipeline refers to itself, so it would stay beside the next
    return results, seconds, agrees


@contextmanager
def _without_sweeps() -> Iterator[None]:
    """Python would go through all of a pipeline's objects again and again, though parsing leaves no cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _texts(passages: list[Passage]) -> list[str]:
    return [_UNBROKEN.sub(r"\g<0> ", passage.text) for passage in passages]


def _straightened(texts: list[str]) -> list[str]:
    """Models learnt mostly from straight apostrophes, and mistag `l’`. No character moves."""
    return [_CURLY_APOSTROPHE.sub("'", text) for text in texts]


@lru_cache(maxsize=1)
def _pipeline(model: Model) -> "Pipeline":
    from lexspace.parsing.pipeline import Pipeline

    pipeline = Pipeline(load_model(model.name), model.shortcuts)
    trial = pipeline(["A test."])  # also loads the compiled loops, before anything is timed
    if not any(trial[name].any() for name in ("TAG", "POS", "DEP")):
        raise LexspaceError(f"the model {model.name} neither tags nor parses. Pass --model with one that does.")
    return pipeline
