"""A subcorpus, chosen by metadata, as a space of its own. It answers as a space built from those sentences would."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints
from lexspace.corpus.conditions import Where, read_conditions
from lexspace.errors import UnknownWordError
from lexspace.notes import note
from lexspace.search.metadata import chosen_stretches
from lexspace.space.cache import Cache
from lexspace.space.cells import Cells
from lexspace.space.counted import CountSpace
from lexspace.space.counts import Counts
from lexspace.space.forms import NOT_INFLECTED, Forms
from lexspace.space.text.stored import Segment, StoredText
from lexspace.space.vocabulary import Vocabulary

_NOT_ASKED = -1


def within(space: CountSpace, where: Where, option: str = "--where") -> CountSpace:
    """The sentences of a space whose metadata meets some conditions. Without any, the space itself."""
    conditions = read_conditions(where, option)
    if not conditions:
        return space
    text = space.kept_text(option)
    stretches = chosen_stretches(text.documents, conditions, space.name)
    return Subcorpus(space, StoredText(text.files, stretches), list(map(str, conditions)))


def note_overlap(one: CountSpace, other: CountSpace) -> None:
    """Say so if two sides of a comparison share some of their sentences."""
    if not (one.text and other.text and one.store and other.store) or one.store.identity != other.store.identity:
        return
    documents = one.text.documents
    is_shared = np.ones(len(documents.starts), bool)
    for text in (one.text, other.text):
        if text.stretches is not None:
            is_shared &= text.stretches
    if shared := int((documents.stops - documents.starts)[is_shared].sum()):
        note(f"The two sides share {shared:,} tokens, which makes them look more alike. KEY!=VALUE chooses the rest.")


class Subcorpus(CountSpace):
    """It has the whole space's numbers for words and contexts, and counts them in the stored text when asked."""

    text: StoredText

    def __init__(self, whole: CountSpace, text: StoredText, conditions: list[str]) -> None:
        self.name = f"{whole.name} where {', '.join(conditions)}"
        self.facts, self.store, self.files = whole.facts | {"tokens": text.tokens}, whole.store, whole.files
        self._whole, self.text, self.conditions = whole, text, conditions
        self.has_sentences = True
        self._cache = Cache(None)

    @property
    def whole(self) -> CountSpace:
        return self._whole

    def unknown(self, name: str) -> UnknownWordError:
        if self.whole.lookup_tokens([name])[0] is None:
            return self.whole.unknown(name)
        return UnknownWordError(f"{name!r} does not occur in {self.name}, but only in the rest of the corpus.")

    @cached_property
    def counts(self) -> Counts:  # type: ignore[override]
        stored = self.whole.counts
        frequencies, type_counts = self._frequencies
        respelt = _respellings(self.text, stored.vocabulary, type_counts)
        vocabulary = _RespeltVocabulary(**_fields(stored.vocabulary, frequencies=frequencies), respelt=respelt)
        return _SubcorpusCounts(**_fields(stored, vocabulary=vocabulary), text=self.text)

    @cached_property
    def forms(self) -> Forms | None:
        forms, rows = self.whole.forms, self.text.types["inflection"].to_numpy()
        is_inflected = rows != NOT_INFLECTED
        counts = np.bincount(rows[is_inflected], self._frequencies[1][is_inflected], len(forms or ()))
        return forms and replace(forms, counts=counts.astype(np.int64))

    @cached_property
    def _frequencies(self) -> list[Ints]:
        """Of each word; and of each type, as a word by itself."""
        of_words = self.whole.counts.vocabulary.frequencies
        in_all = np.concatenate([of_words, self.text.types["alone"].to_numpy()])
        return np.split(self.text.total(partial(_count_words_and_types, len(of_words)), in_all), [len(of_words)])


def _count_words_and_types(words: int, text: StoredText) -> Ints:
    def count(segment: Segment) -> tuple[Ints, Ints]:
        """A joined word is counted as its word, and any other as its type."""
        part = segment.part
        counts = part.count_types(segment.chosen)
        used = np.flatnonzero(counts)
        types = part.types.take(used)
        is_joined = (types["before"] | types["after"]) != 0
        places = np.where(is_joined, part.words.take(types["word"]), words + part.type_numbers.take(used))
        return places.astype(np.int64), counts[used]

    totals = np.zeros(words + len(text.types), np.int64)
    for places, counts in text.scan(count):
        np.add.at(totals, places, counts)
    used = np.flatnonzero(totals[words:])
    np.add.at(totals, text.types["row"].to_numpy()[used], totals[words + used])
    return totals


def _fields(instance: Any, **changes: object) -> dict[str, Any]:
    return {field.name: getattr(instance, field.name) for field in fields(instance)} | changes


def _respellings(text: StoredText, vocabulary: Vocabulary, type_counts: Ints) -> dict[int, str]:
    """A common word goes by its commonest spelling, which may be another here than in the whole corpus."""
    types = text.types.columns("row", "respelt").with_columns(count=type_counts)
    has_variants = pl.col("row").is_in(types.drop_nulls()["row"].implode())
    variants = types.filter(has_variants, pl.col("count") > 0).group_by("row", "respelt").sum()
    spellings = variants["respelt"].fill_null(vocabulary.spell(variants["row"].to_numpy()))
    commonest = variants.sort("count", spellings, descending=[True, False]).filter(pl.col("row").is_first_distinct())
    return dict(commonest.drop_nulls().select("row", "respelt").iter_rows())


@dataclass(frozen=True, eq=False)
class _RespeltVocabulary(Vocabulary):
    respelt: dict[int, str]

    def spelling(self, row: int) -> str:
        return self.respelt.get(row) or super().spelling(row)

    def spell(self, rows: Ints) -> pl.Series:
        changed = np.flatnonzero(np.isin(rows, list(self.respelt)))
        spellings = pl.Series([self.respelt[row] for row in rows[changed].tolist()], dtype=pl.String)
        return super().spell(rows).scatter(changed, spellings)


@dataclass(frozen=True, eq=False, kw_only=True)
class _SubcorpusCounts(Counts):
    """The stored rows say only which words have contexts at all, and how many at most."""

    text: StoredText

    def class_totals(self, word_class: int, columns: Ints) -> Floats:
        distinct, places = np.unique(columns, return_inverse=True)
        collocates, slots = np.unique(self.collocates[distinct], return_inverse=True)
        slot_of_word = np.full(len(self.vocabulary), _NOT_ASKED, np.int32)
        slot_of_word[collocates] = np.arange(len(collocates))
        relations, lanes = np.unique(self.column_relations[distinct], return_inverse=True)
        lane_of_relation = np.full(len(self.relations), len(relations))  # the last lane takes all that is not asked
        lane_of_relation[relations] = np.arange(len(relations))
        cell_of = np.full((len(collocates), len(relations) + 1), len(distinct), np.int32)
        cell_of[slots, lanes] = np.arange(len(distinct))
        classes = self.vocabulary.classes()

        def count(segment: Segment) -> Ints:
            part = segment.part
            own_slots = np.where(part.words >= 0, slot_of_word.take(part.words), _NOT_ASKED)
            is_end = part.has_word(own_slots != _NOT_ASKED)
            if is_end is None:
                return np.zeros(len(distinct) + 1, np.int64)
            if segment.chosen is not None:
                is_end &= segment.chosen
            arcs = part.arcs_into(is_end, classes.take(part.words) == word_class)
            arc_slots = own_slots.take(part.types["word"]).take(part.own_types_at(part.arc_ends.take(arcs)))
            cells = cell_of.take(arc_slots * cell_of.shape[1] + lane_of_relation.take(part.arc_relations(arcs)))
            return np.bincount(cells, minlength=len(distinct) + 1)

        in_all = super().class_totals(word_class, distinct)
        return self.text.total(lambda text: sum(text.scan(count), np.zeros(len(distinct) + 1))[:-1], in_all)[places]

    def grand_totals(self, word_class: int) -> Floats:
        classes = self.vocabulary.classes()

        def count(segment: Segment) -> Ints:
            part = segment.part
            is_end = np.ones(len(part), bool) if segment.chosen is None else segment.chosen
            arcs = part.arcs_into(is_end, classes.take(part.words) == word_class)
            return np.bincount(part.arc_relations(arcs), minlength=len(self.relations))

        in_all = self.relation_totals[word_class]
        return self.text.total(lambda text: sum(text.scan(count), np.zeros(len(in_all))), in_all)

    def _word_cells(self, words: Ints) -> Cells:
        distinct, places = np.unique(words, return_inverse=True)
        is_wanted = np.zeros(len(self.vocabulary) + 1, bool)  # a part's word that the space lacks is -1
        is_wanted[distinct] = self.row_sizes(distinct) > 0

        def count(segment: Segment) -> Cells:
            arcs = segment.arcs(np.flatnonzero(is_wanted[segment.part.words]))
            if not len(arcs.targets):
                return Cells.none()
            return self.tallied(np.searchsorted(distinct, segment.part.words_at(arcs.targets)), arcs)

        pieces = self.text.scan(count) if len(words) else ()
        return Cells.concatenated(pieces).summed(self.width).of_rows(places)
