"""A space of counts over named contexts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints, Matrix, in_batches, largest
from lexspace.corpus.tags import read_parts_of_speech
from lexspace.errors import LexspaceError, UnknownWordError
from lexspace.inputs.files import PathLike
from lexspace.notes import note
from lexspace.space.answers import Info
from lexspace.space.base import Space
from lexspace.space.cache import Cache
from lexspace.space.counts import PRUNED, Counts
from lexspace.space.dense import DenseVectors
from lexspace.space.forms import Forms
from lexspace.space.imported import ImportedSpace
from lexspace.space.lookup import PLAIN_WORD, Entry, Match, fold, match_names
from lexspace.space.lookup import folded as folded_column
from lexspace.space.neighbours import nearest, nearest_by_topic
from lexspace.space.phrases import ESTABLISHED, SEVERAL_TOKENS, added_rows, with_phrases
from lexspace.space.readings import Readings
from lexspace.space.recipe import RECIPES, Recipe
from lexspace.space.seeds import Seeds
from lexspace.space.storage import Store
from lexspace.space.suggestions import MOST_CANDIDATES
from lexspace.space.text.parts import Arcs
from lexspace.space.text.selection import arcs_from, in_corpus_order
from lexspace.space.text.stored import StoredText, TextFiles
from lexspace.space.text.version_one import VersionOneFiles
from lexspace.space.topics.company import Collocates, Windows
from lexspace.space.topics.topics import Topics
from lexspace.space.vectoriser import Vectoriser
from lexspace.space.vectors import Vectors

_TRIPLES_AT_A_TIME = 1 << 20


class CountSpace(Space):
    """It keeps raw counts, so that contexts and weights are chosen with each question."""

    has_counts = True
    has_frequencies = True
    """If not, a word's frequency is only the sum of its counts."""

    def __init__(self, name: str, counts: Counts, facts: dict[str, Any], store: Store | None = None) -> None:
        self.name, self.counts, self.facts, self.store = name, counts, facts, store
        self.build_notes: list[str] = []
        self.conditions: list[str] = []
        """Those that chose it, if it is a subcorpus."""
        self._cache = Cache(store)
        self.text = self._open_text()
        self._stored_forms = Forms.stored(store.array) if store and facts["version"] > 1 else None
        self.has_sentences = self.text is not None

    @classmethod
    def stored(cls, folder: PathLike, name: str | None = None) -> "CountSpace":
        store = Store(folder)
        try:
            return cls(name or store.name, Counts.stored(store), store.facts, store)
        except (KeyError, TypeError, IndexError):
            raise store.damaged("space.json is incomplete") from None

    def counted(self, purpose: str) -> "CountSpace":
        return self

    def __iter__(self) -> Iterator[str]:
        """A word has its part of speech if its spelling alone could mean something else in some list."""
        vocabulary, words = self.counts.vocabulary, self.counts.words_by_frequency()
        everything = vocabulary.spell(np.arange(len(vocabulary)))
        folded = pl.select(folded_column(pl.lit(everything))).to_series()
        spellings, folded, is_open = everything[words], folded[words], folded.is_duplicated()[words]
        if self.forms:
            is_open |= folded.is_in(self.forms.spell(np.arange(len(self.forms))).implode())
        if self.text:
            is_open |= folded.str.contains(SEVERAL_TOKENS) & pl.Series(vocabulary.frequencies[words] < ESTABLISHED)
        return iter(vocabulary.keys(words).zip_with(is_open, spellings))

    @property
    def whole(self) -> "CountSpace":
        """The space that it is a subcorpus of, or else itself."""
        return self

    @cached_property
    def forms(self) -> Forms | None:
        """Triples have none, nor has a space of format version 1 without its sentences."""
        if self.text and isinstance(self.text.files, VersionOneFiles):
            return self.text.files.inflected_forms()
        return self._stored_forms

    @cached_property
    def readings(self) -> Readings:
        return Readings(self.counts, self.forms, self.facts["tokens"] if self.has_frequencies else None)

    def kept_text(self, purpose: str) -> StoredText:
        if self.text is None:
            raise LexspaceError(
                f"{self.name} keeps no sentences, which {purpose} needs. Build one, without --no-sentences."
            )
        return self.text

    def current(self) -> "CountSpace":
        if self.store is None or self.store.is_current():
            return self
        return CountSpace.stored(self.store.folder, self.name)

    def lookup(self, names: Sequence[str]) -> list[Match | None]:
        return [match if match and match.entries[0].has_contexts else None for match in self.lookup_tokens(names)]

    def lookup_for(self, names: Sequence[str], recipe: Recipe) -> list[Match | None]:
        """Any token has words near it."""
        return self.lookup_tokens(names) if recipe.topic == 1 and self.text else self.lookup(names)

    def lookup_tokens(self, names: Sequence[str]) -> list[Match | None]:
        """Like `lookup`, but also for words that have no contexts, such as "the"."""
        matches = match_names(names, self.readings.candidates, are_counted=self.has_frequencies)
        if self.text and self.text.files.has_trees:
            return with_phrases(self.text, self.readings, names, matches)
        return matches

    def find(self, name: str) -> Match:
        match = self.find_token(name)
        if not match.entries[0].has_contexts:
            raise UnknownWordError(self.without_contexts(match))
        return match

    def find_token(self, name: str) -> Match:
        match = self.lookup_tokens([name])[0]
        if match is None:
            raise self.unknown(name)
        self.note_doubts([match])
        return match

    def without_contexts(self, match: Match) -> str:
        """What to say of a word that the corpus has, but not with any context."""
        entry = match.entries[0]
        message = f"{match.name!r} is not in {self.name} with any context, though its corpus has it as {entry.pos}."
        others = [own for own in match.readings if own.has_contexts and not own.is_slip]
        if others:
            message += f" Did you mean: {', '.join(f'{own.spelling}/{own.pos}' for own in others)}?"
        return message + (" `lines` shows its sentences." if self.has_sentences else "")

    def unknown(self, name: str) -> UnknownWordError:
        if self.text and fold(name) in self.text.types.contractions["written"]:
            return UnknownWordError(f"the corpus takes {name!r} for several words. `lines` shows its sentences.")
        error = super().unknown(name)
        if self.facts.get("version") != 1 or (self.text and " " not in name):
            return error
        lacks = "the trees that a phrase needs" if self.text else "inflected forms"
        return UnknownWordError(
            f"{error} A space of format version 1 never stored {lacks}: build it again for those.", name
        )

    def note_doubts(self, matches: Sequence[Match]) -> None:
        self.readings.note_doubts(matches)

    def commonest_words(self, most: int, pos: str | None) -> tuple[list[str], list[str]]:
        """By default the nouns, if it knows parts of speech."""
        vocabulary, words = self.counts.vocabulary, self.counts.words_by_frequency()
        is_wanted = np.isin(vocabulary.pos[words], read_parts_of_speech(pos or "NOUN"))
        if pos or is_wanted.any():
            words = words[is_wanted]
        spellings = vocabulary.spell(words)
        is_word = spellings.str.contains(PLAIN_WORD) & spellings.is_first_distinct()
        words = words[is_word.to_numpy()][:most]
        return vocabulary.spell(words).to_list(), vocabulary.keys(words).to_list()

    def counts_of(self, entries: Sequence[Entry]) -> tuple[Counts, Ints]:
        """Counts that have a row for each of these words and phrases, and those rows."""
        rows = np.array([entry.row for entry in entries], np.int64)
        phrases = [at for at, entry in enumerate(entries) if entry.occurrences]
        if not phrases:
            return self.counts, rows
        added = added_rows(self.kept_text("a phrase"), self.counts, [entries[at] for at in phrases])
        rows[phrases] = len(self.counts.vocabulary) + np.arange(len(phrases))
        return replace(self.counts, added=added), rows

    def arcs_of(self, entry: Entry, relations: Bools | None = None) -> Iterator[Arcs]:
        """What is behind a word's or a phrase's counts, segment by segment, in the order of the corpus."""
        text = self.kept_text("a count's evidence")
        if entry.occurrences:
            yield from (
                arcs for _, arcs in arcs_from(text, entry.occurrences.selection, entry.occurrences.heads, relations)
            )
            return
        for segment in text.segments():
            yield in_corpus_order(segment.arcs(np.flatnonzero(segment.part.words == entry.row), relations), segment)

    def frequency(self, entry: Entry) -> int | None:
        return int(entry.frequency) if self.has_frequencies else None

    def vectoriser(self, recipe: Recipe | None, counts: Counts | None = None) -> Vectoriser:
        return Vectoriser(counts or self.counts, recipe or Recipe(), self._cache)

    def topics(self, recipe: Recipe = RECIPES["topic"]) -> Topics:
        if self.text is None and recipe.topic:
            note(f"{self.name} keeps no sentences, so its topics come from collocates, not from the words nearby.")
        return self._topics(recipe)

    def vectors_of(self, matches: Sequence[Match], recipe: Recipe, dense: bool) -> Vectors:
        if recipe.topic == 1:
            return self.topics(recipe).vectors(matches)
        counts, words = self.counts_of([match.entries[0] for match in matches])
        vectoriser = self.vectoriser(recipe, counts)
        has_vector, matrix, named = vectoriser.first_order(words) if dense else vectoriser.vectors(words)
        found = Vectors(
            matches=[match for match, has in zip(matches, has_vector, strict=True) if has],
            missing=[match.name for match, has in zip(matches, has_vector, strict=True) if not has],
            matrix=self._dense(vectoriser).of(words[has_vector], matrix) if dense else matrix,
            named=named,
            contexts=self.context_names,
            counts_in=lambda rows, columns: counts.counts_in(words[has_vector][rows], columns),
        )
        return self.topics(recipe).blended(found, recipe.topic) if recipe.topic and not dense else found

    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        vocabulary = self.counts.vocabulary
        if recipe and recipe.topic == 1:
            words, matrix = self.topics(recipe).everything()
        else:
            vectoriser = self.vectoriser(recipe)
            words, matrix = self._dense(vectoriser).everything() if dense else vectoriser.all_named()
        return vocabulary.unique_keys(words), matrix

    def nearest_to(self, entry: Entry, most: int) -> pl.DataFrame:
        """Under the default recipe."""
        return self.neighbours_of(Seeds([Match(entry.spelling, (entry,))], np.ones(1)), most, Recipe())

    def context_names(self, columns: Ints) -> list[str]:
        return self.counts.context_names(np.asarray(columns)).to_list()

    def triples(self, recipe: Recipe | None = None, words: Sequence[str] | None = None) -> Iterator[pl.DataFrame]:
        """The raw counts as tables of word, context and count: of all contexts, unless the recipe names some."""
        counts = self.counts
        chosen = counts.select(recipe.contexts) if recipe and recipe.contexts else ~counts.verb_patterns
        if words is None:
            rows, phrases = np.arange(len(counts.vocabulary)), []
        else:
            entries = dict.fromkeys(match.entries[0] for match in self.lookup(words) if match)
            rows = np.unique([entry.row for entry in entries if not entry.occurrences]).astype(np.int64)
            phrases = [entry for entry in entries if entry.occurrences]
        batches = in_batches(rows, counts.row_sizes(rows), _TRIPLES_AT_A_TIME)
        counts, phrase_rows = self.counts_of(phrases)
        phrase_keys = pl.Series([f"{entry.spelling}/{entry.pos}" for entry in phrases], dtype=pl.String)
        for some, keys in chain(((own, counts.vocabulary.keys(own)) for own in batches), [(phrase_rows, phrase_keys)]):
            cells = counts.cells_in(some, chosen)
            cells = cells.where(counts.collocates[cells.columns] != PRUNED)
            yield pl.DataFrame(
                {
                    "word": keys[cells.rows],
                    "context": counts.context_names(cells.columns, tagged=True),
                    "count": cells.values.astype(np.int64) if counts.are_whole else cells.values,
                }
            )

    def _info(self) -> Info:
        details = {key: value for key, value in self.facts.get("built", {}).items() if value}
        details |= {"keeps_sentences": self.has_sentences, "format_version": self.facts.get("version")}
        info = Info(
            name=self.name,
            kind="counts",
            words=self.facts["words"],
            contexts=self.facts["contexts"],
            tokens=self.facts.get("tokens"),
            sentences=self.facts.get("sentences"),
            details=details,
            relations=self._relation_table(),
        )
        return replace(info, notes=self.build_notes)

    def _relation_table(self) -> pl.DataFrame:
        """Groups in the order of their definitions, and in each the commonest relation first."""
        table = pl.DataFrame(
            {
                "context": [relation.context for relation in self.counts.relations],
                "relation": [relation.name for relation in self.counts.relations],
                "count": self.counts.relation_totals.sum(axis=0).astype(np.int64),
            }
        )
        group = pl.col("index").min().over("context")
        return table.with_row_index().sort(group, -pl.col("count"), maintain_order=True).drop("index")

    def _keys(self) -> list[str]:
        return self.counts.vocabulary.unique_keys(self.counts.words_by_frequency())

    def _commonest_beginning(self, folded: str, most: int) -> list[str]:
        vocabulary = self.counts.vocabulary
        words = vocabulary.beginning_with(folded)
        words = words[self.counts.row_sizes(words) > 0]
        commonest = words[largest(vocabulary.frequencies[words], 2 * most)]  # some are spelt alike
        return vocabulary.spell(commonest).unique(maintain_order=True).head(most).to_list()

    def _spellings_to_suggest(self) -> pl.Series:
        return self.readings.commonest(MOST_CANDIDATES)[0]

    def neighbours_of(self, seeds: Seeds, most: int, recipe: Recipe) -> pl.DataFrame:
        if recipe.topic == 1:
            return nearest_by_topic(self.topics(recipe), seeds, most)
        counts, words = self.counts_of(seeds.entries)
        topics = self.topics(recipe) if recipe.topic else None
        return nearest(self.vectoriser(recipe, counts), topics, seeds, words, most)

    def as_dense(self, recipe: Recipe) -> ImportedSpace:
        if recipe not in self._searchable:
            self._searchable[recipe] = ImportedSpace(*self.all_vectors(recipe), name=self.name)
        return self._searchable[recipe]

    @cached_property
    def _searchable(self) -> dict[Recipe, ImportedSpace]:
        return {}

    def _topics(self, recipe: Recipe) -> Topics:
        company = Windows(self.text, self.counts.vocabulary) if self.text else Collocates(self.counts)
        return Topics(company, self.counts.vocabulary, recipe, self._cache)

    def _dense(self, vectoriser: Vectoriser) -> DenseVectors:
        return DenseVectors(vectoriser, self._topics(RECIPES["topic"]), self._cache)

    def _open_text(self) -> StoredText | None:
        if self.store is None or not self.facts["text"]:
            return None
        if self.facts["version"] == 1:
            return StoredText(VersionOneFiles(self.store, self.counts.vocabulary, self._cache))
        return StoredText(TextFiles(self.store))
