"""The distinct tokens of a corpus: listed by each part, and merged into one table and the inflected forms."""

from pathlib import Path

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints, load_array
from lexspace.building.shards import Part
from lexspace.building.tallies import Tally
from lexspace.contexts.units import Units
from lexspace.corpus.tags import PROPN
from lexspace.outputs.tables import as_parquet
from lexspace.space.forms import Forms
from lexspace.space.storage import save_arrays
from lexspace.space.text.types import ATTRIBUTES, TYPES_FILE
from lexspace.space.vocabulary import Vocabulary
from lexspace.strings import from_lines, tidied, to_lines

_FIELDS = (*ATTRIBUTES, "headword", "width", "written", "gap")  # of a type's line. Only the last can hold a tab
_COUNT, _ALONE = range(2)


def save_types(folder: Path, units: Units, counts: Ints, words: Ints, keeps_text: bool) -> None:
    """`counts` and `words` are given for each of the units' types. Without the text, only inflected ones matter."""
    table = units.plain_types.rename({"form": "word", "pos": "class", "given_pos": "pos"})
    table = table.with_columns(
        headword=pl.when(pl.col("headword") != pl.col("lemma")).then("headword").otherwise(pl.lit(""))
    )
    plain = slice(table.height)
    absorbed = np.bincount(units.type_ids[~units.holds_word], minlength=table.height)
    totals = np.column_stack([np.bincount(units.forms, counts, table.height), counts[plain] - absorbed])
    listed = np.arange(table.height)
    if not keeps_text:
        listed = np.flatnonzero((table["word"] != table["lemma"]) | (table["headword"] != ""))
        table = table[listed].with_columns(pl.col("word").str.to_lowercase(), written=pl.lit(""), gap=pl.lit(""))
    lines = table.select(pl.concat_str(_FIELDS, separator="\t")).to_series()
    save_arrays(
        folder,
        type_lines=to_lines(lines),
        type_totals=totals[listed].astype(np.int32),
        type_words=words[listed],
        plain_types=units.forms.astype(np.int32),
    )


class CorpusTypes:
    """The types of all parts, gathered while those come in."""

    def __init__(self, part_folders: Path, scratch: Path) -> None:
        self._folders, self._scratch = part_folders, scratch
        self._tally = Tally(2)
        self._variants: list[Ints] = []  # each type's word, as `Variants` numbers it

    def add(self, number: int, part: Part, variants: Ints) -> None:
        """`variants` are those of the part's words."""
        folder, known = self._folders / part.folder, len(self._tally)
        types = self._tally.add(load_array(folder / "type_lines.npy"), load_array(folder / "type_totals.npy"))
        is_new = types >= known
        new_variants = np.empty(len(self._tally) - known, np.int32)
        new_variants[types[is_new] - known] = variants[load_array(folder / "type_words.npy")[is_new]]
        self._variants.append(new_variants)
        np.save(self._scratch / f"{number}.types.npy", types)

    def numbers(self, number: int, part: Part) -> Ints:
        """The row in the table of each of a part's types. A joined word has the row of its head token."""
        plain_types = load_array(self._folders / part.folder / "plain_types.npy")
        return load_array(self._scratch / f"{number}.types.npy")[plain_types]

    def save(self, target: Path, vocabulary: Vocabulary, word_of_variant: Ints, keeps_text: bool) -> Forms:
        lines, totals = self._tally.finish()
        table = from_lines(lines).str.splitn("\t", len(_FIELDS)).struct.rename_fields(_FIELDS).struct.unnest()
        table = table.with_columns(tidied(pl.col("word", "lemma", "headword")), given=pl.col("word"))
        headwords = table["headword"].zip_with(table["headword"] != "", table["lemma"])
        rows = word_of_variant[np.concatenate(self._variants)]
        forms, inflections = Forms.of(table["word"], headwords, rows, totals[:, _ALONE])
        save_arrays(target, **forms.arrays())
        if not keeps_text:
            return forms

        width = pl.col("width").cast(pl.Int16)
        is_contracted = (width != 1) | (pl.col("written") != "")
        table = table.select(
            *ATTRIBUTES,
            width,
            pl.when(is_contracted).then("written").when(pl.col("given") != pl.col("word")).then("given"),
            pl.col("gap").replace("", None),
            count=totals[:, _COUNT],
            alone=totals[:, _ALONE],
            row=rows,
            respelt=headwords.set(pl.Series(~_are_respelt(headwords, rows, vocabulary)), None),
            inflection=inflections,
        )
        (target / TYPES_FILE).write_bytes(as_parquet(table, "lz4"))
        return forms


def _are_respelt(lemmas: pl.Series, rows: Ints, vocabulary: Vocabulary) -> Bools:
    """Which lemmas differ in case from the spelling that their word goes by. Each spelling of a name is a word."""
    common = np.flatnonzero((rows >= 0) & (vocabulary.pos[rows] != PROPN))
    are_respelt = np.zeros(len(rows), bool)
    are_respelt[common] = (lemmas[common] != vocabulary.spell(rows[common])).to_numpy()
    return are_respelt
