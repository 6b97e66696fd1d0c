"""A spaCy pipeline that takes a shortcut for each component that has one, and leaves the rest to spaCy."""

from collections.abc import Callable
from typing import Any

from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.pipeline import (
    AttributeRuler,
    DependencyParser,
    EditTreeLemmatizer,
    Lemmatizer,
    Morphologizer,
    Tagger,
    Tok2Vec,
)
from spacy.tokenizer import Tokenizer

from lexspace.corpus.text import labelling
from lexspace.corpus.text.batch import Batch, NoShortcut, Step
from lexspace.corpus.text.encoder import Encoder
from lexspace.corpus.text.transitions import Parser

# By exact class: a subclass may do anything.
_SHORTCUTS: dict[type, Callable[[Any], Step]] = {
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


class Pipeline:
    """Gives the annotations of `nlp.pipe`, for texts whose only white space is single spaces between words."""

    def __init__(self, nlp: Any) -> None:
        self.nlp = nlp
        self._steps: list[Step] = []
        if type(nlp.tokenizer) is Tokenizer:  # other tokenizers may tag, or fix sentence boundaries
            nlp.tokenizer.max_cache_size = 1 << 20
            self._find_shortcuts()
        self.left_to_spacy = nlp.pipe_names[len(self._steps) :]

    def _find_shortcuts(self) -> None:
        """Stop at the first component without one, since those after it may depend on anything that it does."""
        for _, component in self.nlp.pipeline:
            if type(component) not in _SHORTCUTS:
                return
            try:
                self._steps.append(_SHORTCUTS[type(component)](component))
            except NoShortcut:
                return

    def __call__(self, texts: list[str]) -> Batch:
        batch = Batch([self.nlp.make_doc(text) for text in texts])
        for step in self._steps:
            step(batch)
        if not self.left_to_spacy:
            return batch
        done = self.nlp.pipe_names[: len(self._steps)]
        docs = batch.annotated_docs() if done else batch.docs
        return Batch(list(self.nlp.pipe(docs, disable=done, batch_size=_STOCK_BATCH)))
