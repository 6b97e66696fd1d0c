"""`Space`: the one contract of counts over named contexts, imported vectors and models that encode names."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
from lexspace.space.asking import ask_neighbours
from lexspace.space.lookup import HAS_LETTER, Match, fold
from lexspace.space.recipe import Recipe, choose_recipe
from lexspace.space.seeds import MOST_SEEDS, Seeds, Terms
from lexspace.space.similarities import all_similarities
from lexspace.space.suffixes import read_suffix
from lexspace.space.suggestions import MOST_CANDIDATES, Speller
from lexspace.space.vectors import Vectors

if TYPE_CHECKING:
    from lexspace.inputs.word_lists import WordList
    from lexspace.space.counted import CountSpace
    from lexspace.space.imported import ImportedSpace

_TOPIC_IN_CLASSES = 0.15  # chosen on the development lists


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
    layer_count = 0
    """Of a language model, with its embeddings as layer 0, or of an array of layers."""
    layer: int | None = None
    """The one that was chosen, if any."""
    usual_layers: Sequence[int] = ()
    """Those that `probe` goes through unless it is told."""
    template_fields: Sequence[str] = ()
    """If it reads each name in a text, that text's fields in their order. `{}` is the empty one."""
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
            A NumPy array, a SciPy sparse matrix or a PyTorch tensor. With three axes, the first is the layer.

        Returns
        -------
        Space

        Examples
        --------
        >>> own = lexspace.Space.from_arrays(["a", "b", "c"], [[1, 0], [1, 0.1], [0, 1]])
        >>> own.most_similar("a")[0][0]
        'b'
        """
        from lexspace.space.layered import from_array

        return from_array(names, matrix)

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
        return replace(info, notes=[*self.notes, *self.describe_layers(()), *info.notes], inputs=list(self.files))

    @with_notes
    def most_similar(
        self,
        word: Terms | None = None,
        topn: int = 10,
        *,
        positive: Terms | None = None,
        negative: Terms | None = None,
        recipe: str | Recipe | None = None,
        contexts: str | None = None,
        weight: str | None = None,
    ) -> Neighbours:
        """The nearest words by cosine, with the contexts that they share where contexts have names.

        Parameters
        ----------
        word
            A word in any of its forms, or a phrase; `run/VERB` chooses a part of speech. Several words, for more of
            their class. A sum such as `"king - man + woman"`. Or a dense vector.
        topn
            How many neighbours.
        positive, negative
            As in gensim: words or dense vectors to add, and to take away.
        recipe
            How counts become vectors: `"default"` for like words, `"topic"` for related ones, `"paper"` or a `Recipe`.
        contexts, weight
            These replace the recipe's.

        Returns
        -------
        Neighbours

        Examples
        --------
        >>> starter = lexspace.load("starter")
        >>> [word for word, similarity in starter.most_similar("violin", 2)]
        ['cello', 'piano']
        >>> starter.most_similar(positive=["king", "woman"], negative=["man"])[0][0]
        'queen'
        """
        if not isinstance(topn, int | np.integer):
            raise LexspaceError(f"topn must be a whole number, not {topn!r}. Words to take away go in negative=[…].")
        check_at_least(1, topn, "the number of neighbours")
        self.repeat_notes()
        chosen, for_class = choose_recipe(recipe, contexts, weight), self.class_recipe(recipe, contexts, weight)
        return ask_neighbours(self, [word, positive], negative, topn, chosen, for_class)

    def similar_by_vector(self, vector: Any, topn: int = 10, *, recipe: str | Recipe | None = None) -> Neighbours:
        """The words whose dense vectors are nearest to this one.

        Parameters
        ----------
        vector
            As long as `space[word]`, or as the dense vectors of `recipe`.
        topn, recipe
            As in `most_similar`.

        Returns
        -------
        Neighbours

        Examples
        --------
        >>> own = lexspace.Space.from_arrays(["a", "b", "c"], [[1, 0], [1, 0.1], [0, 1]])
        >>> own.similar_by_vector([0.1, 1], 1)[0][0]
        'c'
        """
        return self.most_similar(vector, topn, recipe=recipe)

    def similarity(self, word: str, other: str, *, recipe: str | Recipe | None = None) -> float:
        """The cosine of two words, as `most_similar` and `evaluate` give it.

        Parameters
        ----------
        word, other
            They are read together, in one part of speech if they can be. Words of two parts of speech share no
            contexts, and get the cosine of their dense vectors.
        recipe
            As in `most_similar`.

        Returns
        -------
        float

        Examples
        --------
        >>> starter = lexspace.load("starter")
        >>> starter.similarity("violin", "cello") > starter.similarity("violin", "cabbage")
        True
        """
        return float(self._similarities([word, other], choose_recipe(recipe))[0, 1])

    def doesnt_match(self, words: Iterable[str], *, recipe: str | Recipe | None = None) -> str:
        """The word that is least like the others.

        Parameters
        ----------
        words
            At least three. One that has no vector is an error, where gensim passes over it.
        recipe
            As in `most_similar`.

        Returns
        -------
        str

        Examples
        --------
        >>> lexspace.load("starter").doesnt_match(["violin", "cabbage", "flute", "drum"])
        'cabbage'
        """
        words = [words] if isinstance(words, str) else list(words)
        if not 3 <= len(words) <= MOST_SEEDS:
            raise LexspaceError(f"an odd one out needs a list of 3 to {MOST_SEEDS:,} words, not {len(words):,}.")
        return words[self._similarities(words, choose_recipe(recipe)).sum(axis=1).argmin()]

    def vectors(
        self, names: str | Iterable[str], recipe: str | Recipe | None = None, *, dense: bool = False
    ) -> Vectors:
        """The vectors of those names that have one, in their order. No row is zero.

        Parameters
        ----------
        names
            A word, or several. A list is read as a whole, in the part of speech that most of it has.
        recipe
            How counts become vectors: `"default"`, `"topic"`, `"paper"` or a `Recipe`.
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
        chosen = choose_recipe(recipe)
        matches = [match for match in self.lookup_for(names, chosen) if match]
        self.note_doubts(matches)
        found = self.vectors_of(matches, chosen, dense)
        have = set(found.names)
        return replace(found, missing=[name for name in names if name not in have])

    def __getitem__(self, words: str | Iterable[str]) -> Floats:
        """A word's dense vector under the default recipe, or for several words a row of each."""
        matches = [self.lookup([word])[0] or self.find(word) for word in ([words] if isinstance(words, str) else words)]
        matrix = self.dense_rows(matches, Recipe())
        return matrix[0] if isinstance(words, str) else matrix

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

    def lookup_for(self, names: Sequence[str], recipe: Recipe) -> list[Match | None]:
        """`lookup`, of all that may have a vector under a recipe."""
        return self.lookup(names)

    @abstractmethod
    def vectors_of(self, matches: Sequence[Match], recipe: Recipe, dense: bool) -> Vectors:
        """`vectors`, for names that have been looked up."""

    @abstractmethod
    def all_vectors(self, recipe: Recipe | None = None, *, dense: bool = True) -> tuple[list[str], Matrix]:
        """Every word's unique key, and its vector. Unless `dense`, weights over contexts stay sparse."""

    def class_recipe(self, recipe: str | Recipe | None, contexts: str | None, weight: str | None) -> Recipe:
        """For finding classes, in which the default recipe draws a little on topic vectors."""
        return choose_recipe(recipe, contexts, weight, topic=_TOPIC_IN_CLASSES if self.has_sentences else 0)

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

    def read_at(self, layer: int | None, template: str | None, pooling: str | None) -> "Space":
        """The same model in another layer, template or pooling."""
        if layer is not None:
            raise LexspaceError(f"{self.name} has no layers. An hf: model has, and so has an array with three axes.")
        raise LexspaceError(f"a template or pooling needs an hf: model, but {self.name} holds finished vectors.")

    def activations(
        self, names: Sequence[str], cells: Mapping[str, Sequence[str]], layers: Sequence[int] = ()
    ) -> list[Callable[[], Floats]]:
        """With a template, whose other fields `cells` fill: a row for each name, in `layers` or in its own layer."""
        return []

    def unseen_fields(self, names: Sequence[str]) -> list[str]:
        """Those of the template that have no effect. `names` are the fields that stand for the name."""
        return []

    def describe_layers(self, layers: Sequence[int]) -> list[str]:
        """How the vectors of these layers come about or, given none, its own."""
        return []

    def word_list(self) -> "WordList | None":
        """Its words and their classes, if it was read from a file that is itself a list of things to cluster."""
        return None

    def own_matches(self) -> list[Match]:
        """Of the words of `word_list`."""
        return []

    def current(self) -> "Space":
        """The space itself or, if it was rebuilt since it was opened, the new one."""
        return self

    def repeat_notes(self, layers: Sequence[int] = ()) -> None:
        for text in (*self.notes, *self.describe_layers(layers)):
            note(text)
        for path in self.files:
            record_input(path)

    def find_all(self, names: list[str], recipe: Recipe) -> list[Match]:
        """`find`, for a list that is read as a whole."""
        if wrong := [name for name in names if not isinstance(name, str)]:
            raise LexspaceError(f"a word must be a string, not {wrong[0]!r}.")
        matches = [match or self.find(name) for name, match in zip(names, self.lookup_for(names, recipe), strict=True)]
        self.note_doubts(matches)
        return matches

    def dense_rows(self, matches: Sequence[Match], recipe: Recipe) -> Floats:
        """A row for each. One without a vector is an error."""
        found = self.vectors_of(matches, recipe, dense=True)
        if found.missing:
            raise UnknownWordError(f"{found.missing[0]!r} has no vector in {self.name}.")
        return found.matrix

    def _similarities(self, names: list[str], recipe: Recipe) -> Floats:
        matches = self.find_all(names, recipe)
        table = all_similarities(self, matches, recipe)
        if np.isnan(table).any():
            raise UnknownWordError(f"{names[np.isnan(table.diagonal()).argmax()]!r} has no vector in {self.name}.")
        return table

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
    def neighbours_of(self, seeds: Seeds, most: int, recipe: Recipe) -> pl.DataFrame: ...

    @abstractmethod
    def as_dense(self, recipe: Recipe) -> "ImportedSpace":
        """All its words' dense vectors, to be searched."""
