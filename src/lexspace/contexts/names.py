"""Names that the user has listed, found in a corpus however it is tokenised."""

from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.corpus.batch import Batch
from lexspace.corpus.scanner import UNPARSED
from lexspace.strings import line_starts, to_lines

NO_NAME = -1
_DEAD_END = -1
_SPACE = ord(" ")


class _Trie(NamedTuple):
    """A tree over the names' bytes, with their spaces left out. Node 0 is its root."""

    branches: Ints  # node << 8 | byte, sorted
    nodes: Ints  # where each branch leads
    names: Ints  # the name that ends at each node, or NO_NAME


class NameList:
    def __init__(self, names: Iterable[str]) -> None:
        self.spellings = sorted({" ".join(name.replace("_", " ").split()) for name in names} - {""})
        nodes: dict[int, int] = {}
        ends = {}
        for number, name in enumerate(self.spellings):
            for variant in _variants(name):
                node = 0
                for byte in variant.replace(" ", "").encode():
                    node = nodes.setdefault(node << 8 | byte, len(nodes) + 1)
                ends[node] = number
        branches = sorted(nodes)
        self._trie = _Trie(
            branches=np.array(branches, np.int64),
            nodes=np.array([nodes[branch] for branch in branches], np.int64),
            names=np.array([ends.get(node, NO_NAME) for node in range(len(nodes) + 1)]),
        )

    def join(self, batch: Batch, owners: Ints) -> Ints:
        """Give each name's tokens to its head in `owners`. Returns each token's name, or NO_NAME."""
        names = np.full(len(owners), NO_NAME, np.int32)
        if self.spellings:
            forms = to_lines(batch.types["form"])
            _join(batch.bounds, batch.type_ids, batch.heads, forms, line_starts(forms), self._trie, owners, names)
        return names


def _variants(name: str) -> list[str]:
    """As listed, capitalised or in capitals, with either apostrophe, and with accents composed or not."""
    spellings = (name, name[0].upper() + name[1:], name.upper(), name.replace("’", "'"), name.replace("'", "’"))
    return list(dict.fromkeys(normalize(form, spelling) for spelling in spellings for form in ("NFC", "NFD")))


@kernel
def _join(
    bounds: Ints, type_ids: Ints, heads: Ints, forms: Bytes, form_starts: Ints, trie: _Trie, owners: Ints, names: Ints
) -> None:
    for sentence in range(len(bounds) - 1):
        for start in range(bounds[sentence], bounds[sentence + 1]):
            if names[start] != NO_NAME:
                continue
            last, name = _longest_name(start, bounds[sentence + 1], type_ids, forms, form_starts, trie)
            if last > start:
                head = _head_of(start, last, heads)
                for token in range(start, last + 1):
                    owners[token], names[token] = head, name


@helper
def _longest_name(
    start: int, stop: int, type_ids: Ints, forms: Bytes, form_starts: Ints, trie: _Trie
) -> tuple[int, int]:
    """The last token and the number of the longest name that begins at `start`."""
    node, last, name = 0, start, NO_NAME
    for token in range(start, stop):
        for at in range(form_starts[type_ids[token]], form_starts[type_ids[token] + 1] - 1):
            if forms[at] != _SPACE:
                node = _follow(trie, node << 8 | forms[at])
                if node == _DEAD_END:
                    return last, name
        if trie.names[node] != NO_NAME:
            last, name = token, trie.names[node]
    return last, name


@helper
def _follow(trie: _Trie, branch: int) -> int:
    low, high = 0, len(trie.branches)
    while low < high:
        middle = (low + high) // 2
        if trie.branches[middle] < branch:
            low = middle + 1
        else:
            high = middle
    return trie.nodes[low] if low < len(trie.branches) and trie.branches[low] == branch else _DEAD_END


@helper
def _head_of(start: int, last: int, heads: Ints) -> int:
    """The last of these tokens whose own head lies outside them. Without a parse, the last of all."""
    for token in range(last, start - 1, -1):
        if heads[token] != UNPARSED and (heads[token] < start or heads[token] > last):
            return token
    return last
