"""What a frequency list counts in the stored text: words, or the phrases that its arcs hold together."""

from abc import ABC, abstractmethod
from functools import partial

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints
from lexspace.corpus.tags import ADJ, ADP, ADV, NOUN, PROPN, VERB, is_among, pos_set
from lexspace.errors import LexspaceError
from lexspace.lexicon.dispersion import Division, divisions, variances
from lexspace.space.counted import CountSpace
from lexspace.space.text.stored import Segment

_NO_WORD = -1
_CONTENT = pos_set(NOUN, PROPN, VERB, ADJ, ADV)
_NOUNS = pos_set(NOUN, PROPN)
# Relations of one step along these edges hold neighbouring words together.
_TIGHT_LABELS = ("amod", "compound", "obj", "gen")


class Terms(ABC):
    """A term is known by the numbers of its words, which are the columns `keys`."""

    keys: tuple[str, ...]

    def __init__(self, space: CountSpace) -> None:
        self.space, self.vocabulary = space, space.counts.vocabulary

    @abstractmethod
    def counts(self) -> pl.DataFrame:
        """The keys, pos (a number) and count of each term."""

    @abstractmethod
    def spell(self, terms: pl.DataFrame) -> pl.Series: ...

    def variances(self, terms: pl.DataFrame) -> Floats:
        """Of these terms' counts, from how they are spread over the documents."""
        text = self.space.kept_text("keywords")
        ways = divisions(text)
        numbered = terms.select(self.keys).with_row_index("row")
        tables = list(text.scan(partial(self._cells, numbered, ways)))
        estimates = []
        for way in range(len(ways)):
            cells = _summed(pl.concat(own[way][0] for own in tables))
            sizes = _summed(pl.concat(own[way][1] for own in tables).with_columns(row=0))
            unit_sizes = np.bincount(sizes["unit"].to_numpy(), sizes["count"].to_numpy())
            row, unit, count = (cells[name].to_numpy() for name in ("row", "unit", "count"))
            estimates.append(variances(row, unit, count, unit_sizes, terms.height))
        return np.max(estimates, axis=0)

    @abstractmethod
    def _occurrences(self, segment: Segment) -> pl.DataFrame:
        """token, and the keys."""

    def _cells(
        self, numbered: pl.DataFrame, ways: list[Division], segment: Segment
    ) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
        """For each way to divide the corpus: each term's count in each unit, and the units' tokens."""
        found = self._occurrences(segment).join(numbered, on=self.keys, maintain_order="left")
        tokens = segment.tokens(np.ones(len(segment.part), bool))
        tables = []
        for division in ways:
            units = np.zeros(len(segment.part), np.int64)
            units[tokens] = division(tokens + segment.shift)
            keys, counts = np.unique(
                units[found["token"].to_numpy()] << 32 | found["row"].to_numpy(), return_counts=True
            )
            cells = {
                "unit": (keys >> 32).astype(np.int32),
                "row": keys.astype(np.int32),
                "count": counts.astype(np.int32),
            }
            sizes = pl.Series("unit", units[tokens], pl.Int32).rle().struct.rename_fields(["count", "unit"])
            tables.append((pl.DataFrame(cells), sizes.struct.unnest()))
        return tables


def _summed(cells: pl.DataFrame) -> pl.DataFrame:
    """A unit may go on from one segment into the next. Its cells then begin anew, with a lower row."""
    unit = pl.col("unit")
    seams = cells.filter((unit == unit.shift()) & (pl.col("row") <= pl.col("row").shift()))["unit"]
    if seams.is_empty():
        return cells
    is_cut = unit.is_in(seams.implode())
    joined = cells.filter(is_cut).group_by("unit", "row").sum().sort("unit", "row")
    return pl.concat([cells.filter(~is_cut), joined.select(cells.columns).cast(cells.schema)])


class WordTerms(Terms):
    keys = ("first",)

    def counts(self) -> pl.DataFrame:
        words = np.flatnonzero(self.vocabulary.frequencies)
        counts = self.vocabulary.frequencies[words].astype(np.int64)
        return pl.DataFrame({"first": words.astype(np.int32), "pos": self.vocabulary.pos[words], "count": counts})

    def spell(self, terms: pl.DataFrame) -> pl.Series:
        return self.vocabulary.spell(terms["first"].to_numpy())

    def _occurrences(self, segment: Segment) -> pl.DataFrame:
        part = segment.part
        tokens = segment.tokens(part.holds_word(np.arange(len(part))))
        return pl.DataFrame({"token": tokens, "first": part.words_at(tokens)})


class PhraseTerms(Terms):
    """Two content words side by side ("prime minister", "take place"), or two nouns around a preposition."""

    keys = ("first", "middle", "last")

    def __init__(self, space: CountSpace) -> None:
        super().__init__(space)
        labels = [list(relation.labels) for relation in space.counts.relations]
        self._is_tight = np.array([len(own) == 1 and own[0] in _TIGHT_LABELS for own in labels])
        self._is_prepositional = np.array([own == ["prep"] for own in labels])
        if not self._is_tight.any():
            raise LexspaceError(f"phrases come from the syntax, which {space.name} did not count. Build it anew.")

    def counts(self) -> pl.DataFrame:
        def count(segment: Segment) -> pl.DataFrame:
            return self._occurrences(segment).group_by(self.keys).len("count")

        table = pl.concat(self.space.kept_text("a list of phrases").scan(count))
        table = table.group_by(self.keys).agg(pl.col("count").cast(pl.Int64).sum())
        first, last = (self.vocabulary.pos[table[name].to_numpy()] for name in ("first", "last"))
        # A phrase is a verb's if a verb has the noun as its object, and else it is a noun.
        has_verb = ((first == VERB) | (last == VERB)) & (table["middle"] == _NO_WORD).to_numpy()
        pos = np.where(has_verb, VERB, np.where((first == PROPN) & (last == PROPN), PROPN, NOUN))
        return table.select(*self.keys, pos=pos.astype(np.uint8), count="count").sort(self.keys)

    def spell(self, terms: pl.DataFrame) -> pl.Series:
        first, middle, last = (self.vocabulary.spell(np.maximum(terms[name].to_numpy(), 0)) for name in self.keys)
        return first + " " + (middle + " ").set(terms["middle"] == _NO_WORD, "") + last

    def _occurrences(self, segment: Segment) -> pl.DataFrame:
        part, pos = segment.part, self.vocabulary.pos
        arcs = segment.arcs(np.arange(len(part.words)), self._is_tight | self._is_prepositional)
        earlier, later = np.minimum(arcs.targets, arcs.ends), np.maximum(arcs.targets, arcs.ends)
        first_reach, last_reach = part.reach_at(earlier), part.reach_at(later)
        following = earlier + first_reach[:, 1] + 1
        between = later - last_reach[:, 0] - following
        first, last = part.words_at(earlier), part.words_at(later)
        middle = np.where(between == 1, part.words_at(np.minimum(following, later)), _NO_WORD)

        is_pair = self._is_tight[arcs.relations] & (between == 0) & self._make_a_pair(arcs.relations, first, last)
        are_nouns = is_among(pos[first], _NOUNS) & is_among(pos[last], _NOUNS)
        is_triple = self._is_prepositional[arcs.relations] & (between == 1) & (pos[middle] == ADP) & are_nouns
        table = pl.DataFrame({"token": earlier, "first": first, "middle": middle, "last": last})
        # Most relations run both ways.
        return table.filter(is_pair | is_triple).unique(["token", "middle"]).sort("token")

    def _make_a_pair(self, relations: Ints, first: Ints, last: Ints) -> Bools:
        """A verb counts only before its object. As a participle, its lemma would not spell the phrase."""
        first_pos, last_pos = self.vocabulary.pos[first], self.vocabulary.pos[last]
        is_object = np.array([list(own.labels) == ["obj"] for own in self.space.counts.relations])[relations]
        has_verb = (first_pos == VERB) | (last_pos == VERB)
        are_content = is_among(first_pos, _CONTENT) & is_among(last_pos, _CONTENT)
        return are_content & np.where(is_object, first_pos == VERB, ~has_verb)
