"""The words whose company differs most between two corpora, set against other words of their frequency."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats, Ints, in_batches, largest
from lexspace.corpus.tags import PROPN
from lexspace.errors import LexspaceError
from lexspace.lexicon.alignment import Alignment, PairedCells
from lexspace.lexicon.dispersion import FALSE_DISCOVERIES
from lexspace.results import Result
from lexspace.significance import q_values
from lexspace.space.counted import CountSpace
from lexspace.space.lookup import PLAIN_WORD

_PEERS = 301  # words of like frequency that say how much difference is usual
_TAIL = 15  # degrees of freedom: between random halves of a corpus, changes have heavier tails than a normal curve
_NAMED = 4
_TOKENS_PER_OCCURRENCE = 200_000  # a word is tested if it has five occurrences a million,
_LEAST_OCCURRENCES = 3, 50  # but the threshold stays within these
_BURST = 10  # a context's weight starts to fall at about this count
_NORMAL_95 = 1.645  # the 95th percentile, in standard deviations
_CELLS_AT_A_TIME = 1 << 21


@dataclass(frozen=True, eq=False)
class Changes(Result):
    """The words whose company differs most between two corpora.

    Attributes
    ----------
    words
        word, pos, change (standard deviations above words of like frequency), difference (0 for the same company, 1 for
        none in common), q, significant, frequency_a, frequency_b, and the telling contexts typical_a, typical_b.
    """

    main_table = "words"

    a: str
    b: str
    tested: int
    significant: int
    words: pl.DataFrame


def changes(spaces: list[CountSpace], chosen: list[Bools], top: int) -> Changes:
    from scipy.special import stdtr

    aligned = Alignment([space.counts for space in spaces], chosen)
    pairs, frequencies, sizes = _frequent_pairs(aligned, spaces)
    batches = in_batches(pairs, sizes, _CELLS_AT_A_TIME)
    difference, error = np.concatenate([_difference(len(some), aligned.cells(some)) for some in batches], axis=1)

    vocabulary = spaces[0].counts.vocabulary
    change = np.zeros(len(pairs))
    is_name = vocabulary.pos[pairs[:, 0]] == PROPN  # names bunch in far fewer documents than other words
    for peers in (is_name, ~is_name):
        change[peers] = _standardise(difference[peers], error[peers])
    q = q_values(stdtr(_TAIL, -change))
    significant = q < FALSE_DISCOVERIES

    best = largest(change, top)
    typical_a, typical_b = _typical_contexts(aligned, pairs[best])
    table = pl.DataFrame(
        {
            "word": vocabulary.spell(pairs[best, 0]),
            "pos": vocabulary.tags(pairs[best, 0]),
            "change": change[best],
            "difference": difference[best].clip(0, 1),
            "q": q[best],
            "significant": significant[best],
            "frequency_a": pl.Series(frequencies[best, 0]) if spaces[0].has_frequencies else None,
            "frequency_b": pl.Series(frequencies[best, 1]) if spaces[1].has_frequencies else None,
            "typical_a": typical_a,
            "typical_b": typical_b,
        }
    )
    return Changes(spaces[0].name, spaces[1].name, len(pairs), int(significant.sum()), table)


def _frequent_pairs(aligned: Alignment, spaces: list[CountSpace]) -> tuple[Ints, Ints, Ints]:
    """The words that can be tested, the rarest first; their frequencies on both sides; their numbers of cells."""
    sides = list(zip(aligned.sides, aligned.pairs.T, strict=True))
    frequencies = np.column_stack([counts.vocabulary.frequencies[words] for counts, words in sides])
    sizes = np.column_stack([counts.row_sizes(words) for counts, words in sides])
    smaller_corpus = frequencies.sum(axis=0).min()
    least = np.clip(smaller_corpus // _TOKENS_PER_OCCURRENCE, *_LEAST_OCCURRENCES)
    enough = np.flatnonzero((frequencies.min(axis=1) >= least) & (sizes.min(axis=1) > 0))
    enough = enough[_are_words(aligned.sides[0].vocabulary.spell(aligned.pairs[enough, 0]))]
    if not len(enough):
        raise LexspaceError(f"{spaces[0].name} and {spaces[1].name} have no word in common that occurs {least} times.")
    enough = enough[np.argsort(frequencies[enough].min(axis=1), kind="stable")]
    return aligned.pairs[enough], frequencies[enough], sizes[enough].sum(axis=1)


def _are_words(spellings: pl.Series) -> Bools:
    """Signs, abbreviations and single letters differ most between any two corpora, and tell only of their layout."""
    return (spellings.str.contains(PLAIN_WORD) & ~spellings.str.contains("^[A-Za-z]$")).to_numpy()


def _typical_contexts(aligned: Alignment, pairs: Ints) -> list[pl.Series]:
    """For each side, each word's contexts that lean most towards it."""
    cells = aligned.cells(pairs)
    towards_first, _ = _residuals(cells.pairs, cells.counts)
    sides = []
    for counts, columns, leans in zip(aligned.sides, cells.columns, (towards_first, -towards_first), strict=True):
        names = []
        for pair in range(len(pairs)):
            own = np.flatnonzero((cells.pairs == pair) & (leans > 0))
            names.append(counts.context_names(columns[own[largest(leans[own], _NAMED)]]).to_list())
        sides.append(pl.Series(names, dtype=pl.List(pl.String)))
    return sides


def _residuals(rows: Ints, values: Floats) -> tuple[Floats, Floats]:
    """Each context's lean towards the first corpus in standard errors, and the variance of one occurrence."""
    total = values.sum(axis=0)
    share = (np.bincount(rows, values[0]) / np.maximum(np.bincount(rows, total), 1e-9))[rows]
    variance = np.maximum(share * (1 - share), 1e-9)
    return (values[0] - total * share) / np.sqrt(total * variance), variance


def _difference(words: int, cells: PairedCells) -> Floats:
    """How surely two occurrences of one context come from the same corpus, beyond chance; and its standard error.

    This intraclass correlation does not grow with frequency. The weights keep one bursty context from deciding it.
    """
    total = cells.counts.sum(axis=0)
    residuals, variance = _residuals(cells.pairs, cells.counts)
    weight = np.where(total > 1, 1 / (total + _BURST), 0)

    def by_word(values: Floats) -> Floats:
        return np.bincount(cells.pairs, values, words)

    excess = by_word(weight * (residuals**2 - 1))
    most_excess = np.maximum(by_word(weight * (total - 1)), 1e-9)
    kurtosis = (1 - 6 * variance) / (total * variance)  # of a binomial
    excess_variance = by_word(weight**2 * (2 + kurtosis))
    return np.stack([excess / most_excess, np.sqrt(excess_variance + 1e-9) / most_excess])


def _standardise(difference: Floats, error: Floats) -> Floats:
    """Words come in order of frequency. With few of them, chance is the only yardstick."""
    if len(difference) < _PEERS:
        return difference / error
    series = pl.Series(difference)
    usual, high = (
        series.rolling_quantile(q, window_size=_PEERS, center=True, min_samples=1).to_numpy() for q in (0.5, 0.95)
    )
    return (difference - usual) / np.maximum((high - usual) / _NORMAL_95, error)
