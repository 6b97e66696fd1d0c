"""A language model that is loaded only when the cache has no answer."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import cached_property, partial

import numpy as np

from lexspace.arrays import Floats
from lexspace.errors import LexspaceError, counted, examples
from lexspace.formats.language_models.cache import CacheEntry
from lexspace.formats.language_models.facts import ModelFacts
from lexspace.formats.language_models.files import find_folder, fingerprint
from lexspace.formats.language_models.network import Network
from lexspace.formats.language_models.templates import Prompt
from lexspace.notes import warn
from lexspace.progress import progress
from lexspace.space.layered import Layer

_WORTH_KEEPING = 20  # prompts


class LanguageModel:
    def __init__(self, model: str) -> None:
        if not model:
            raise LexspaceError("hf: needs a model's name or folder, such as hf:distilbert/distilgpt2.")
        self.name, self._model = f"hf:{model}", model
        folder = find_folder(model)
        kept = folder and CacheEntry(fingerprint(folder)).read_facts()
        self.facts = ModelFacts(**kept) if kept else self.network.facts()
        # Loading may have fetched further files, or newer ones.
        self._fingerprint = fingerprint(folder if folder and kept else self.network.folder)
        if not kept:
            CacheEntry(self._fingerprint).write_facts(asdict(self.facts))

    @cached_property
    def network(self) -> Network:
        return Network(self._model)

    def can_read(self, prompts: Sequence[Prompt]) -> list[bool]:
        return self.network.tokenise(prompts, self.facts.most_tokens).is_readable.tolist()

    def activations(self, prompts: Sequence[Prompt], layers: Sequence[int], pooling: str) -> list[Layer]:
        """For each layer, a row for each prompt. That of a name which the model cannot read is zero."""
        distinct = sorted(set(prompts))  # so that equal prompts get equal vectors, whatever their order
        place = {prompt: at for at, prompt in enumerate(distinct)}
        rows = np.array([place[prompt] for prompt in prompts], int)
        return [partial(_rows_of, layer, rows) for layer in self._kept_or_made(distinct, layers, pooling)]

    def _kept_or_made(self, prompts: list[Prompt], layers: Sequence[int], pooling: str) -> list[Layer]:
        entry = CacheEntry((self._fingerprint, pooling, prompts))
        cut = entry.read_facts()
        lacking = [layer for layer in layers if cut is None or not entry.read_layer(layer)]
        shapes = {layer: (len(prompts), self.facts.width(layer)) for layer in lacking}
        size = sum(4 * rows * width for rows, width in shapes.values())
        made: dict[int, Layer] = {}
        if lacking and len(prompts) >= _WORTH_KEEPING and entry.has_room(size):
            with entry.writing(shapes) as matrices:
                cut = self._run(prompts, lacking, pooling, matrices)
            entry.write_facts(cut)
        elif lacking:
            matrices = [np.zeros(shape, np.float32) for shape in shapes.values()]
            cut = self._run(prompts, lacking, pooling, matrices)
            made = {layer: matrix.view for layer, matrix in zip(lacking, matrices, strict=True)}
        if cut:
            limit = f"{self.name} reads {self.facts.most_tokens:,} tokens at most"
            warn(f"{limit}, so the end is cut from {counted(len(cut), 'text')}: {examples(cut, 2)}.")
        return [made.get(layer) or entry.read_layer(layer) or self._lost() for layer in layers]

    def _run(self, prompts: list[Prompt], layers: list[int], pooling: str, matrices: list[Floats]) -> list[str]:
        """Fill the matrices, in one pass for all layers. Returns the texts that were too long."""
        if not prompts:
            return []
        tokens = self.network.tokenise(prompts, self.facts.most_tokens)
        task = f"Running {len(prompts):,} names through {self.name}"
        is_slow = len(prompts) >= _WORTH_KEEPING
        with progress(task, tokens.lengths.sum()) if is_slow else nullcontext(lambda amount: None) as advance:
            for rows, batches in self.network.run(prompts, tokens, layers, pooling):
                for matrix, batch in zip(matrices, batches, strict=True):
                    matrix[rows] = batch
                advance(tokens.lengths[rows].sum())
        return [prompts[row].text for row in np.flatnonzero(tokens.is_cut)]

    def _lost(self) -> Layer:
        raise LexspaceError(f"the cached activations of {self.name} were removed while in use. Run this again.")


def _rows_of(layer: Layer, rows: np.ndarray) -> Floats:
    return np.asarray(layer()[rows])
