"""`build`: a corpus becomes a stored space."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from lexspace import __version__
from lexspace.building.checks import check_annotation
from lexspace.building.counting import count_shard
from lexspace.building.gathering import gather_text
from lexspace.building.merging import merge
from lexspace.building.numbering import Variants
from lexspace.building.parse import parse, paths_or_texts
from lexspace.building.settings import Budget, Settings
from lexspace.building.shards import CorpusFile, Counted, Part, Shard, plan
from lexspace.building.workers import run, worker_count
from lexspace.building.workplace import Workplace
from lexspace.contexts.definitions import read_definitions
from lexspace.contexts.extraction import check_relation_count
from lexspace.contexts.units import NameList
from lexspace.corpus.batch import read_batch
from lexspace.corpus.documents import Where, read_conditions
from lexspace.corpus.layout import find_layout
from lexspace.corpus.pieces import pieces
from lexspace.errors import LexspaceError, examples
from lexspace.inputs.files import PathLike
from lexspace.inputs.folders import PassedOver, data_files
from lexspace.inputs.lists import read_names
from lexspace.inputs.stamps import Stamp, unchanged
from lexspace.progress import log, progress
from lexspace.space.counted import CountSpace
from lexspace.space.relations import Relation
from lexspace.space.storage import seal

_FEW_CONTEXTS = 0.02  # per token
_FILES_SAMPLED, _BYTES_SAMPLED = 20, 1 << 20


def build(
    corpus: Any,
    output: PathLike,
    *,
    contexts: PathLike | Iterable[PathLike] = "syntax",
    targets: Any = None,
    names: Any = None,
    where: Where = None,
    sentences: bool = True,
    skip_bad: bool = False,
    encoding: str | None = None,
    columns: str | None = None,
    model: PathLike = "en_core_web_sm",
    text_column: str | None = None,
    workers: int | None = None,
    memory: str | int | None = None,
    scheduler: Any = None,
) -> CountSpace:
    """Count a corpus's words in their contexts, and store the space in the folder `output`.

    `corpus` is one or more files or folders (CoNLL-U, CoNLL-X, vertical or raw text), or strings, or spaCy `Doc`s.
    `targets` and `names` are lists, or files of them. Finished work stays in `<output>.work`, so the same call goes
    on after an interruption, and counts only the files that are new or changed.
    """
    given, texts = paths_or_texts(corpus)
    place = Workplace.of(Path(output))
    place.check([*given, targets, names, contexts])
    listed = NameList.of(read_names(names) if names is not None else [])
    wanted = read_names(targets) if targets is not None else None
    settings = Settings(
        read_definitions(contexts), listed, read_conditions(where), sentences, skip_bad, _codec(encoding), columns
    )
    budget = Budget.of(memory, worker_count(workers))
    sources, raw = _sort_files(given, settings)

    files, needs_parser = len(sources) + len(raw), bool(raw) or not given
    if settings.encoding and sources and raw:
        raise LexspaceError("--encoding cannot serve both raw text and parsed files. Run `parse` on the text first.")
    if needs_parser:
        place.check_parses_are_free(source.path for source in sources)

    with place.claimed():
        if needs_parser:
            parsed = parse(
                raw or texts, place.parses, model=model, workers=workers, scheduler=scheduler,
                encoding=encoding, text_column=text_column, check=partial(_check_sample, settings),
            )  # fmt: skip
            settings = replace(settings, encoding=None)
            sources += _sort_files(parsed.files, replace(settings, columns=None))[0]
        with unchanged([source.stamp for source in sources]):
            variants = _count(sources, settings, place, budget, scheduler)
        _review(variants.parts, settings, sources)
        with progress("Merging", 4) as advance:
            numbering, keep = variants.number(place.staged, wanted)
            advance(1)
            merged = merge(numbering, keep, place.staged, budget, advance)
        if not merged.words:
            raise LexspaceError(f"none of the targets ({examples(wanted or [])}) has a context in this corpus.")
        parts = numbering.parts
        facts = {
            "tokens": sum(part.tokens for part in parts),
            "sentences": sum(part.sentences for part in parts),
            "words": merged.words,
            "contexts": merged.contexts,
            "built": {
                "lexspace": __version__,
                "contexts": sorted({preset for definition in settings.definitions for preset in definition.presets}),
                "files": files,
                "parser": Path(model).name if needs_parser else None,
                "where": settings.where,
                "targets": len(wanted) if wanted is not None else None,
                "names": len(listed.spellings),
                "skipped_sentences": sum(part.skipped for part in parts),
            },
            "definitions": [asdict(Relation.of(definition)) for definition in settings.definitions],
            "relations": list(numbering.relations),
            "relation_totals": merged.relation_totals.tolist(),
            "text": gather_text(numbering, [source.path for source in sources], place.staged) if sentences else None,
        }
        seal(place.staged, facts)
        place.publish()
    space = CountSpace.stored(output)
    if wanted and (missing := [name for name, match in zip(wanted, space.lookup(wanted), strict=True) if not match]):
        log.warning("%d of the targets have no context in this corpus: %s.", len(missing), examples(missing))
    return space


def _codec(encoding: str | None) -> str | None:
    """The encoding's own name, or None for UTF-8, which is read as it is."""
    try:
        "".encode(name := codecs.lookup(encoding or "utf-8").name)
    except LookupError:
        raise LexspaceError(f"there is no encoding {encoding!r}. Try latin-1, cp1252 or utf-16.") from None
    return None if name.startswith("utf-8") else name


def _sort_files(inputs: Iterable[PathLike], settings: Settings) -> tuple[list[CorpusFile], list[Path]]:
    """The tagged or parsed files, and the files of raw text."""
    passed_over = PassedOver()
    annotated: dict[Path, CorpusFile] = {}
    raw: dict[Path, Path] = {}
    beside_annotated = []
    for given in inputs:
        sources, others = [], []
        for path in data_files([given], passed_over):
            stamp = Stamp.of(path)  # before the first look at the file
            if layout := find_layout(path, settings.columns, settings.encoding):
                sources.append(CorpusFile.of(stamp, layout))
            else:
                others.append(path)
        for source in sources:
            annotated.setdefault(source.path.resolve(), source)
        if sources:  # a treebank comes with its statistics, and often with the same text once more
            beside_annotated += others
        else:
            raw |= {path.resolve(): path for path in others if path.resolve() not in raw}
    for path in beside_annotated:
        if path.resolve() not in raw:
            passed_over.add(path, "as not annotated, beside files that are (name such a file to include it)")
    passed_over.report()
    return list(annotated.values()), list(raw.values())


def _check_sample(settings: Settings, path: Path) -> None:
    if (layout := find_layout(path)) and (sample := list(pieces(path, layout, 1 << 26, None))):
        try:
            check_annotation(read_batch(sample), sample, settings.definitions)
        except LexspaceError as error:
            raise LexspaceError(str(error).replace(str(path), "the parser's output")) from None


def _count(sources: list[CorpusFile], settings: Settings, place: Workplace, budget: Budget, scheduler: Any) -> Variants:
    variants = Variants(place.parts, place.scratch)
    reused = []
    with progress("Counting", sum(source.weight for source in sources)) as advance:

        def take(counted: Counted) -> None:
            for part in counted.parts:
                variants.add(part)
            advance(counted.weight)

        def unfinished() -> Iterator[Shard]:
            for item in plan(sources, place.parts, settings.key(), budget.part_bytes, settings.encoding):
                if isinstance(item, Shard):
                    yield item
                else:
                    reused.extend(item.parts)
                    take(item)

        count = partial(count_shard, settings, place.parts, budget.part_bytes)
        shared = [place.scratch, *(source.path for source in sources)]
        for counted in run(count, unfinished(), budget.workers, scheduler=scheduler, shared=shared):
            take(counted)
    if reused:
        log.info("Reused the counts of %s tokens from an earlier run.", f"{sum(part.tokens for part in reused):,}")
    return variants


def _review(parts: list[Part], settings: Settings, sources: list[CorpusFile]) -> None:
    """Say what the user should know about the corpus, and refuse one that gave nothing."""
    tokens, arcs, skipped = (sum(getattr(part, name) for part in parts) for name in ("tokens", "arcs", "skipped"))
    if skipped:
        log.warning("Skipped %s malformed sentence%s.", f"{skipped:,}", "s" * (skipped > 1))
    if not tokens and settings.where and (seen := _some_metadata(sources, settings)):
        raise LexspaceError(f"no sentence meets --where. The corpus has, for example: {examples(seen, 8)}.")
    if not tokens:
        names = examples(source.path.name for source in sources)
        raise LexspaceError(f"the corpus is empty: there are no sentences in {names}.")
    check_relation_count(settings.definitions, {marker for part in parts for marker in part.markers})
    if not arcs:
        raise LexspaceError(f"none of the contexts occurs in these {tokens:,} tokens. Try --contexts edges or window.")
    if 2 * sum(part.without_lemma for part in parts) > tokens:
        log.warning("The corpus has no lemmas, so its word forms stand in for them.")
    if arcs < _FEW_CONTEXTS * tokens and any(definition.steps for definition in settings.definitions):
        log.warning(
            "Only %s contexts were found in %s tokens. --contexts edges takes every edge.", f"{arcs:,}", f"{tokens:,}"
        )


def _some_metadata(sources: list[CorpusFile], settings: Settings) -> list[str]:
    """KEY=VALUE pairs from the start of the corpus, those under the keys of --where first."""
    pairs: dict[tuple[str, str], None] = {}
    for source in sources[:_FILES_SAMPLED]:
        for piece in islice(pieces(source.path, source.layout, _BYTES_SAMPLED, settings.encoding), 1):
            batch = read_batch([piece], skip_bad=settings.skip_bad, encoding=settings.encoding)
            pairs |= dict.fromkeys(pair for document in batch.documents for pair in document.metadata.items())
    asked_first = sorted(pairs, key=lambda pair: pair[0] not in settings.where)
    return [f"{key}={value}" for key, value in asked_first]
