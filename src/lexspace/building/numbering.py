"""One numbering of words and relations for all parts. It depends on the corpus alone, not on how it was cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Bytes, Ints
from lexspace.building.counting import POS_LETTERS
from lexspace.building.shards import Part
from lexspace.corpus.interning import Interner
from lexspace.corpus.tags import PROPN
from lexspace.errors import LexspaceError
from lexspace.space.lookup import fold, folded
from lexspace.space.storage import save_arrays
from lexspace.space.suffixes import read_suffix
from lexspace.space.vocabulary import Vocabulary
from lexspace.strings import from_lines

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
        return self.word_of_variant[np.load(self.scratch / f"{part}.npy")]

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
        self._interner = Interner()
        self._totals = np.zeros((0, 2), np.int64)  # frequency, and partial counts

    def add(self, part: Part) -> None:
        folder = self._folders / part.folder
        variants = self._interner.add(np.load(folder / "words.npy"))
        known = len(self._interner)
        if known > MOST_WORDS:
            raise LexspaceError(f"a space holds {MOST_WORDS:,} distinct words at most.")
        if known > len(self._totals):
            room = 3 * known // 2
            self._totals = np.pad(self._totals, ((0, room - len(self._totals)), (0, 0)))
        self._totals[variants, 0] += np.load(folder / "frequencies.npy")
        self._totals[variants, 1] += np.load(folder / "row_sizes.npy")
        np.save(self._scratch / f"{len(self.parts)}.npy", variants)
        self.parts.append(part)

    def number(self, target: Path, targets: Sequence[str] | None) -> tuple[Numbering, Bools | None]:
        """Write the vocabulary into `target`. Also returns which words answer to one of `targets`."""
        frequencies, row_sizes = self._totals[: len(self._interner)].T
        variants = self._sorted(frequencies)
        words, usual = _words(variants)
        pos = usual["letter"].replace_strict(POS_LETTERS, range(len(POS_LETTERS)), return_dtype=pl.UInt8).to_numpy()
        save_arrays(target, **Vocabulary.of(usual["spelling"], pos, usual["frequency"].to_numpy()).arrays())

        places = variants["variant"].to_numpy()
        word_of_variant = np.full(len(frequencies), -1, np.int32)
        word_of_variant[places] = words
        sizes = np.bincount(words, row_sizes[places]).astype(np.int64)
        relations = sorted({(own, marker) for part in self.parts for own, marker in part.relations.values()})
        numbers = {relation: number for number, relation in enumerate(relations)}
        numbering = Numbering(self.parts, self._folders, self._scratch, word_of_variant, pos, sizes, numbers)
        if targets is None:
            return numbering, None
        # Every word that a target could mean is kept, so that lookup works as it does in the full space.
        wanted = {fold(spelling) for name in targets for spelling in (name, read_suffix(name).stem)}
        return numbering, usual["folded"].is_in(wanted).to_numpy()

    def _sorted(self, frequencies: Ints) -> pl.DataFrame:
        """variant, spelling, letter, frequency and folded, in the order of the space's words."""
        text = self._interner.strings.text()
        self._interner = Interner()  # to free its hash table
        line = pl.col("line")
        # Joined files leave byte-order marks inside columns too.
        spelling = line.str.slice(1).str.replace("^\ufeff+(.)", "${1}").str.normalize("NFC")
        return (
            pl.LazyFrame({"line": from_lines(text), "frequency": frequencies})
            .with_row_index("variant")
            .filter(pl.col("frequency") > 0)  # the rest occur only inside joined words
            .select("variant", "frequency", spelling=spelling, letter=line.str.head(1))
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
