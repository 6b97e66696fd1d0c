"""spaCy's convolutional `tok2vec`, run from its weights: one embedding a word type, and one pass a layer."""

import re
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from spacy.tokens import Doc

from lexspace.arrays import Floats
from lexspace.compiled import kernel
from lexspace.corpus.text.batch import LEXICAL, Batch, distinct, require

_BLOCK = 384  # rows whose products stay in the cache until they are reduced

# thinc names a network after its layers. This is MultiHashEmbed followed by MaxoutWindowEncoder.
_ARCHITECTURE = re.compile(
    r"extract_features>>list2ragged>>with_array\((ints-getitem>>hashembed\|?)+\)(\|static_vectors)?"
    r">>with_array\(maxout>>layernorm>>dropout\)>>ragged2list"
    r">>with_array\((residual\(expand_window>>maxout>>layernorm>>dropout\)(>>)?)+\)"
)


def layers(model: Any, name: str) -> list[Any]:
    """The layers of one kind, in the order in which data passes them."""
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


class Encoder:
    def __init__(self, tok2vec: Any) -> None:
        model = tok2vec.model
        require(_ARCHITECTURE.fullmatch(model.name))
        self._features = layers(model, "extract_features")[0].attrs["columns"]
        self._tables = layers(model, "hashembed")
        self._static = layers(model, "static_vectors")
        self._mix, *self._convolutions = map(_Maxout, layers(model, "maxout"), layers(model, "layernorm"))
        self._gap = len(self._convolutions)
        require(set(self._features) <= set(LEXICAL))
        require(all(layer.attrs["window_size"] == 1 for layer in layers(model, "expand_window")))
        require(model.get_ref("encode").attrs["pad"] == self._gap)

    def __call__(self, batch: Batch) -> None:
        # Gaps of zeros, as wide as the network sees, keep the texts apart. The outermost two rows stay zero.
        text_of = np.repeat(np.arange(len(batch.docs)), np.diff(batch.bounds))
        rows = np.arange(len(batch)) + self._gap * (text_of + 1) + 1
        source = np.zeros((rows[-1] + self._gap + 2, self._mix.width), np.float32)
        source[rows] = self._embed(batch)
        target = np.zeros_like(source)
        for convolution in self._convolutions:
            windows = sliding_window_view(source.ravel(), 3 * convolution.width)[:: convolution.width]
            convolution.apply(windows, source[1:-1], target[1:-1])
            source, target = target, source
        batch.vectors = source[rows]

    def _embed(self, batch: Batch) -> Floats:
        # Nothing is remembered between batches: BLAS rounds a row by its place, and output must not depend on history.
        types, type_of = distinct(batch["ORTH"], batch["NORM"], batch["SPACY"])
        parts = [table.predict(batch[name][types]) for name, table in zip(self._features, self._tables, strict=True)]
        for static in self._static:
            words = Doc(batch.vocab, [batch.vocab.strings[orth] for orth in batch["ORTH"][types].tolist()])
            parts.append(static.predict([words]).data)
        embedded = np.zeros((len(types), self._mix.width), np.float32)
        self._mix.apply(np.hstack(parts), np.zeros_like(embedded), embedded)
        return embedded[type_of]


class _Maxout:
    """A maxout layer with its layer normalisation and residual connection."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        weights = maxout.get_param("W")
        self.width = len(weights)
        # Piece by piece, so that the maximum is taken over whole rows.
        self._weights = np.ascontiguousarray(weights.transpose(2, 1, 0)).reshape(weights.shape[2], -1)
        self._bias = np.ascontiguousarray(maxout.get_param("b").T)
        self._gain, self._shift = np.array(norm.get_param("G")), np.array(norm.get_param("b"))

    def apply(self, inputs: Floats, residual: Floats, out: Floats) -> None:
        for start in range(0, len(inputs), _BLOCK):
            block = slice(start, start + _BLOCK)
            pieces = (np.ascontiguousarray(inputs[block]) @ self._weights).reshape(-1, *self._bias.shape)
            _reduce(pieces, self._bias, self._gain, self._shift, residual[block], out[block])


@kernel
def _reduce(pieces: Floats, bias: Floats, gain: Floats, shift: Floats, residual: Floats, out: Floats) -> None:
    rows, count, width = pieces.shape
    for row in range(rows):
        for unit in range(width):
            out[row, unit] = pieces[row, 0, unit] + bias[0, unit]
        for piece in range(1, count):
            for unit in range(width):
                out[row, unit] = max(out[row, unit], pieces[row, piece, unit] + bias[piece, unit])
    for row in range(rows):
        total = squares = 0.0
        for unit in range(width):
            value = np.float64(out[row, unit])
            total += value
            squares += value * value
        mean = np.float32(total / width)
        scale = np.float32(1 / np.sqrt(max(squares / width - (total / width) ** 2, 0.0) + 1e-8))
        for unit in range(width):
            out[row, unit] = (out[row, unit] - mean) * scale * gain[unit] + shift[unit] + residual[row, unit]
