"""One numbering of words and relations for all parts. It depends on the corpus alone, not on how it was cut."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Bytes, Ints, load_array
from lexspace.building.counting import POS_LETTERS
from lexspace.building.shards import Part
from lexspace.building.tallies import Tally
from lexspace.corpus.tags import PROPN
from lexspace.errors import LexspaceError
from lexspace.space.lookup import folded
from lexspace.space.storage import save_arrays
from lexspace.space.vocabulary import Vocabulary
from lexspace.strings import from_lines, tidied

MOST_WORDS = 1_000_000_000


@dataclass(frozen=True)
class Numbering:
    parts: list[Part]
    part_folders: Path
    scratch: Path
    word_of_variant: Ints
    pos: Bytes  # for each word, as is the next
    row_sizes: Ints  # partial counts, over all parts
    relations: dict[tuple[int, str], int]

    def folder(self, part: int) -> Path:
        return self.part_folders / self.parts[part].folder

    def run_file(self, part: int) -> Path:
        return self.scratch / f"{part}.run"

    def words(self, part: int) -> Ints:
        """The space's number for each of a part's words."""
        return self.word_of_variant[load_array(self.scratch / f"{part}.npy")]

    def relation_numbers(self, part: int) -> Ints:
        own = {int(number): relation for number, relation in self.parts[part].relations.items()}
        numbers = np.full(max(own, default=0) + 1, -1, np.int64)
        numbers[list(own)] = [self.relations[definition, marker] for definition, marker in own.values()]
        return numbers


class Variants:
    """Every lemma and part of speech as the corpus spells it, gathered while the parts come in."""

    def __init__(self, part_folders: Path, scratch: Path) -> None:
        self.parts: list[Part] = []
        self._folders, self._scratch = part_folders, scratch
        self._tally = Tally(2)  # frequency, and partial counts

    def add(self, part: Part) -> Ints:
        """Returns the variant that each of the part's words is."""
        folder = self._folders / part.folder
        totals = np.column_stack([load_array(folder / "frequencies.npy"), load_array(folder / "row_sizes.npy")])
        variants = self._tally.add(load_array(folder / "words.npy"), totals)
        if len(self._tally) > MOST_WORDS:
            raise LexspaceError(f"a space holds {MOST_WORDS:,} distinct words at most.")
        np.save(self._scratch / f"{len(self.parts)}.npy", variants)
        self.parts.append(part)
        return variants

    def number(self, target: Path) -> tuple[Numbering, Vocabulary]:
        """Write the vocabulary into `target`."""
        lines, totals = self._tally.finish()
        frequencies, row_sizes = totals.T
        variants = _sorted(lines, frequencies)
        words, usual = _words(variants)
        pos = usual["letter"].replace_strict(POS_LETTERS, range(len(POS_LETTERS)), return_dtype=pl.UInt8).to_numpy()
        vocabulary = Vocabulary.of(usual["spelling"], pos, usual["frequency"].to_numpy())
        save_arrays(target, **vocabulary.arrays())

        places = variants["variant"].to_numpy()
        word_of_variant = np.full(len(frequencies), -1, np.int32)
        word_of_variant[places] = words
        sizes = np.bincount(words, row_sizes[places]).astype(np.int64)
        relations = sorted({(own, marker) for part in self.parts for own, marker in part.relations.values()})
        numbers = {relation: number for number, relation in enumerate(relations)}
        numbering = Numbering(self.parts, self._folders, self._scratch, word_of_variant, pos, sizes, numbers)
        return numbering, vocabulary


def _sorted(lines: Bytes, frequencies: Ints) -> pl.DataFrame:
    """variant, spelling, letter, frequency and folded, in the order of the space's words."""
    line = pl.col("line")
    return (
        pl.LazyFrame({"line": from_lines(lines), "frequency": frequencies})
        .with_row_index("variant")
        .filter(pl.col("frequency") > 0)  # the rest occur only inside joined words
        .select("variant", "frequency", spelling=tidied(line.str.slice(1)), letter=line.str.head(1))
        .with_columns(folded=folded(pl.col("spelling")))
        .sort("folded", "letter", "spelling")
        .collect()
    )


def _words(variants: pl.DataFrame) -> tuple[Ints, pl.DataFrame]:
    """Each sorted variant's word, and each word's commonest spelling with the word's frequency.

    Case variants of a common word are one word, while each spelling of a name is its own. Runs are summed in NumPy,
    which takes far less memory than grouping millions of strings.
    """

    def changes(column: str) -> Bools:
        return variants[column].ne_missing(variants[column].shift()).to_numpy()

    is_name = (variants["letter"] == POS_LETTERS[PROPN]).to_numpy()
    opens_word = changes("folded") | changes("letter") | (changes("spelling") & is_name)
    words = np.cumsum(opens_word) - 1

    spelling_starts = np.flatnonzero(opens_word | changes("spelling"))
    counts = np.add.reduceat(variants["frequency"].to_numpy(), spelling_starts)
    first_spellings = np.flatnonzero(opens_word[spelling_starts])
    highest = np.maximum.reduceat(counts, first_spellings)
    commonest = np.flatnonzero(counts == highest[words[spelling_starts]])
    first_commonest = commonest[np.searchsorted(commonest, first_spellings)]
    usual = variants.select("spelling", "letter", "folded")[spelling_starts[first_commonest]]
    return words, usual.with_columns(frequency=np.add.reduceat(counts, first_spellings))
