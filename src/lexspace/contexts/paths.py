"""Walks along the graph: every occurrence of every path."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints, offsets
from lexspace.compiled import kernel
from lexspace.contexts.definitions import LABELS, LONGEST_PATH, Definition
from lexspace.contexts.graph import CONJ, UNUSED, Edges
from lexspace.errors import LexspaceError

MOST_PER_TOKEN = 200
"""Moves along the graph, on average over a batch. The presets need about five."""
_ANY, _ABSENT = -1, -2


class _Paths(NamedTuple):
    """Definitions as arrays. A move is twice an edge's label, plus one if it leads up to the head."""

    by_first_move: Ints  # where the paths that begin with each move start in the arrays below
    starts: Ints  # parts of speech
    lengths: Ints
    moves: Ints  # by path and step, as are the next two
    markers: Ints
    reached: Ints
    kept: Ints
    relations: Ints  # a kept marker's number is added to this


def walk_paths(
    definitions: Sequence[Definition], relations: Sequence[int], markers: list[str], edges: Edges, pos: Bytes
) -> Ints:
    """The arcs of these definitions, whose relations are numbered from `relations` on."""
    numbers = {marker: number for number, marker in enumerate(markers)}
    steps = np.zeros((3, len(definitions), LONGEST_PATH), np.int64)
    for path, definition in enumerate(definitions):
        for at, step in enumerate(definition.steps):
            marker = _ANY if step.marker is None else numbers.get(step.marker, _ABSENT)
            steps[:, path, at] = 2 * LABELS.index(step.label) + step.up, marker, step.pos
    order = np.argsort(steps[0, :, 0], kind="stable")
    facts = np.array([(d.pos, len(d.steps), d.kept_step, r) for d, r in zip(definitions, relations, strict=True)])
    starts, lengths, kept, first_relations = np.ascontiguousarray(facts[order].T)
    moves, wanted, reached = np.ascontiguousarray(steps[:, order])
    by_first_move = offsets(np.bincount(moves[:, 0], minlength=2 * (UNUSED + 1)))
    paths = _Paths(by_first_move, starts, lengths, moves, wanted, reached, kept, first_relations)

    links, first_links = np.empty((2 * len(edges.heads), 4), np.int32), np.full(len(pos), -1, np.int32)
    _link(edges, first_links, links)
    room, effort = 2 * len(pos), MOST_PER_TOKEN * len(pos) + 10**7
    while True:
        arcs = np.empty(room, np.int64)
        count = _walk(paths, first_links, links, pos, arcs, np.empty((2, LONGEST_PATH + 1), np.int64), effort)
        if count < 0 or count > effort // 4:
            raise LexspaceError("these paths match more often than can be counted. Make them shorter or more specific.")
        if count <= room:
            return arcs[:count]
        room = count


@kernel
def _link(edges: Edges, first_links: Ints, links: Ints) -> None:
    """For each word, chain its edges: (word reached, move, marker, next link)."""
    for edge in range(len(edges.heads)):
        for up in range(2):
            here, there = edges.heads[edge], edges.dependents[edge]
            if up:
                here, there = there, here
            link = 2 * edge + up
            links[link, 0], links[link, 1] = there, 2 * edges.labels[edge] + (up if edges.labels[edge] != CONJ else 0)
            links[link, 2], links[link, 3] = edges.markers[edge], first_links[here]
            first_links[here] = link


@kernel
def _walk(paths: _Paths, first_links: Ints, links: Ints, pos: Bytes, arcs: Ints, stack: Ints, effort: int) -> int:
    """Depth first, never through a word twice. Returns how many arcs there are, or -1 if the effort runs out."""
    words, taken = stack[0], stack[1]
    count = 0
    for target in range(len(pos)):
        opening = first_links[target]
        words[0] = target
        while opening >= 0:
            for path in range(paths.by_first_move[links[opening, 1]], paths.by_first_move[links[opening, 1] + 1]):
                if not paths.starts[path] >> pos[target] & 1:
                    continue
                step, link = 0, opening
                while True:
                    word = links[link, 0]
                    fits = links[link, 1] == paths.moves[path, step] and paths.reached[path, step] >> pos[word] & 1 != 0
                    if fits:
                        effort -= 1
                        fits = paths.markers[path, step] == _ANY or paths.markers[path, step] == links[link, 2]
                        for earlier in range(step):
                            fits &= words[earlier] != word
                    taken[step] = link
                    if fits and step + 1 < paths.lengths[path]:
                        step += 1
                        words[step], link = word, first_links[word]
                        continue
                    if fits:
                        relation = paths.relations[path]
                        if paths.kept[path] >= 0:
                            relation += links[taken[paths.kept[path]], 2]
                        if count < len(arcs):
                            arcs[count] = target << 32 | relation << 16 | (word - target) & 0xFFFF
                        count += 1
                    while step and links[taken[step], 3] < 0:
                        step -= 1
                    if effort < 0:
                        return -1
                    if not step:
                        break
                    link = links[taken[step], 3]
            opening = links[opening, 3]
    return count
