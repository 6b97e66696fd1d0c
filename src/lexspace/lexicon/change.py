"""The words whose company differs most between two corpora, set against other words of their frequency."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, batches, largest
from lexspace.corpus.tags import PROPN
from lexspace.errors import LexspaceError
from lexspace.results import Result
from lexspace.significance import q_values
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import folded

FALSE_DISCOVERIES = 0.01
_PEERS = 301  # words of like frequency that say how much difference is usual
_TAIL = 15  # degrees of freedom: between random halves of a corpus, changes have heavier tails than a normal curve
_NAMED = 4


@dataclass(frozen=True, eq=False)
class Changes(Result):
    main_table = "words"

    a: str
    b: str
    tested: int
    significant: int
    words: pl.DataFrame
    """word, pos, change (standard deviations above words of like frequency), difference (0 for the same company, 1 for
    none in common), q, significant, frequency_a, frequency_b, and the telling contexts typical_a, typical_b."""


class _Aligned:
    """Two spaces, with one numbering for the words and contexts of both."""

    def __init__(self, spaces: list[CountSpace], chosen: list[Bools]) -> None:
        self.counts, self.chosen = [space.counts for space in spaces], chosen
        keys = []
        for counts in self.counts:
            everyone = np.arange(len(counts.vocabulary))
            table = pl.DataFrame(
                {"spelling": counts.vocabulary.spell(everyone), "pos": counts.vocabulary.tags(everyone)}
            )
            spelling = (
                pl.when(pl.col("pos").fill_null("PROPN") == "PROPN")
                .then("spelling")
                .otherwise(folded(pl.col("spelling")))
            )
            keys.append(table.select(spelling, pl.col("pos").fill_null("")).with_row_index("word"))
        self.pairs = (
            keys[0]
            .join(keys[1], on=["spelling", "pos"])
            .select("word", "word_right")
            .sort("word")
            .to_numpy()
            .astype(np.int64)
        )
        second = np.arange(keys[1].height) + keys[0].height
        second[self.pairs[:, 1]] = self.pairs[:, 0]
        names: dict[str, int] = {}
        self.contexts = []
        for counts, words in zip(self.counts, (np.arange(keys[0].height), second), strict=True):
            relations = np.array([names.setdefault(relation.name, len(names)) for relation in counts.relations])
            self.contexts.append((words[counts.collocates], relations[counts.column_relations]))
        self.contexts = [words * len(names) + relations for words, relations in self.contexts]
        self.width = (keys[0].height + keys[1].height) * len(names)

    def cells(self, pairs: Ints) -> tuple[Ints, Floats, Ints]:
        """For each context of each pair of words: the pair, both counts, and both columns (or -1)."""
        sides = []
        for side, counts in enumerate(self.counts):
            cells = counts.cells(pairs[:, side])
            known = counts.collocates[cells.columns] >= 0
            sides.append(cells.where(known & self.chosen[side][counts.column_relations[cells.columns]]))
        keys = [
            cells.rows * self.width + contexts[cells.columns]
            for cells, contexts in zip(sides, self.contexts, strict=True)
        ]
        merged, places = np.unique(np.concatenate(keys), return_inverse=True)
        values, columns = np.zeros((2, len(merged))), np.full((2, len(merged)), -1)
        for side, own in enumerate(np.split(places, [len(keys[0])])):
            values[side, own], columns[side, own] = sides[side].values, sides[side].columns
        sure = ((columns >= 0) | [[not counts.pruned] for counts in self.counts]).all(axis=0)
        return merged[sure] // self.width, values[:, sure], columns[:, sure]


def changes(spaces: list[CountSpace], chosen: list[Bools], top: int) -> Changes:
    from scipy.special import stdtr

    aligned = _Aligned(spaces, chosen)
    counts, pairs = aligned.counts, aligned.pairs
    frequencies = np.stack([own.vocabulary.frequencies[pairs[:, side]] for side, own in enumerate(counts)], axis=1)
    sizes = np.stack([own.row_sizes(pairs[:, side]) for side, own in enumerate(counts)], axis=1)
    least = np.clip(frequencies.sum(axis=0).min() // 200_000, 3, 50)
    enough = np.flatnonzero((frequencies.min(axis=1) >= least) & (sizes.min(axis=1) > 0))
    if not len(enough):
        raise LexspaceError(f"{spaces[0].name} and {spaces[1].name} have no word in common that occurs {least} times.")
    enough = enough[np.argsort(frequencies[enough].min(axis=1), kind="stable")]
    pairs, frequencies = pairs[enough], frequencies[enough]
    parts = np.split(pairs, batches(sizes[enough].sum(axis=1), 1 << 21)[1:-1])
    difference, error = np.concatenate([_difference(len(part), *aligned.cells(part)[:2]) for part in parts], axis=1)

    change = np.zeros(len(pairs))
    is_name = counts[0].vocabulary.pos[pairs[:, 0]] == PROPN  # names bunch in far fewer documents than other words
    for peers in (is_name, ~is_name):
        change[peers] = _standardise(difference[peers], error[peers])
    q = q_values(stdtr(_TAIL, -change))
    best = largest(change, top)
    rows, values, columns = aligned.cells(pairs[best])
    lead = _residuals(rows, values)[0]

    def telling(side: int, row: int) -> list[str]:
        lean = lead[rows == row] * (1 - 2 * side)
        most = largest(lean, _NAMED)
        return counts[side].context_names(columns[side, rows == row][most[lean[most] > 0]]).to_list()

    typical = {f"typical_{name}": [telling(side, row) for row in range(len(best))] for side, name in enumerate("ab")}
    vocabulary = counts[0].vocabulary
    table = pl.DataFrame(
        {
            "word": vocabulary.spell(pairs[best, 0]),
            "pos": vocabulary.tags(pairs[best, 0]),
            "change": change[best],
            "difference": difference[best].clip(0, 1),
            "q": q[best],
            "significant": q[best] < FALSE_DISCOVERIES,
            "frequency_a": frequencies[best, 0],
            "frequency_b": frequencies[best, 1],
            **typical,
        },
        schema_overrides=dict.fromkeys(typical, pl.List(pl.String)),
    )
    return Changes(spaces[0].name, spaces[1].name, len(pairs), int((q < FALSE_DISCOVERIES).sum()), table)


def _residuals(rows: Ints, values: Floats) -> tuple[Floats, Floats]:
    """Each context's lean towards the first corpus in standard errors, and the variance of one occurrence."""
    total = values.sum(axis=0)
    share = (np.bincount(rows, values[0]) / np.maximum(np.bincount(rows, total), 1e-9))[rows]
    variance = np.maximum(share * (1 - share), 1e-9)
    return (values[0] - total * share) / np.sqrt(total * variance), variance


def _difference(words: int, rows: Ints, values: Floats) -> Floats:
    """How surely two occurrences of one context come from the same corpus, beyond chance; and its standard error.

    This intraclass correlation does not grow with frequency. The weights keep one bursty context from deciding it.
    """
    total = values.sum(axis=0)
    residuals, variance = _residuals(rows, values)
    weight = (total > 1) / (total + 10)
    most = np.maximum(np.bincount(rows, weight * (total - 1), words), 1e-9)
    scatter = np.bincount(rows, weight**2 * (2 + (1 - 6 * variance) / (total * variance)), words)
    return np.stack([np.bincount(rows, weight * (residuals**2 - 1), words) / most, np.sqrt(scatter + 1e-9) / most])


def _standardise(difference: Floats, error: Floats) -> Floats:
    """Words come in order of frequency. With few of them, chance is the only yardstick."""
    if len(difference) < _PEERS:
        return difference / error
    series = pl.Series(difference)
    usual, high = (
        series.rolling_quantile(q, window_size=_PEERS, center=True, min_samples=1).to_numpy() for q in (0.5, 0.95)
    )
    return (difference - usual) / np.maximum((high - usual) / 1.645, error)
