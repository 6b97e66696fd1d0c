"""What the user should know about a counted corpus, and the refusal of one that gave nothing."""

from collections import Counter
from itertools import islice

from lexspace.building.settings import Settings
from lexspace.building.shards import CorpusFile, Part
from lexspace.contexts.extraction import check_relation_count
from lexspace.corpus.pieces import pieces
from lexspace.corpus.reading import read_batch
from lexspace.errors import LexspaceError, counted, examples
from lexspace.notes import note, warn

_FEW_CONTEXTS = 0.02  # per token
_KEYS_NAMED = 30
_FILES_SAMPLED, _BYTES_SAMPLED = 20, 1 << 20


def review(parts: list[Part], settings: Settings, sources: list[CorpusFile]) -> None:
    tokens, arcs = sum(part.tokens for part in parts), sum(part.arcs for part in parts)
    if skipped := sum(part.skipped for part in parts):
        warn(f"Skipped {counted(skipped, 'malformed sentence')}.")
    if not tokens and settings.where and (seen := _some_metadata(sources, settings)):
        raise LexspaceError(f"no sentence meets --where. The corpus has, for example: {examples(seen, 8)}.")
    if not tokens:
        names = examples(source.path.name for source in sources)
        raise LexspaceError(f"the corpus is empty: there are no sentences in {names}.")
    markers = {label: {marker for part in parts for marker in part.markers[label]} for label in parts[0].markers}
    check_relation_count(settings.definitions, markers)
    if not arcs:
        raise LexspaceError(f"none of the contexts occurs in these {tokens:,} tokens. Try --contexts edges or window.")
    if 2 * sum(part.without_lemma for part in parts) > tokens:
        warn("The corpus has no lemmas, so its word forms stand in for them.")
    if arcs < _FEW_CONTEXTS * tokens and any(definition.steps for definition in settings.definitions):
        warn(f"Only {arcs:,} contexts were found in {tokens:,} tokens. --contexts edges takes every edge.")


def describe_annotated(files: list[CorpusFile], settings: Settings) -> None:
    """Raw text is described where it is parsed."""
    formats = Counter("vertical" if source.file.layout.vertical else "CoNLL" for source in files)
    read = ", ".join(counted(count, f"{name} file") for name, count in formats.items())
    keys = dict.fromkeys(pair.partition("=")[0] for pair in _some_metadata(files, settings))
    note(f"Read {read}. The metadata at their start: {examples(keys, _KEYS_NAMED)}.")


def _some_metadata(sources: list[CorpusFile], settings: Settings) -> list[str]:
    """KEY=VALUE pairs from the start of the corpus, those under the keys of --where first."""
    pairs: dict[tuple[str, str], None] = {}
    for source in sources[:_FILES_SAMPLED]:
        for piece in islice(pieces(source.file, _BYTES_SAMPLED), 1):
            batch = read_batch([piece], skip_bad=settings.skip_bad)
            pairs |= dict.fromkeys(pair for document in batch.documents for pair in document.metadata.items())
    asked = {condition.key for condition in settings.where}
    asked_first = sorted(pairs, key=lambda pair: pair[0] not in asked)
    return [f"{key}={value}" for key, value in asked_first]
