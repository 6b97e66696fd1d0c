"""`build`: a corpus becomes a stored space."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexspace import __version__
from lexspace.building.checks import check_annotation
from lexspace.building.counting import count_shard
from lexspace.building.gathering import gather_text
from lexspace.building.merging import merge
from lexspace.building.numbering import Variants
from lexspace.building.parsing import parse, paths_or_texts
from lexspace.building.place import Place, claim
from lexspace.building.settings import Budget, Settings
from lexspace.building.shards import Counted, Part, Shard, Source, plan
from lexspace.building.workers import run, worker_count
from lexspace.contexts.language import read_definitions
from lexspace.contexts.units import NameList
from lexspace.corpus.batch import read_batch
from lexspace.corpus.documents import Where, read_conditions
from lexspace.corpus.layout import Layout, find_layout
from lexspace.corpus.pieces import pieces
from lexspace.errors import LexspaceError, examples
from lexspace.files import PathLike, data_files, protect_inputs
from lexspace.progress import log, progress
from lexspace.space.relations import Relation
from lexspace.space.storage import open_space, seal
from lexspace.tables import read_names

if TYPE_CHECKING:
    from lexspace.space.counted import CountSpace

_FEW_CONTEXTS = 0.02  # per token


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
) -> "CountSpace":
    """Count a corpus's words in their contexts, and store the space in the folder `output`.

    `corpus` is one or more files or folders (CoNLL-U, CoNLL-X, vertical or raw text), or strings, or spaCy `Doc`s.
    `targets` and `names` are lists, or files of them. Finished work stays in `<output>.work`, so the same call goes
    on after an interruption, and counts only the files that are new or changed.
    """
    given, texts = paths_or_texts(corpus)
    protect_inputs(output, [*given, targets, names, contexts])
    listed = NameList.of(read_names(names) if names is not None else [])
    wanted = read_names(targets) if targets is not None else None
    settings = Settings(
        read_definitions(contexts), listed, read_conditions(where), sentences, skip_bad, _codec(encoding), columns
    )
    budget = Budget.of(memory, worker_count(workers))
    annotated, raw = _sort_files(given, settings)

    files, needs_parser = len(annotated) + len(raw), bool(raw) or not given
    if settings.encoding and annotated and raw:
        raise LexspaceError("--encoding cannot serve both raw text and parsed files. Run `parse` on the text first.")

    with claim(Path(output)) as place:
        if needs_parser:
            parsed = parse(
                raw or texts, place.parses, model=model, workers=workers, scheduler=scheduler,
                encoding=encoding, text_column=text_column, check=partial(_check_sample, settings),
            )  # fmt: skip
            settings = replace(settings, encoding=None)
            annotated |= _sort_files(parsed.files, replace(settings, columns=None))[0]
        sources = [Source.of(path, layout) for path, layout in annotated.items()]
        variants = _count(sources, settings, place, budget, scheduler)
        _review(variants.parts, settings, annotated)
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
            "text": gather_text(numbering, list(annotated), place.staged) if sentences else None,
        }
        seal(place.staged, facts)
        place.publish()
    space = open_space(output)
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


def _sort_files(inputs: Iterable[PathLike], settings: Settings) -> tuple[dict[Path, Layout], list[Path]]:
    """The tagged or parsed files, with their layouts, and the files of raw text."""
    annotated: dict[Path, Layout] = {}
    raw: dict[Path, None] = {}
    seen: set[Path] = set()
    for given in inputs:
        paths = [path for path in data_files([given]) if path.resolve() not in seen]
        layouts = {path.absolute(): find_layout(path, settings.columns, settings.encoding) for path in paths}
        annotated |= {path: layout for path, layout in layouts.items() if layout}
        others = [path for path, layout in layouts.items() if not layout]
        if len(others) == len(layouts):
            raw |= dict.fromkeys(others)
        elif others:  # a treebank comes with its statistics, and often with the same text once more
            left_out = examples(path.name for path in others)
            log.warning("Left out of %s, beside its parsed files: %s. Name a file to include it.", given, left_out)
        seen.update(path.resolve() for path in layouts if path in annotated or path in raw)
    return annotated, list(raw)


def _check_sample(settings: Settings, path: Path) -> None:
    if (layout := find_layout(path)) and (sample := list(pieces(path, layout, 1 << 26, None))):
        try:
            check_annotation(read_batch(sample), sample, settings.definitions)
        except LexspaceError as error:
            raise LexspaceError(str(error).replace(str(path), "the parser's output")) from None


def _count(sources: list[Source], settings: Settings, place: Place, budget: Budget, scheduler: Any) -> Variants:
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
        for counted in run(count, unfinished(), budget.workers, scheduler=scheduler):
            take(counted)
    if reused:
        log.info("Reused the counts of %s tokens from an earlier run.", f"{sum(part.tokens for part in reused):,}")
    return variants


def _review(parts: list[Part], settings: Settings, files: Iterable[Path]) -> None:
    """Say what the user should know about the corpus, and refuse one that gave nothing."""
    tokens, arcs, skipped = (sum(getattr(part, name) for part in parts) for name in ("tokens", "arcs", "skipped"))
    if skipped:
        log.warning("Skipped %s malformed sentence%s.", f"{skipped:,}", "s" * (skipped > 1))
    if not tokens and (seen := [pair for part in parts for pair in part.metadata]):
        raise LexspaceError(
            f"no sentence meets --where. The corpus has, for example: {examples(dict.fromkeys(seen), 8)}."
        )
    if not tokens:
        raise LexspaceError(f"the corpus is empty: there are no sentences in {examples(path.name for path in files)}.")
    if not arcs:
        raise LexspaceError(f"none of the contexts occurs in these {tokens:,} tokens. Try --contexts edges or window.")
    if 2 * sum(part.without_lemma for part in parts) > tokens:
        log.warning("The corpus has no lemmas, so its word forms stand in for them.")
    if arcs < _FEW_CONTEXTS * tokens and any(definition.steps for definition in settings.definitions):
        log.warning(
            "Only %s contexts were found in %s tokens. --contexts edges takes every edge.", f"{arcs:,}", f"{tokens:,}"
        )
