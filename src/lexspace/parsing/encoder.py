"""spaCy's convolutional `tok2vec`, run from its weights: one embedding a word type, and half the products."""

import re
from math import ceil
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from spacy.tokens import Doc

from lexspace.arrays import Floats
from lexspace.compiled import kernel
from lexspace.parsing.columns import LEXICAL, DocColumns, combinations, require

_BLOCK = 384  # rows whose products stay in the cache until they are reduced

# Winograd's minimal filter F(4, 3): a window of three slides over four rows in six products, not twelve.
_TILE = 4
_OF_INPUTS = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
_OF_WEIGHTS = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24
_OF_PRODUCTS = np.array([[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], "f4")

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
        require(set(self._features) <= set(LEXICAL))
        require(all(layer.attrs["window_size"] == 1 for layer in layers(model, "expand_window")))
        mix, *convolutions = zip(layers(model, "maxout"), layers(model, "layernorm"), strict=True)
        self._mix = _Maxout(*mix)
        self._convolutions = [_Convolution(*convolution) for convolution in convolutions]
        self._gap = len(convolutions)
        require(model.get_ref("encode").attrs["pad"] == self._gap)

    def __call__(self, batch: DocColumns) -> None:
        # Gaps of zeros, as wide as the network sees, keep the texts apart. The outermost two rows stay zero.
        text_of = np.repeat(np.arange(len(batch.docs)), np.diff(batch.bounds))
        rows = np.arange(len(batch)) + self._gap * (text_of + 1) + 1
        tiles = ceil((rows[-1] + self._gap) / _TILE)
        source = np.zeros((tiles * _TILE + 2, self._mix.width), np.float32)
        source[rows] = self._embed(batch)
        target = np.zeros_like(source)
        for convolution in self._convolutions:
            convolution.slide(source, target)
            source, target = target, source
        batch.vectors = source[rows]

    def _embed(self, batch: DocColumns) -> Floats:
        # Nothing is remembered between batches: BLAS rounds a row by its place, and output must not depend on history.
        types, type_of = combinations(batch["ORTH"], batch["NORM"], batch["SPACY"])
        parts = []
        for name, table in zip(self._features, self._tables, strict=True):
            codes, code_of = np.unique(batch[name][types], return_inverse=True)  # there are few prefixes and shapes
            parts.append(table.predict(codes)[code_of])
        for static in self._static:
            words = Doc(batch.vocab, [batch.vocab.strings[orth] for orth in batch["ORTH"][types].tolist()])
            parts.append(static.predict([words]).data)
        return self._mix.apply(np.hstack(parts))[type_of]


class _Maxout:
    """A maxout layer with its layer normalisation."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        weights = maxout.get_param("W")
        self.width = len(weights)
        # Piece by piece, so that the maximum is taken over whole rows.
        self._weights = np.ascontiguousarray(weights.transpose(2, 1, 0)).reshape(weights.shape[2], -1)
        self._bias = np.ascontiguousarray(maxout.get_param("b").T)
        self._gain, self._shift = np.array(norm.get_param("G")), np.array(norm.get_param("b"))

    def apply(self, inputs: Floats) -> Floats:
        return self._reduce(inputs @ self._weights)

    def _reduce(self, products: Floats) -> Floats:
        pieces = products.reshape(-1, *self._bias.shape)
        out = np.empty((len(pieces), self.width), np.float32)
        _normalised_maxima(pieces, self._bias, self._gain, self._shift, out)
        return out


class _Convolution(_Maxout):
    """A maxout layer over each row and its two neighbours, whose output is added to the row."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        super().__init__(maxout, norm)
        self._filters = np.tensordot(_OF_WEIGHTS, self._weights.reshape(3, self.width, -1), 1).astype(np.float32)

    def slide(self, source: Floats, target: Floats) -> None:
        """Fill all rows of `target` but the first and the last."""
        points = len(self._filters)
        tiles = sliding_window_view(source, points, axis=0)[::_TILE].transpose(2, 0, 1)
        for start in range(0, len(source) - 2, _BLOCK):
            block = tiles[:, start // _TILE : (start + _BLOCK) // _TILE]
            inputs = (_OF_INPUTS @ block.reshape(points, -1)).reshape(block.shape)
            outputs = self._reduce(_OF_PRODUCTS @ (inputs @ self._filters).reshape(points, -1))
            rows = target[1 + start : 1 + start + len(outputs)].reshape(-1, _TILE, self.width)
            np.add(block[1:-1], outputs.reshape(_TILE, -1, self.width), out=rows.transpose(1, 0, 2))


@kernel
def _normalised_maxima(pieces: Floats, bias: Floats, gain: Floats, shift: Floats, out: Floats) -> None:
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
            out[row, unit] = (out[row, unit] - mean) * scale * gain[unit] + shift[unit]
