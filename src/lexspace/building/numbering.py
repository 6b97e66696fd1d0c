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
        return self.part_folders / self.parts[part].name

    def run_file(self, part: int) -> Path:
        return self.scratch / f"{part}.run"

    def words(self, part: int) -> Ints:
        """The space's number for each of a part's words."""
        return self.word_of_variant[np.load(self.scratch / f"{part}.npy")]

    def relation_numbers(self, part: int) -> Ints:
        own = self.parts[part].relations
        numbers = np.full(max(map(int, own), default=0) + 1, -1, np.int64)
        numbers[list(map(int, own))] = [self.relations[definition, marker] for definition, marker in own.values()]
        return numbers


class Variants:
    """Every lemma and part of speech as the corpus spells it, gathered while the parts come in."""

    def __init__(self, part_folders: Path, scratch: Path) -> None:
        self.parts: list[Part] = []
        self._folders, self._scratch = part_folders, scratch
        self._interner = Interner()
        self._totals = np.zeros((0, 2), np.int64)  # frequency, and partial counts

    def add(self, part: Part) -> None:
        folder = self._folders / part.name
        variants = self._interner.add(np.load(folder / "words.npy"))
        known = int(self._interner.strings.used[0])
        if known > MOST_WORDS:
            raise LexspaceError(f"a space holds {MOST_WORDS:,} distinct words at most.")
        if known > len(self._totals):
            self._totals = np.pad(self._totals, ((0, 3 * known // 2 - len(self._totals)), (0, 0)))
        self._totals[variants, 0] += np.load(folder / "frequencies.npy")
        self._totals[variants, 1] += np.load(folder / "row_sizes.npy")
        np.save(self._scratch / f"{len(self.parts)}.npy", variants)
        self.parts.append(part)

    def number(self, target: Path, targets: Sequence[str] | None) -> tuple[Numbering, Bools | None]:
        """Write the vocabulary into `target`. Also returns which words answer to one of `targets`."""
        text = self._interner.strings.text()
        self._interner = Interner()
        lines = from_lines(text)
        del text
        frequencies, row_sizes = self._totals[: len(lines)].T
        spelling, letter = pl.col("spelling"), pl.col("letter")
        variants = (
            pl.LazyFrame({"line": lines, "frequency": frequencies})
            .with_row_index("variant")
            .filter(pl.col("frequency") > 0)  # the rest occur only inside joined words, or in sentences left out
            .with_columns(spelling=pl.col("line").str.slice(1).str.normalize("NFC"), letter=pl.col("line").str.head(1))
            .select("variant", "spelling", "frequency", "letter", folded=folded(spelling))
            .sort("folded", "letter", "spelling")
            .collect()
        )
        del lines
        # Case variants of a common word are one word. Each spelling of a name is its own.
        differs = [pl.col(name).ne_missing(pl.col(name).shift()) for name in ("folded", "letter", "spelling")]
        new_word = differs[0] | differs[1] | (differs[2] & (letter == POS_LETTERS[PROPN]))
        marks = variants.select(word=new_word, spelling=new_word | differs[2])
        words, spelling_starts = marks["word"].to_numpy().cumsum() - 1, np.flatnonzero(marks["spelling"].to_numpy())
        word_starts = np.flatnonzero(marks["word"].to_numpy()[spelling_starts])
        counts = np.add.reduceat(variants["frequency"].to_numpy(), spelling_starts)
        commonest = np.flatnonzero(counts == np.maximum.reduceat(counts, word_starts)[words[spelling_starts]])
        usual = variants.select("spelling", "letter", "folded")[
            spelling_starts[commonest[np.searchsorted(commonest, word_starts)]]
        ]

        pos = usual["letter"].replace_strict(POS_LETTERS, range(len(POS_LETTERS)), return_dtype=pl.UInt8).to_numpy()
        save_arrays(target, **Vocabulary.of(usual["spelling"], pos, np.add.reduceat(counts, word_starts)).arrays())
        word_of_variant = np.full(len(frequencies), -1, np.int32)
        word_of_variant[variants["variant"].to_numpy()] = words
        sizes = np.bincount(words, row_sizes[variants["variant"].to_numpy()]).astype(np.int64)
        relations = sorted({(d, marker) for part in self.parts for d, marker in part.relations.values()})
        numbers = {relation: number for number, relation in enumerate(relations)}
        numbering = Numbering(self.parts, self._folders, self._scratch, word_of_variant, pos, sizes, numbers)
        if targets is None:
            return numbering, None
        # Every word that a target could mean is kept, so that lookup works as it does in the full space.
        wanted = {fold(spelt) for name in targets for spelt in (name, read_suffix(name).stem)}
        return numbering, usual["folded"].is_in(wanted).to_numpy()
