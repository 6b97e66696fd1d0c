"""`Space`: the one contract of counts over named contexts, imported vectors and models that encode names."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints, Matrix
from lexspace.errors import LexspaceError, UnknownWordError, check_at_least
from lexspace.notes import note, record_input, with_notes
from lexspace.space.answers import Info, Neighbours
from lexspace.space.lookup import HAS_LETTER, Match, approximations, fold, readings_table
from lexspace.space.recipe import Recipe, choose_recipe
from lexspace.space.suffixes import read_suffix
from lexspace.space.suggestions import MOST_CANDIDATES, Speller
from lexspace.space.vectors import Vectors

if TYPE_CHECKING:
    from lexspace.inputs.word_lists import WordList
    from lexspace.space.counted import CountSpace


class Space(ABC):
    """Words and their vectors. Get one from `lexspace.build`, `lexspace.load` or `Space.from_arrays`.

    A space reads like a mapping from words to dense vectors. What else it can do, it declares.

    Attributes
    ----------
    name
        What messages call it.
    has_counts
        Whether it counts words in named contexts, as sketches, comparisons and ablations need.
    has_sentences
        Whether it keeps the sentences behind its counts, as lines need.
    has_names
        If not, its words are "0", "1", …, and its rows are matched to a table by position.

    Examples
    --------
    >>> space = lexspace.load("starter")
    >>> space.has_counts, space.has_sentences
    (True, False)
    >>> "violin" in space, space["violin"].shape, space[["violin", "cello"]].shape
    (True, (400,), (2, 400))
    >>> len(list(space)) == len(space)
    True
    """

    name: str
    has_counts = False
    has_sentences = False
    has_names = True
    clustering_recipe = "default"
    """The recipe by which `cluster` goes, unless it is given one."""
    files: Sequence[Path] = ()
    """Those that it was read from, and that no output may replace."""
    notes: Sequence[str] = ()
    """How those files were read. Every answer from the space repeats them."""

    @staticmethod
    def from_arrays(names: Sequence[str], matrix: Any) -> "Space":
        """A space of your own embeddings or activations.

        Parameters
        ----------
        names
            One for each row.
        matrix
            A NumPy array, a SciPy sparse matrix or a PyTorch tensor.

        Returns
        -------
        Space

        Examples
        --------
        >>> own = lexspace.Space.from_arrays(["a", "b", "c"], [[1, 0], [1, 0.1], [0, 1]])
        >>> own.most_similar("a")[0][0]
        'b'
        """
        from lexspace.space.imported import ImportedSpace

        return ImportedSpace(names, matrix)

    def info(self) -> Info:
        """What the space holds, and how it was built.

        Returns
        -------
        Info

        Examples
        --------
        >>> lexspace.load("starter").info().tokens
        63929756
        """
        info = self._info()
        return replace(info, notes=[*self.notes, *info.notes], inputs=list(self.files))

    @with_notes
    def most_similar(
        self,
        word: str,
        topn: int = 10,
        *,
        recipe: str | Recipe | None = None,
        contexts: str | None = None,
        weight: str | None = None,
    ) -> Neighbours:
        """The nearest words by cosine, with the contexts that they share where contexts have names.

        Parameters
        ----------
        word
            A word in any of its forms, or a phrase. `run/VERB` chooses a part of speech.
        topn
            How many neighbours.
        recipe
            How counts become vectors: `"default"`, `"paper"` or a `Recipe`.
        contexts, weight
            These replace the recipe's.

        Returns
        -------
        Neighbours

        Examples
        --------
        >>> [word for word, similarity in lexspace.load("starter").most_similar("violin", 2)]
        ['cello', 'piano']
        """
        check_at_least(1, topn, "the number of neighbours")
        self.repeat_notes()
        match = self.find(word)
        table = self._neighbours(match, topn, choose_recipe(recipe, contexts, weight))
        return Neighbours(word, match.entries[0].pos, table, approximations([match]), readings_table([match]))

    def vectors(
        self, names: str | Iterable[str], recipe: str | Recipe | None = None, *, dense: bool = False
    ) -> Vectors:
        """The vectors of those names that have one, in their order. No row is zero.

        Parameters
        ----------
        names
            A word, or several. A list is read as a whole, in the part of speech that most of it has.
        recipe
            How counts become vectors: `"default"`, `"paper"` or a `Recipe`.
        dense
            Whether to reduce sparse vectors to dense ones, as `space[word]` does.

        Returns
        -------
        Vectors

        Examples
        --------
        >>> found = lexspace.load("starter").vectors(["cat", "dog", "qwerty"], "paper")
        >>> found.names, found.missing
        (['cat', 'dog'], ['qwerty'])
        """
        names = [names] if isinstance(names, str) else list(names)
        matches = [match for match in self.lookup(names) if match]
        self.note_doubts(matches)
        found = self.vectors_of(matches, choose_recipe(recipe), dense)
        have = set(found.names)
        return replace(found, missing=[name for name in names if name not in have])

    def __getitem__(self, words: str | Iterable[str]) -> Floats:
        """A word's dense vector under the default recipe, or for several words a row of each."""
        matches = [self.lookup([word])[0] or self.find(word) for word in ([words] if isinstance(words, str) else words)]
        found = self.vectors_of(matches, Recipe(), dense=True)
        if found.missing:
            raise UnknownWordError(f"{found.missing[0]!r} has no vector in {self.name}.")
        return found.matrix[0] if isinstance(words, str) else found.matrix

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.lookup([name])[0] is not None

    def __iter__(self) -> Iterator[str]:
        """Its words, each once."""
        return iter(self._keys())

    def __len__(self) -> int:
        return self._info().words

    def __repr__(self) -> str:
        info = self._info()
        return f"<Space {self.name}: {info.words:,} words, {info.contexts:,} dimensions>"

    def _repr_html_(self) -> str:
        return self.info()._repr_html_()

    # What the rest of lexspace may ask of any space.

    @abstractmethod
    def lookup(self, names: Sequence[str]) -> list[Match | None]:
        """What each name of a list means here."""

    @abstractmethod
    def vectors_of(self, matches: Sequence[Match], recipe: Recipe, dense: bool) -> Vectors:
        """`vectors`, for names that have been looked up."""

    @abstractmethod
    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        """Every word's unique key, and its vector. Unless `dense`, weights over contexts stay sparse."""

    def context_names(self, columns: Ints) -> list[str]:
        """The names of a sparse matrix's columns, or else their numbers from 1, as CLUTO counts them."""
        return [str(column + 1) for column in np.asarray(columns).tolist()]

    def find(self, name: str) -> Match:
        """Look one word up. A miss is an error that suggests near words."""
        if match := self.lookup([name])[0]:
            return match
        raise self.unknown(name)

    def unknown(self, name: str) -> UnknownWordError:
        message = f"{name!r} is not in {self.name}."
        if near := self.suggest(name):
            message += f" Did you mean: {', '.join(near)}?"
        return UnknownWordError(message, name)

    def suggest(self, name: str, most: int = 5) -> list[str]:
        """Words that begin like `name`, and words that are spelt nearly like it, whatever letter or accent differs."""
        typed = fold(read_suffix(name).text)
        completions = self._commonest_beginning(typed, most)
        corrections = self._speller.suggest(typed, most) if typed else []
        room = max(most - len(corrections), (most + 1) // 2)
        return list(dict.fromkeys([*completions[:room], *corrections, *completions]))[:most]

    def commonest_words(self, most: int, pos: str | None) -> tuple[list[str], list[str]]:
        """Their spellings, and names that find these very words. The order of imported vectors stands for frequency."""
        if pos:
            raise LexspaceError(f"--pos needs a built space, but {self.name} holds only vectors.")
        keys = pl.Series(self._keys(), dtype=pl.String)
        words = keys.filter(keys.str.contains(HAS_LETTER)).head(most).to_list()
        return words, words

    def note_doubts(self, matches: Sequence[Match]) -> None:  # noqa: B027 (only a corpus gives ground for doubt)
        """Say which of these are rare spellings beside far commoner ones."""

    def counted(self, purpose: str) -> "CountSpace":
        """The space itself, if it has the counts that `purpose` needs."""
        raise LexspaceError(f"{purpose} needs named contexts, but {self.name} holds only vectors. Use a built space.")

    def word_list(self) -> "WordList | None":
        """Its words and their classes, if it was read from a file that is itself a list of things to cluster."""
        return None

    def current(self) -> "Space":
        """The space itself or, if it was rebuilt since it was opened, the new one."""
        return self

    def repeat_notes(self) -> None:
        for text in self.notes:
            note(text)
        for path in self.files:
            record_input(path)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._spellings_to_suggest())

    # What each kind of space supplies besides.

    def _spellings_to_suggest(self) -> pl.Series:
        return pl.Series(self._commonest_beginning("", MOST_CANDIDATES), dtype=pl.String)

    @abstractmethod
    def _info(self) -> Info: ...

    @abstractmethod
    def _keys(self) -> list[str]: ...

    @abstractmethod
    def _commonest_beginning(self, folded: str, most: int) -> list[str]:
        """Distinct spellings whose folded form begins so, the commonest first."""

    @abstractmethod
    def _neighbours(self, match: Match, most: int, recipe: Recipe) -> pl.DataFrame: ...
