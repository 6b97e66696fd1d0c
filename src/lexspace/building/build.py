"""`build`: a corpus becomes a stored space."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lexspace import __version__
from lexspace.arrays import Bools
from lexspace.building.checks import check_annotation
from lexspace.building.counting import count_shard
from lexspace.building.gathering import gather_text
from lexspace.building.merging import merge
from lexspace.building.numbering import Variants
from lexspace.building.parse import parse
from lexspace.building.review import describe_annotated, review
from lexspace.building.settings import LARGEST_PART, Budget, Settings
from lexspace.building.shards import CorpusFile, CountedShard, Shard, ShardStore
from lexspace.building.sources import sort_files
from lexspace.building.types import CorpusTypes
from lexspace.building.workers import run, worker_count
from lexspace.building.workplace import Workplace
from lexspace.contexts.definitions import read_definitions
from lexspace.contexts.names import NameList
from lexspace.corpus.conditions import Where, as_mapping, read_conditions
from lexspace.corpus.pieces import pieces
from lexspace.corpus.reading import read_batch
from lexspace.corpus.sniffing import annotated_file
from lexspace.errors import LexspaceError, examples
from lexspace.inputs.decoding import codec_name
from lexspace.inputs.documents.given import paths_or_texts
from lexspace.inputs.entities.roles import read_names
from lexspace.inputs.files import PathLike
from lexspace.inputs.stamps import unchanged
from lexspace.notes import collecting, note, warn
from lexspace.progress import log, progress
from lexspace.space.counted import CountSpace
from lexspace.space.forms import Forms
from lexspace.space.lookup import fold
from lexspace.space.relations import Relation
from lexspace.space.storage import seal
from lexspace.space.suffixes import read_suffix
from lexspace.space.vocabulary import Vocabulary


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
    metadata: Any = None,
    workers: int | None = None,
    memory: str | int | None = None,
    scheduler: Any = None,
) -> CountSpace:
    """Count a corpus's words in their contexts, and store the space.

    Finished work stays in `<output>.work`, so the same call goes on after an interruption, and counts only the files
    that are new or changed.

    Parameters
    ----------
    corpus
        One or more files or folders of annotated or raw text, or strings, or spaCy `Doc`s.
    output
        The folder of the space.
    contexts
        Presets or files of definitions: `syntax`, `paper`, `window`, `patterns` or `edges`.
    targets
        A list, or a file of one: only these words get vectors.
    names
        A list, or a file of one: each of these names counts as one word.
    where
        A condition such as `"genre=news"` or `"year>=1990"`, a list of those, or a mapping:
        only the sentences with this metadata are used.
    sentences
        Whether to keep the text, which lines and examples need.
    skip_bad
        Whether to drop and count malformed sentences, instead of stopping at the first.
    encoding
        That of all the files, if it is not to be recognised.
    columns
        The order of a vertical file's columns, as in `"word,pos,lemma"`.
    model
        The spaCy pipeline that parses raw text.
    text_column
        The column of a table that holds the text.
    metadata
        For raw text, a table whose first column names the files, and whose others are their metadata.
    workers
        How many cores to use. By default, all.
    memory
        A budget for counting, such as `"4GB"`. By default, half of the machine's memory.
    scheduler
        A Dask address, `Client` or cluster to run on.

    Returns
    -------
    Space
        Its `info()` has the notes of the build.

    Examples
    --------
    >>> space = lexspace.build("sample.conllu", "sample.space")
    >>> space.info().sentences
    101
    """
    given, texts = paths_or_texts(corpus)
    place = Workplace.of(Path(output))
    place.check([*given, targets, names, contexts, metadata])
    with collecting() as notes:
        wanted = None if targets is None else read_names(targets)
        listed = [] if names is None else read_names(names)
        settings = Settings(
            definitions=read_definitions(contexts),
            names=NameList(listed),
            where=read_conditions(where),
            sentences=sentences,
            skip_bad=skip_bad,
            encoding=encoding and codec_name(encoding),
            columns=columns,
        )
        budget = Budget.of(memory, worker_count(workers))
        sources, raw = sort_files(given, columns, encoding)
        annotated = list(sources)
        needs_parser = bool(raw) or not given
        origin = {"files": len(sources) + len(raw), "parser": Path(model).name if needs_parser else None}
        if metadata is not None and sources:
            fix = "Write its metadata into the file, as comments under # newdoc or as attributes of <doc>."
            raise LexspaceError(f"--metadata is for raw text, but {sources[0].path} is annotated. {fix}")
        if needs_parser:
            place.check_parses_are_free(source.path for source in sources)

        with place.claimed():
            if needs_parser:
                parsed = parse(
                    raw or texts,
                    place.parses,
                    model=model,
                    workers=workers,
                    scheduler=scheduler,
                    encoding=encoding,
                    text_column=text_column,
                    metadata=metadata,
                    required_keys=() if sources else [condition.key for condition in settings.where],
                    check=partial(_check_sample, settings),
                )
                sources += sort_files(parsed.files, encoding="utf-8").annotated
            with unchanged([source.stamp for source in sources]):
                variants, types = _count(sources, settings, place, budget, scheduler)
            review(variants.parts, settings, sources)
            if annotated:
                describe_annotated(annotated, settings)
            _stage(variants, types, sources, settings, wanted, origin, place.staged, budget)
            place.publish()

        space = CountSpace.stored(output)
        _report_missing(space, wanted or [])
        if absent := [name for name, match in zip(listed, space.lookup_tokens(listed), strict=True) if not match]:
            note(f"{len(absent):,} of the names do not occur in this corpus: {examples(absent)}.")
    space.build_notes = notes
    return space


def _check_sample(settings: Settings, path: Path) -> None:
    """Refuse a parser whose labels or tags would give nothing, before it has parsed the whole corpus."""
    file = annotated_file(path)
    if file and (sample := list(pieces(file, LARGEST_PART))):
        try:
            check_annotation(read_batch(sample), sample, settings.definitions)
        except LexspaceError as error:
            raise LexspaceError(str(error).replace(str(path), "the parser's output")) from None


def _count(
    sources: list[CorpusFile], settings: Settings, place: Workplace, budget: Budget, scheduler: Any
) -> tuple[Variants, CorpusTypes]:
    store = ShardStore(place.parts, settings.key(), sources)
    variants = Variants(place.parts, place.scratch)
    types = CorpusTypes(place.parts, place.scratch)
    reused: list[CountedShard] = []
    with progress("Counting", sum(source.weight for source in sources)) as advance:

        def take(shard: CountedShard) -> None:
            for part in shard.parts:
                number = len(variants.parts)
                types.add(number, part, variants.add(part))
            advance(shard.weight)

        def unfinished() -> Iterator[Shard]:
            for shard in store.plan(budget.part_bytes):
                if isinstance(shard, Shard):
                    yield shard
                else:
                    reused.append(shard)
                    take(shard)

        count = partial(count_shard, settings, place.parts, budget.part_bytes)
        shared = [place.scratch, *(source.path for source in sources)]
        for counted in run(count, unfinished(), budget.workers, scheduler=scheduler, shared=shared):
            store.add(counted)
            take(counted)
    if reused:
        tokens = sum(part.tokens for shard in reused for part in shard.parts)
        log.info("Reused the counts of %s tokens from an earlier run.", f"{tokens:,}")
    return variants, types


def _stage(
    variants: Variants,
    types: CorpusTypes,
    sources: list[CorpusFile],
    settings: Settings,
    targets: list[str] | None,
    origin: dict[str, Any],
    folder: Path,
    budget: Budget,
) -> None:
    """Write the whole space into `folder`."""
    with progress("Merging", 4) as advance, ThreadPoolExecutor(1) as aside:
        numbering, vocabulary = variants.number(folder)
        forms = aside.submit(types.save, folder, vocabulary, numbering.word_of_variant, settings.sentences)
        wanted = None if targets is None else _words_of(targets, vocabulary, forms.result())
        advance(1)
        merged = merge(numbering, wanted, folder, budget, advance)
        forms.result()
    if not merged.words:
        raise LexspaceError(f"none of the targets ({examples(targets or [])}) has a context in this corpus.")
    parts, paths = numbering.parts, [source.path for source in sources]
    built = {
        "lexspace": __version__,
        "contexts": sorted({preset for definition in settings.definitions for preset in definition.presets}),
        **origin,
        "where": as_mapping(settings.where),
        "targets": None if targets is None else len(targets),
        "names": len(settings.names.spellings),
        "skipped_sentences": sum(part.skipped for part in parts),
    }
    facts = {
        "tokens": sum(part.tokens for part in parts),
        "sentences": sum(part.sentences for part in parts),
        "words": merged.words,
        "contexts": merged.contexts,
        "built": built,
        "definitions": [asdict(Relation.of(definition)) for definition in settings.definitions],
        "relations": list(numbering.relations),
        "relation_totals": merged.relation_totals.tolist(),
        "text": gather_text(numbering, types, paths, folder) if settings.sentences else None,
    }
    seal(folder, facts)


def _words_of(targets: list[str], vocabulary: Vocabulary, forms: Forms) -> Bools:
    """Every word that a target could mean, so that lookup works as it does in the full space."""
    wanted = np.zeros(len(vocabulary), bool)
    for spelling in {fold(own) for name in targets for own in (name, read_suffix(name).stem)}:
        wanted[list(vocabulary.folding_to(spelling))] = True
        wanted[forms.words[list(forms.folding_to(spelling))]] = True
    return wanted


def _report_missing(space: CountSpace, targets: list[str]) -> None:
    missing = [name for name, match in zip(targets, space.lookup(targets), strict=True) if not match]
    if missing:
        warn(f"{len(missing):,} of the targets have no context in this corpus: {examples(missing)}.")
