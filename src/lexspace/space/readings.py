"""The words of a built space that a typed spelling may mean, and those that it may have been meant for."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexspace.arrays import largest
from lexspace.contexts.headwords import reflexive_spellings
from lexspace.notes import note
from lexspace.space.counts import Counts
from lexspace.space.forms import Forms
from lexspace.space.lookup import Entry, Match, fold
from lexspace.space.suffixes import read_suffix
from lexspace.space.suggestions import MOST_CANDIDATES, Speller

_SLIP_SHARE = 0.002  # of a spelling's tokens. "can" is a noun in twice as many
# A spelling is in doubt if it is this rare, and one slip away from a word that is so many times as common.
_RARE_PER_TOKEN, _ALWAYS_RARE = 1e-6, 3
_FAR_COMMONER = 20
_SHORTEST_DOUBTED = 5  # letters; most shorter words have a near neighbour
_MOST_DOUBTED = 2000  # in one list
_DOUBTS_NAMED = 12
_REMEMBERED = 4096  # spellings


class Readings:
    """`forms` is None if the space has none, and `tokens` if it does not know its words' frequencies."""

    def __init__(self, counts: Counts, forms: Forms | None, tokens: int | None) -> None:
        self._counts, self.vocabulary, self._forms, self._tokens = counts, counts.vocabulary, forms, tokens
        self._remembered: dict[str, list[Entry]] = {}  # rated pairs name the same words again and again

    def candidates(self, spellings: Sequence[str]) -> list[list[Entry]]:
        """For each folded spelling, the words that have it as their lemma or as a form."""
        known = self._remembered
        found = {spelling: known.get(spelling) or self._entries(spelling) for spelling in spellings}
        if len(known) + len(found) <= _REMEMBERED:
            known.update(found)
        return [list(found[spelling]) for spelling in spellings]

    def entry(self, word: int) -> Entry:
        starts = self._counts.row_starts
        return self.vocabulary.entry(word)._replace(has_contexts=bool(starts[word] < starts[word + 1]))

    def commonest(self, most: int, least: int = 1) -> tuple[pl.Series, pl.Series]:
        """Distinct spellings of words and forms, the commonest first, and how often they occur."""
        tables = []
        sources = [(self.vocabulary, self.vocabulary.frequencies)]
        for spellings, counts in [*sources, (self._forms, self._forms.counts)] if self._forms else sources:
            rows = np.flatnonzero(counts >= least)
            rows = rows[largest(counts[rows], most)]
            tables.append(pl.DataFrame({"spelling": spellings.spell(rows), "count": counts[rows].astype(np.int64)}))
        table = pl.concat(tables).sort("count", descending=True, maintain_order=True)
        table = table.filter(pl.col("spelling").str.to_lowercase().is_first_distinct()).head(most)
        return table["spelling"], table["count"]

    def note_doubts(self, matches: Sequence[Match]) -> None:
        """Name the far commoner words beside rare spellings, such as *receive* beside "recieve"."""
        if self._tokens is None:
            return
        rare = max(_ALWAYS_RARE, self._tokens * _RARE_PER_TOKEN)
        tokens = {
            fold(_as_typed(match)): sum(entry.tokens for entry in match.readings)
            for match in matches
            if match.readings and len(_as_typed(match)) >= _SHORTEST_DOUBTED
        }
        doubted = {name: count for name, count in tokens.items() if count <= rare}
        if not doubted or len(doubted) > _MOST_DOUBTED:
            return
        spellings, counts = self.commonest(MOST_CANDIDATES, _FAR_COMMONER * int(min(doubted.values())))
        speller = Speller(spellings)
        doubts = []
        for name, count in doubted.items():
            near = [at for at in speller.near(name, 3, slips=1) if counts[at] >= _FAR_COMMONER * count]
            if near:
                doubts.append(f"{name!r} ({count:,}) beside {spellings[near[0]]!r} ({counts[near[0]]:,})")
        if doubts:
            more = f"; and {len(doubts) - _DOUBTS_NAMED:,} more" if len(doubts) > _DOUBTS_NAMED else ""
            note(f"Did you mean a commoner spelling? {'; '.join(doubts[:_DOUBTS_NAMED])}{more}.")

    def _entries(self, folded: str) -> list[Entry]:
        entries = {word: self.entry(word) for word in self.vocabulary.folding_to(folded)}
        if self._forms:
            for row in self._forms.folding_to(folded):
                word, count = int(self._forms.words[row]), int(self._forms.counts[row])
                if count and word not in entries:
                    entries[word] = self.entry(word)._replace(as_form=count)
        if self._forms and folded and not entries:  # a verb that is only ever reflexive
            for word in (word for cited in reflexive_spellings(folded) for word in self.vocabulary.folding_to(cited)):
                entry = self.entry(word)
                entries[word] = entry._replace(as_form=int(entry.frequency))
        if self._tokens is None:
            return list(entries.values())
        attested = [entry for entry in entries.values() if entry.frequency]  # a subcorpus lacks some
        least = _SLIP_SHARE * sum(entry.tokens for entry in attested)
        return [entry._replace(is_slip=entry.tokens * _benefit_of_doubt(entry) < least) for entry in attested]


def _as_typed(match: Match) -> str:
    typed = read_suffix(match.name)
    return typed.stem if typed.is_sure else match.name


def _benefit_of_doubt(entry: Entry) -> int:
    """An acronym such as IT may be far rarer than the function word of its letters."""
    return 10 if len(entry.spelling) > 1 and entry.spelling.isupper() else 1
