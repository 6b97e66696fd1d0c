"""spaCy's greedy arc-eager parser, run from its weights in one compiled loop."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.compiled import helper, kernel
from lexspace.parsing.columns import DocColumns, require

_MOVES = "SDLRB"  # spaCy's letters for the five below
_SHIFT, _REDUCE, _LEFT, _RIGHT, _BREAK = range(5)
_NONE = -1  # as an index, it finds the spare last row that the per-token arrays have for a missing token
_FEATURES = 8
_REGISTERS = 32  # scores come in multiples of this, to fill whole vector registers
_GROUP = 512  # tokens whose feature weights are computed together
_LIFTED = "||"  # joins the label of an arc that was lifted to be projective, and the label of its true head


class _State(NamedTuple):
    """One entry a token, which is another token unless it says otherwise."""

    head: Ints
    attached_by: Ints  # an action
    left_child: Ints
    right_child: Ints
    elder_sibling: Ints
    below: Ints  # on the stack, which is a linked list
    after: Ints  # in the buffer, likewise
    opens_sentence: Bools
    was_unshifted: Bools

    @classmethod
    def of(cls, size: int) -> "_State":
        return cls._make([*np.full((7, size), _NONE), *np.zeros((2, size), np.bool_)])


class Parser:
    def __init__(self, parser: Any) -> None:
        model = parser.model
        require(parser.cfg["beam_width"] == 1 and not parser.cfg["learn_tokens"])
        require(model.name == "parser_model" and model.attrs["has_upper"] and not model.attrs["unseen_classes"])
        require(model.get_ref("tok2vec").name == "tok2vec-listener>>list2array>>linear")
        narrow, lower, upper = model.get_ref("tok2vec").layers[-1], model.get_ref("lower"), model.get_ref("upper")
        features, hidden, pieces, _ = lower.get_param("W").shape
        require(features == _FEATURES and pieces == 2 and hidden % 4 == 0)

        actions = [parser.moves.get_class_name(action).partition("-") for action in range(parser.moves.n_moves)]
        self._moves = np.array([_MOVES.index(move) for move, _, _ in actions])
        self._labels = [label for _, _, label in actions] + ["ROOT"]  # a root was attached by no action
        require("subtok" not in self._labels and set(self._moves) == set(range(len(_MOVES))))
        self._lifted = np.array([_LIFTED in label for label in self._labels])
        self._hashes = np.array([parser.vocab.strings.add(label.split(_LIFTED)[0]) for label in self._labels], "u8")

        self._narrow, self._narrow_bias = narrow.get_param("W").T, narrow.get_param("b")
        self._lower = lower.get_param("W").transpose(3, 0, 2, 1).reshape(-1, features * pieces * hidden)
        self._missing = lower.get_param("pad")[0].transpose(0, 2, 1).ravel()
        self._room = np.empty((0, len(self._missing)), np.float32)  # kept, since fresh pages cost more than the product
        self._lower_bias = lower.get_param("b").T.flatten()
        spare = -len(actions) % _REGISTERS
        self._upper = np.ascontiguousarray(np.pad(upper.get_param("W")[: len(actions)].T, ((0, 0), (0, spare))))
        self._upper_bias = np.pad(upper.get_param("b")[: len(actions)], (0, spare))

    def __call__(self, batch: DocColumns) -> None:
        narrow = batch.vectors @ self._narrow + self._narrow_bias
        heads, actions = np.empty((2, len(batch)), np.int64)
        firsts = np.unique(batch.bounds[:-1] // _GROUP, return_index=True)[1]
        for first, last in pairwise([*firsts, len(batch.docs)]):
            start, stop = batch.bounds[first], batch.bounds[last]
            if len(self._room) <= stop - start:
                self._room = np.empty((stop - start + 1, len(self._missing)), np.float32)
            weights = self._room[: stop - start + 1]
            np.matmul(narrow[start:stop], self._lower, out=weights[:-1])
            weights[_NONE] = self._missing
            state = _State.of(len(weights))
            _parse(
                weights.reshape(len(weights), _FEATURES, -1),
                batch.bounds[first : last + 1] - start,
                (self._lower_bias, self._upper, self._upper_bias),
                (np.empty_like(self._lower_bias), np.empty_like(self._upper_bias)),
                self._moves,
                state,
            )
            heads[start:stop], actions[start:stop] = state.head[:-1] + start, state.attached_by[:-1]
        tokens = np.arange(len(batch))
        heads = np.where(actions == _NONE, tokens, heads)
        self._lower_arcs(heads, actions)
        batch["HEAD"][:] = (heads - tokens).view(np.uint64)
        batch["DEP"][:] = self._hashes[actions]

    def _lower_arcs(self, heads: Ints, actions: Ints) -> None:
        """Give each lifted arc to the nearest descendant of its head with the label that it names."""
        order = np.argsort(heads, kind="stable")
        first_child = np.searchsorted(heads[order], np.arange(len(heads) + 1)).tolist()
        children = order.tolist()
        labels = [self._labels[action] for action in actions.tolist()]
        for token in np.flatnonzero(self._lifted[actions]).tolist():
            labels[token], wanted = labels[token].split(_LIFTED)
            queue = [int(heads[token])]
            for node in queue:
                family = children[first_child[node] : first_child[node + 1]]
                below = [child for child in family if heads[child] == node and child not in (node, token)]
                if found := [child for child in below if labels[child] == wanted]:
                    heads[token] = found[0]
                    break
                queue += below


@helper
def _score(weights: Floats, context: Any, network: Any, scratch: Any) -> None:
    """Score every action, given the eight tokens that describe the parser's state."""
    lower_bias, upper, upper_bias = network
    units, scores = scratch
    a, b, c, d, e, f, g, h = context
    for i in range(len(units)):
        units[i] = weights[a, 0, i] + weights[b, 1, i] + weights[c, 2, i] + weights[d, 3, i] + lower_bias[i]
    for i in range(len(units)):
        units[i] += weights[e, 4, i] + weights[f, 5, i] + weights[g, 6, i] + weights[h, 7, i]
    for i in range(len(scores)):
        scores[i] = upper_bias[i]
    hidden = len(upper)
    for j in range(0, hidden, 4):  # four at a time, to load and store the scores less often
        w, x = max(units[j], units[hidden + j]), max(units[j + 1], units[hidden + j + 1])
        y, z = max(units[j + 2], units[hidden + j + 2]), max(units[j + 3], units[hidden + j + 3])
        for i in range(len(scores)):
            scores[i] += w * upper[j, i] + x * upper[j + 1, i] + y * upper[j + 2, i] + z * upper[j + 3, i]


@kernel
def _parse(weights: Floats, bounds: Ints, network: Any, scratch: Any, moves: Ints, state: _State) -> None:
    """Parse each text between `bounds`."""
    head, attached_by, left_child, right_child, elder_sibling, below, after, opens_sentence, was_unshifted = state
    scores = scratch[1]
    for text in range(len(bounds) - 1):
        for token in range(bounds[text], bounds[text + 1] - 1):
            after[token] = token + 1
        top, front = _NONE, bounds[text] if bounds[text] < bounds[text + 1] else _NONE
        while top != _NONE or front != _NONE:
            second, under = after[front], below[top]
            can_attach = top != _NONE and front != _NONE and not opens_sentence[front]
            can_shift = top == _NONE or (can_attach and second != _NONE and not was_unshifted[front])
            can_break = front != _NONE and second == front + 1 and not opens_sentence[second]
            # A bit for each move that is allowed.
            valid = (can_shift << _SHIFT) | ((top != _NONE) << _REDUCE) | (can_break << _BREAK)
            valid |= (can_attach << _LEFT) | (can_attach << _RIGHT)

            context = (front, second, top, under, below[under], left_child[front], left_child[top], right_child[top])
            _score(weights, context, network, scratch)
            best, highest = _NONE, scores[0]
            for action in range(len(moves)):
                if (valid >> moves[action]) & 1 and (best == _NONE or scores[action] > highest):
                    best, highest = action, scores[action]

            move = moves[best]
            if move == _BREAK:
                opens_sentence[second] = True
            elif move == _LEFT:
                if head[top] != _NONE:
                    right_child[head[top]] = elder_sibling[top]
                head[top], attached_by[top], left_child[front] = front, best, top
                was_unshifted[front] = False
                top = under
            elif move == _REDUCE:
                if head[top] == _NONE and under != _NONE:  # it goes back, for another chance to get a head
                    was_unshifted[top], after[top] = True, front
                    front = top
                top = under
            else:
                if move == _RIGHT:
                    head[front], attached_by[front], elder_sibling[front] = top, best, right_child[top]
                    right_child[top] = front
                below[front] = top
                top, front = front, second
