"""Walks along the graph: every occurrence of every path."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bools, Bytes, Ints, offsets
from lexspace.compiled import helper, kernel
from lexspace.contexts.arcs import pack
from lexspace.contexts.definitions import LABELS, LONGEST_PATH, Definition
from lexspace.contexts.graph import CONJ, UNUSED, Edges
from lexspace.corpus.tags import is_among
from lexspace.errors import LexspaceError

MOST_PER_TOKEN = 200
"""Moves along the graph, on average over a batch. The presets need about five."""
_SPARE_MOVES = 10**7  # so that a small batch may hold a long list
_MOVES_PER_ARC = 4  # arcs take memory, so their limit is lower
_ANY, _ABSENT = -1, -2  # markers that a step may ask for: any, or one that this batch lacks
_WORD, _MOVE, _MARKER, _NEXT = range(4)  # the parts of a link: one end's view of an edge
_END, _TOO_MANY = -1, -1

_pack, _is_among = helper(pack), helper(is_among)


class _Paths(NamedTuple):
    """Definitions as arrays. A move is twice an edge's label, plus one if it leads up to the head."""

    by_first_move: Ints  # where the paths that begin with each move start in the arrays below
    target_pos: Ints
    lengths: Ints
    kept_steps: Ints
    relations: Ints  # a kept marker's number is added to this
    moves: Ints  # by path and step, as are the next two
    markers: Ints
    reached_pos: Ints


def walk_paths(
    definitions: Sequence[Definition],
    relations: Sequence[int],
    markers: Mapping[str, list[str]],
    edges: Edges,
    pos: Bytes,
) -> Ints:
    """The arcs of these definitions, whose relations are numbered from `relations` on."""
    paths = _as_arrays(definitions, relations, markers)
    links, first_links = np.empty((2 * len(edges.heads), 4), np.int32), np.full(len(pos), _END, np.int32)
    is_taken = np.zeros(len(paths.by_first_move), np.bool_)
    for moves, length in zip(paths.moves, paths.lengths, strict=True):
        is_taken[moves[:length]] = True
    _link(edges, is_taken, first_links, links)
    room, most_moves = 2 * len(pos), MOST_PER_TOKEN * len(pos) + _SPARE_MOVES
    words, taken = np.empty((2, LONGEST_PATH + 1), np.int64)
    while True:
        arcs = np.empty(room, np.int64)
        count = _walk(paths, first_links, links, pos, arcs, words, taken, most_moves)
        if count == _TOO_MANY or count > most_moves // _MOVES_PER_ARC:
            raise LexspaceError("these paths match more often than can be counted. Make them shorter or more specific.")
        if count <= room:
            return arcs[:count]
        room = count


def _as_arrays(definitions: Sequence[Definition], relations: Sequence[int], markers: Mapping[str, list[str]]) -> _Paths:
    numbers = {(label, name): number for label, names in markers.items() for number, name in enumerate(names)}
    moves, wanted, reached = np.zeros((3, len(definitions), LONGEST_PATH), np.int64)
    for path, definition in enumerate(definitions):
        for at, step in enumerate(definition.steps):
            moves[path, at] = 2 * LABELS.index(step.label) + step.up
            wanted[path, at] = _ANY if step.marker is None else numbers.get((step.label, step.marker), _ABSENT)
            reached[path, at] = step.pos
    order = np.argsort(moves[:, 0], kind="stable")
    return _Paths(
        by_first_move=offsets(np.bincount(moves[:, 0], minlength=2 * (UNUSED + 1))),
        target_pos=np.array([definition.pos for definition in definitions])[order],
        lengths=np.array([len(definition.steps) for definition in definitions])[order],
        kept_steps=np.array([definition.kept_step for definition in definitions])[order],
        relations=np.array(relations)[order],
        moves=moves[order],
        markers=wanted[order],
        reached_pos=reached[order],
    )


@kernel
def _link(edges: Edges, is_taken: Bools, first_links: Ints, links: Ints) -> None:
    """Chain each word's edges, as far as some path takes their moves."""
    for edge in range(len(edges.heads)):
        head, dependent, label = edges.heads[edge], edges.dependents[edge], edges.labels[edge]
        down = 2 * label
        up = down if label == CONJ else down + 1  # a list has no direction
        if is_taken[down]:
            _add_link(first_links, links, 2 * edge, head, dependent, down, edges.markers[edge])
        if is_taken[up]:
            _add_link(first_links, links, 2 * edge + 1, dependent, head, up, edges.markers[edge])


@helper
def _add_link(first_links: Ints, links: Ints, link: int, here: int, there: int, move: int, marker: int) -> None:
    links[link, _WORD] = there
    links[link, _MOVE] = move
    links[link, _MARKER] = marker
    links[link, _NEXT] = first_links[here]
    first_links[here] = link


@kernel
def _walk(
    paths: _Paths, first_links: Ints, links: Ints, pos: Bytes, arcs: Ints, words: Ints, taken: Ints, moves_left: int
) -> int:
    """Returns how many arcs there are, of which as many are stored as have room."""
    count = 0
    for target in range(len(pos)):
        words[0] = target
        link = first_links[target]
        while link != _END:
            move = links[link, _MOVE]
            for path in range(paths.by_first_move[move], paths.by_first_move[move + 1]):
                if _is_among(pos[target], paths.target_pos[path]):
                    count, moves_left = _follow(
                        paths, path, link, first_links, links, pos, arcs, words, taken, count, moves_left
                    )
                    if moves_left < 0:
                        return _TOO_MANY
            link = links[link, _NEXT]
    return count


@helper
def _follow(
    paths: _Paths,
    path: int,
    link: int,
    first_links: Ints,
    links: Ints,
    pos: Bytes,
    arcs: Ints,
    words: Ints,
    taken: Ints,
    count: int,
    moves_left: int,
) -> tuple[int, int]:
    """Every way to finish a path that begins with `link`: depth first, and never through a word twice.

    `words` and `taken` are the stack: the word that each step starts from, and the link that it is trying.
    """
    step = 0
    while moves_left >= 0:
        taken[step] = link
        word = links[link, _WORD]
        fits = links[link, _MOVE] == paths.moves[path, step] and _is_among(pos[word], paths.reached_pos[path, step])
        if fits:
            moves_left -= 1
            marker = paths.markers[path, step]
            fits = marker == _ANY or marker == links[link, _MARKER]
            for earlier in range(step):
                fits &= words[earlier] != word
        is_last = step + 1 == paths.lengths[path]
        if fits and not is_last and first_links[word] != _END:
            step += 1
            words[step], link = word, first_links[word]
            continue
        if fits and is_last:
            relation = paths.relations[path]
            if paths.kept_steps[path] >= 0:
                relation += links[taken[paths.kept_steps[path]], _MARKER]
            if count < len(arcs):
                arcs[count] = _pack(words[0], relation, word)
            count += 1
        # Back to the latest step that has another link to try. The first step's are the caller's.
        while step and links[taken[step], _NEXT] == _END:
            step -= 1
        if not step:
            break
        link = links[taken[step], _NEXT]
    return count, moves_left
