"""The one graph on which paths are written: who does what to whom, however the sentence puts it."""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts import schemes as role
from lexspace.contexts import traits as trait
from lexspace.contexts.clauses import (
    Arguments,
    antecedent,
    find_shared_arguments,
    note_argument,
    settle_clause,
    shares_arguments,
)
from lexspace.contexts.definitions import LABELS
from lexspace.contexts.tree import COPULAR, HAS_NO, NEGATED, NOBODY, PASSIVE, POSSESSOR, ContentTree, is_nominal
from lexspace.contexts.verb_patterns import IN_PASSIVE, NO_PATTERN, pattern_of_head
from lexspace.corpus.tags import ADJ, ADV, VERB

(
    SUBJ, OBJ, IOBJ, AMOD, ADVMOD, GEN, COMPOUND, CONJ, APPOS, PRED, NOT_PRED, COMP, PREP, PATTERN, EDGE, UNUSED,
) = range(len(LABELS) + 1)  # fmt: skip
REACH = 10
"""A member of a list is paired with this many on each side, so that a very long list cannot swamp the counts."""
_NO_EDGE = -1


class Edges(NamedTuple):
    heads: Ints
    dependents: Ints
    labels: Bytes
    markers: Ints
    """For PREP, the preposition, or the dependent itself if its case does that work. For PATTERN, the pattern."""


class _Lists(NamedTuple):
    """What is known of each word's list, as other tokens or NOBODY."""

    first_member: Ints  # of the list that the word is in; by itself, the word
    last_member: Ints  # of the list that the word begins
    previous_member: Ints


def graph_edges(bounds: Ints, tree: ContentTree) -> Edges:
    lists = _Lists(*np.empty((3, len(tree.heads)), np.int32))
    arguments = Arguments(*np.empty((4, len(tree.heads)), np.int32))
    room = 2 * len(tree.heads)
    while True:
        heads, dependents, markers = np.empty((3, room), np.int32)
        edges = Edges(heads, dependents, np.empty(room, np.uint8), markers)
        # The kernel settles some roles and flags, and must find them unsettled if it runs again.
        count = _connect(
            bounds, tree._replace(roles=tree.roles.copy(), flags=tree.flags.copy()), lists, arguments, edges
        )
        if count <= room:
            return Edges(*(column[:count] for column in edges))
        room = count


@kernel
def _connect(bounds: Ints, tree: ContentTree, lists: _Lists, arguments: Arguments, edges: Edges) -> int:
    """Returns how many edges there are, of which as many are stored as have room. So does each helper."""
    count = 0
    for number in range(len(bounds) - 1):
        start, stop = bounds[number], bounds[number + 1]
        for word in range(start, stop):
            lists.first_member[word] = lists.last_member[word] = word
            lists.previous_member[word] = arguments.subjects[word] = arguments.objects[word] = NOBODY
            arguments.recipients[word] = arguments.shared_objects[word] = NOBODY

        for word in range(start, stop):
            head = tree.heads[word]
            if head == NOBODY:
                continue
            note_argument(tree, arguments, word)
            is_member = tree.roles[word] == role.CONJUNCT and not tree.flags[word] & COPULAR
            if is_member and _are_alike(tree.pos[word], tree.pos[head]):
                count = _join_list(lists, word, head, edges, count)

        for word in range(start, stop):
            if tree.heads[word] != NOBODY:
                settle_clause(tree, arguments, word)
        for word in range(start, stop):
            if shares_arguments(tree, word):
                find_shared_arguments(tree, arguments, word)

        for word in range(start, stop):
            if tree.heads[word] != NOBODY and tree.roles[word] != role.OTHER:
                count = _add_edge_to_head(tree, lists, word, edges, count)
                if tree.pos[tree.heads[word]] == VERB:
                    count = _add_pattern(edges, count, tree.heads[word], pattern_of_head(tree, arguments, word))
            if arguments.subjects[word] != NOBODY:
                count = _add_subjects(tree, lists, arguments, word, edges, count)
            if arguments.shared_objects[word] != NOBODY:
                count = _add_members(lists, word, arguments.shared_objects[word], OBJ, edges, count)
            if tree.flags[word] & PASSIVE and tree.pos[word] == VERB:
                count = _add_pattern(edges, count, word, IN_PASSIVE)
    return count


@helper
def _store(edges: Edges, count: int, head: int, dependent: int, label: int, marker: int) -> int:
    if count < len(edges.heads):
        edges.heads[count] = head
        edges.dependents[count] = dependent
        edges.labels[count] = label
        edges.markers[count] = marker
    return count + 1


@helper
def _add(edges: Edges, count: int, head: int, dependent: int, label: int, marker: int) -> int:
    if label == _NO_EDGE or head == dependent:
        return count
    return _store(edges, count, head, dependent, label, marker)


@helper
def _add_pattern(edges: Edges, count: int, verb: int, pattern: int) -> int:
    return count if pattern == NO_PATTERN else _store(edges, count, verb, verb, PATTERN, pattern)


@helper
def _are_alike(pos: int, other: int) -> bool:
    return pos == other or (is_nominal(pos) and is_nominal(other))


@helper
def _join_list(lists: _Lists, word: int, head: int, edges: Edges, count: int) -> int:
    """Pair a word with the earlier members of its head's list, whether the parser chains them or not."""
    first = lists.first_member[head]
    member = lists.last_member[first]
    lists.first_member[word] = first
    lists.previous_member[word] = member
    lists.last_member[first] = word
    for _ in range(REACH):
        if member == NOBODY:
            break
        count = _add(edges, count, member, word, CONJ, NOBODY)
        member = lists.previous_member[member]
    return count


@helper
def _add_edge_to_head(tree: ContentTree, lists: _Lists, word: int, edges: Edges, count: int) -> int:
    """Each member of a list relates to the rest of the sentence as the first does."""
    first = lists.first_member[word]
    head = tree.heads[first]
    if head == NOBODY:
        return count
    preposition = _preposition(tree, lists, word)
    label = _label(tree, word, first, preposition)
    if label == PREP and preposition == NOBODY and tree.roles[first] == role.NOMINAL and is_nominal(tree.pos[head]):
        label = _bare_nominal(tree.traits[word], first < head)
    noun = antecedent(tree, word) if tree.traits[word] & trait.IS_RELATIVE else NOBODY
    if noun != NOBODY and (label != PREP or preposition != NOBODY):  # "the house in which the poet lived"
        return _add(edges, count, head, noun, label, preposition)
    return _add(edges, count, head, word, label, word if preposition == NOBODY else preposition)


@helper
def _preposition(tree: ContentTree, lists: _Lists, word: int) -> int:
    own = tree.prepositions[word]
    return tree.prepositions[lists.first_member[word]] if own == NOBODY else own


@helper
def _add_subjects(tree: ContentTree, lists: _Lists, arguments: Arguments, word: int, edges: Edges, count: int) -> int:
    subject, flags = arguments.subjects[word], tree.flags[word]
    if tree.pos[word] != VERB:
        is_place = _preposition(tree, lists, word) != NOBODY  # "the cat is in the house"
        if is_place or (tree.traits[word] & trait.IS_NO_PREDICATE_NOUN and is_nominal(tree.pos[word])):
            return count
        is_denied = flags & NEGATED or tree.traits[word] & trait.IS_NEGATIVE or tree.flags[subject] & HAS_NO
        return _add_members(lists, word, subject, NOT_PRED if is_denied else PRED, edges, count)
    label = SUBJ
    if flags & PASSIVE:  # "the boy was given a book"
        own_object = arguments.objects[word]
        label = OBJ if own_object == NOBODY or tree.traits[own_object] & trait.IS_REFLEXIVE else IOBJ
    return _add_members(lists, word, subject, label, edges, count)


@helper
def _add_members(lists: _Lists, word: int, first: int, label: int, edges: Edges, count: int) -> int:
    """Join a verb or a predicate to each member of a list: the last few, and always the first."""
    member = lists.last_member[first]
    for place in range(REACH + 1):
        if place == REACH:
            member = first
        if label == PRED or label == NOT_PRED:
            count = _add(edges, count, member, word, label, NOBODY)
        else:
            count = _add(edges, count, word, member, label, NOBODY)
        if member == first or lists.previous_member[member] == NOBODY:
            break
        member = lists.previous_member[member]
    return count


@helper
def _label(tree: ContentTree, word: int, first: int, preposition: int) -> int:
    """The edge to a word from the head of its list's first member. Subjects get theirs elsewhere."""
    head, own, pos = tree.heads[first], tree.roles[first], tree.pos[word]
    has_preposition = preposition != NOBODY
    if own == role.ADJECTIVAL:
        return AMOD
    if own == role.ADVERBIAL:
        return ADVMOD
    if own == role.COMPLEMENT or own == role.PREDICATE:
        if not has_preposition:
            return COMP
        return PREP if is_nominal(pos) and not tree.flags[word] & COPULAR else _NO_EDGE
    if pos == ADJ and own == role.LIGHT_VERB:
        return COMP
    if pos == ADJ:
        return AMOD if own == role.NOMINAL and is_nominal(tree.pos[head]) and not has_preposition else _NO_EDGE
    if pos == VERB or pos == ADV:
        return _NO_EDGE
    if own == role.OBJECT or own == role.LIGHT_VERB:
        return OBJ if tree.pos[head] == VERB or own == role.OBJECT else COMPOUND
    if own == role.AGENT or (has_preposition and tree.traits[preposition] & trait.IS_BY and tree.flags[head] & PASSIVE):
        return SUBJ
    if own == role.SUBJECT or own == role.PASSIVE_SUBJECT or own == role.CONJUNCT or own == role.OTHER:
        return _NO_EDGE
    if own == role.CONTENT_CLAUSE or own == role.ADVERBIAL_CLAUSE:
        return _NO_EDGE
    if own == role.GENITIVE:  # in Hindi or Korean, with its postposition
        return GEN
    if has_preposition:
        return PREP
    if tree.flags[word] & POSSESSOR and is_nominal(tree.pos[head]):
        return GEN
    if own == role.INDIRECT:
        return IOBJ
    if own == role.COMPOUND:
        return COMPOUND
    if own == role.APPOSITION:
        return _NO_EDGE if tree.flags[word] & NEGATED else APPOS  # "a crane, not a bird"
    return PREP if own == role.NOMINAL or own == role.OBLIQUE else _NO_EDGE


@helper
def _bare_nominal(traits: int, precedes: bool) -> int:
    """A noun that modifies another without a preposition. After its head, it is a genitive unless it says otherwise."""
    if traits & trait.IS_GENITIVE:
        return GEN
    if precedes:
        return COMPOUND
    return PREP if traits & trait.HAS_CASE else GEN
