"""A spaCy pipeline that takes a shortcut for each component that has one, and leaves the rest to spaCy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.attrs import IDS
from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.pipeline import (
    AttributeRuler,
    DependencyParser,
    EditTreeLemmatizer,
    Lemmatizer,
    Morphologizer,
    Tagger,
    Tok2Vec,
    TrainablePipe,
)
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokenizer import Tokenizer

from lexspace.parsing import labelling
from lexspace.parsing.columns import LABELS, LEXICAL, DocColumns, NoShortcut, Shortcut
from lexspace.parsing.encoder import Encoder
from lexspace.parsing.transitions import Parser

# By exact class: a subclass may do anything.
_SHORTCUTS: dict[type, Callable[[Any], Shortcut]] = {
    Tok2Vec: Encoder,
    Tagger: labelling.tagger,
    Morphologizer: labelling.morphologizer,
    DependencyParser: Parser,
    AttributeRuler: labelling.attribute_ruler,
    EditTreeLemmatizer: labelling.edit_tree_lemmatizer,
    Lemmatizer: labelling.rule_lemmatizer,
    EnglishLemmatizer: labelling.rule_lemmatizer,
}
_STOCK_BATCH = 32
_NEAR_TIES = 0.001  # of the tokens


class Pipeline:
    """Gives the annotations of `nlp.pipe`, for texts whose only white space is single spaces between words."""

    def __init__(self, nlp: Any, shortcuts: bool = True) -> None:
        self.nlp = nlp
        self.first_strings = len(nlp.vocab.strings)
        self._steps: list[Shortcut] = []
        if shortcuts and type(nlp.tokenizer) is Tokenizer:  # other tokenizers may tag, or fix sentence boundaries
            nlp.tokenizer.max_cache_size = 1 << 20
            self._find_shortcuts()
        self.left_to_spacy = nlp.pipe_names[len(self._steps) :]
        if self._steps and not self.left_to_spacy:
            # spaCy works out some twenty facts about each new word, in Python. The shortcuts are known to need these.
            needed = {IDS[name] for name in (*LEXICAL, "LANG")}
            getters = nlp.vocab.lex_attr_getters
            nlp.vocab.lex_attr_getters = {fact: getter for fact, getter in getters.items() if fact in needed}

    def _find_shortcuts(self) -> None:
        """Stop at the first component without one, since those after it may depend on anything that it does."""
        encoder = None
        for name, component in self.nlp.pipeline:
            if type(component) not in _SHORTCUTS:
                return
            if type(component) is Tok2Vec:
                if encoder:  # a batch holds the vectors of one encoder
                    return
                encoder = name
            elif isinstance(component, TrainablePipe) and not _listens_to(component, encoder):
                return
            try:
                self._steps.append(_SHORTCUTS[type(component)](component))
            except NoShortcut:
                return

    def agrees_with_spacy(self, texts: list[str]) -> bool:
        """Whether the shortcuts annotate these texts as `nlp.pipe` does, but for near ties that rounding breaks."""
        if not self._steps:
            return True
        ours = self(texts)
        theirs = DocColumns(list(self.nlp.pipe(texts, batch_size=_STOCK_BATCH)))
        if len(ours) != len(theirs):
            return False
        differs = np.any([ours[column] != theirs[column] for column in ("ORTH", "HEAD", *LABELS)], axis=0)
        return bool(differs.mean() <= _NEAR_TIES)

    def __call__(self, texts: list[str]) -> DocColumns:
        batch = DocColumns([self.nlp.make_doc(text) for text in texts])
        for step in self._steps:
            step(batch)
        if not self.left_to_spacy:
            return batch
        done = self.nlp.pipe_names[: len(self._steps)]
        docs = batch.annotated_docs() if done else batch.docs
        return DocColumns(list(self.nlp.pipe(docs, disable=done, batch_size=_STOCK_BATCH)))


def _listens_to(component: Any, encoder: str | None) -> bool:
    """A network keeps its name when `replace_listeners` gives it an encoder of its own, so its layers must tell."""
    listeners = [layer for layer in component.model.walk() if isinstance(layer, Tok2VecListener)]
    return encoder is not None and len(listeners) == 1 and listeners[0].upstream_name in ("*", encoder)
