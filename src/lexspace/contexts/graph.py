"""The one graph on which paths are written: who does what to whom, however the sentence puts it."""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts import schemes as role
from lexspace.contexts.definitions import LABELS
from lexspace.contexts.schemes import HAS_CASE, IS_BY, IS_GENITIVE, IS_GERUND, IS_PARTICIPLE, IS_RELATIVE
from lexspace.contexts.tree import COPULAR, NOBODY, PASSIVE, POSSESSOR, SUBORDINATE, ContentTree, is_nominal
from lexspace.corpus.tags import ADJ, ADV, VERB

SUBJ, OBJ, IOBJ, AMOD, ADVMOD, GEN, COMPOUND, CONJ, APPOS, PRED, COMP, PREP, EDGE, UNUSED = range(len(LABELS) + 1)
REACH = 10
"""A member of a list is paired with this many on each side, so that a very long list cannot swamp the counts."""
_NO_EDGE = -1


class Edges(NamedTuple):
    heads: Ints
    dependents: Ints
    labels: Bytes
    markers: Ints  # for PREP, the preposition, or the dependent itself if its case does that work


class _Sentence(NamedTuple):
    """What is known of each word's list and clause, as other tokens or NOBODY."""

    first_member: Ints  # of the list that the word is in; by itself, the word
    last_member: Ints  # of the list that the word begins
    previous_member: Ints
    subjects: Ints
    objects: Ints


def graph_edges(bounds: Ints, tree: ContentTree) -> Edges:
    sentence = _Sentence(*np.empty((5, len(tree.heads)), np.int32))
    room = 2 * len(tree.heads)
    while True:
        heads, dependents, markers = np.empty((3, room), np.int32)
        edges = Edges(heads, dependents, np.empty(room, np.uint8), markers)
        count = _connect(bounds, tree, sentence, edges)
        if count <= room:
            return Edges(*(column[:count] for column in edges))
        room = count


@kernel
def _connect(bounds: Ints, tree: ContentTree, sentence: _Sentence, edges: Edges) -> int:
    """Returns how many edges there are, of which as many are stored as have room. So does each helper."""
    count = 0
    for number in range(len(bounds) - 1):
        start, stop = bounds[number], bounds[number + 1]
        for word in range(start, stop):
            sentence.first_member[word] = sentence.last_member[word] = word
            sentence.previous_member[word] = sentence.subjects[word] = sentence.objects[word] = NOBODY

        for word in range(start, stop):
            head, own = tree.heads[word], tree.roles[word]
            if head == NOBODY:
                continue
            if own == role.SUBJECT or own == role.PASSIVE_SUBJECT:
                sentence.subjects[head] = word
            elif own == role.OBJECT:
                sentence.objects[head] = word
            elif own == role.CONJUNCT and _are_alike(tree.pos[word], tree.pos[head]) and not tree.flags[word] & COPULAR:
                count = _join_list(sentence, word, head, edges, count)

        for word in range(start, stop):
            if tree.heads[word] != NOBODY and tree.roles[word] != role.OTHER:
                _find_shared_subject(tree, sentence, word)
                count = _add_relative_object(tree, sentence, word, edges, count)
                count = _add_edge_to_head(tree, sentence, word, edges, count)
            if sentence.subjects[word] != NOBODY:
                count = _add_subjects(tree, sentence, word, edges, count)
    return count


@helper
def _add(edges: Edges, count: int, head: int, dependent: int, label: int, marker: int) -> int:
    if label == _NO_EDGE or head == dependent:
        return count
    if count < len(edges.heads):
        edges.heads[count] = head
        edges.dependents[count] = dependent
        edges.labels[count] = label
        edges.markers[count] = marker
    return count + 1


@helper
def _are_alike(pos: int, other: int) -> bool:
    return pos == other or (is_nominal(pos) and is_nominal(other))


@helper
def _join_list(sentence: _Sentence, word: int, head: int, edges: Edges, count: int) -> int:
    """Pair a word with the earlier members of its head's list, whether the parser chains them or not."""
    first = sentence.first_member[head]
    member = sentence.last_member[first]
    sentence.first_member[word] = first
    sentence.previous_member[word] = member
    sentence.last_member[first] = word
    for _ in range(REACH):
        if member == NOBODY:
            break
        count = _add(edges, count, member, word, CONJ, NOBODY)
        member = sentence.previous_member[member]
    return count


@helper
def _find_shared_subject(tree: ContentTree, sentence: _Sentence, word: int) -> None:
    """A clause's subject may stand elsewhere: in the noun that it modifies, or with the word above it."""
    head, own, subject = tree.heads[word], tree.roles[word], sentence.subjects[word]
    may_be_passive = tree.traits[word] & IS_PARTICIPLE and sentence.objects[word] == NOBODY

    if own == role.CLAUSE and is_nominal(tree.pos[head]):
        if subject != NOBODY:
            if tree.traits[subject] & IS_RELATIVE:  # "the dog that barks"
                sentence.subjects[word] = head
        elif tree.traits[word] & (IS_PARTICIPLE | IS_GERUND) and not tree.flags[word] & SUBORDINATE:
            sentence.subjects[word] = head  # "bones buried by dogs"
            if may_be_passive:
                tree.flags[word] |= PASSIVE
    elif subject != NOBODY:
        return
    elif own == role.CONJUNCT:
        if tree.pos[word] == VERB or tree.flags[word] & COPULAR or tree.pos[head] != VERB:
            sentence.subjects[word] = sentence.subjects[head]  # "dogs bark and bite"
            if may_be_passive:
                tree.flags[word] |= tree.flags[head] & PASSIVE
    elif (own == role.PREDICATE or own == role.COMPLEMENT) and tree.pos[head] == VERB and tree.pos[word] != VERB:
        has_object = sentence.objects[head] != NOBODY  # "painted it red", against "it turned red"
        sentence.subjects[word] = sentence.objects[head] if has_object else sentence.subjects[head]


@helper
def _add_relative_object(tree: ContentTree, sentence: _Sentence, word: int, edges: Edges, count: int) -> int:
    """In "the bone which the dog buried", the bone is the object."""
    head, own_object = tree.heads[word], sentence.objects[word]
    is_relative_clause = tree.roles[word] == role.CLAUSE and is_nominal(tree.pos[head])
    if is_relative_clause and own_object != NOBODY and tree.traits[own_object] & IS_RELATIVE:
        return _add(edges, count, word, head, OBJ, NOBODY)
    return count


@helper
def _add_edge_to_head(tree: ContentTree, sentence: _Sentence, word: int, edges: Edges, count: int) -> int:
    """Each member of a list relates to the rest of the sentence as the first does."""
    first = sentence.first_member[word]
    head = tree.heads[first]
    if head == NOBODY:
        return count
    preposition = _preposition(tree, sentence, word)
    label = _label(tree, word, tree.roles[first], head, preposition)
    if label == PREP and preposition == NOBODY and tree.roles[first] == role.NOMINAL and is_nominal(tree.pos[head]):
        label = _bare_nominal(tree.traits[word], first < head)
    return _add(edges, count, head, word, label, word if preposition == NOBODY else preposition)


@helper
def _preposition(tree: ContentTree, sentence: _Sentence, word: int) -> int:
    own = tree.prepositions[word]
    return tree.prepositions[sentence.first_member[word]] if own == NOBODY else own


@helper
def _add_subjects(tree: ContentTree, sentence: _Sentence, word: int, edges: Edges, count: int) -> int:
    """Join a verb or a predicate to each member of its subject: the last few, and always the first."""
    is_verb = tree.pos[word] == VERB
    if not is_verb and _preposition(tree, sentence, word) != NOBODY:  # "the cat is in the house"
        return count
    subject = sentence.subjects[word]
    member = sentence.last_member[subject]
    for place in range(REACH + 1):
        if place == REACH:
            member = subject
        if is_verb:
            count = _add(edges, count, word, member, OBJ if tree.flags[word] & PASSIVE else SUBJ, NOBODY)
        else:
            count = _add(edges, count, member, word, PRED, NOBODY)
        if member == subject or sentence.previous_member[member] == NOBODY:
            break
        member = sentence.previous_member[member]
    return count


@helper
def _label(tree: ContentTree, word: int, own: int, head: int, preposition: int) -> int:
    """The edge from `head` to a word that has the role `own`. Subjects get theirs elsewhere."""
    pos, has_preposition = tree.pos[word], preposition != NOBODY
    if own == role.ADJECTIVAL:
        return AMOD
    if own == role.ADVERBIAL:
        return ADVMOD
    if pos == VERB:
        return COMP if own == role.COMPLEMENT or own == role.MAIN_VERB else _NO_EDGE
    if pos == ADJ:
        return AMOD if is_nominal(tree.pos[head]) and own == role.NOMINAL and not has_preposition else _NO_EDGE
    if pos == ADV:
        return _NO_EDGE
    if own == role.OBJECT:
        return OBJ
    if own == role.AGENT or (has_preposition and tree.traits[preposition] & IS_BY and tree.flags[head] & PASSIVE):
        return SUBJ
    if own == role.SUBJECT or own == role.PASSIVE_SUBJECT or own == role.CONJUNCT or own == role.OTHER:
        return _NO_EDGE
    if has_preposition:
        return PREP
    if own == role.GENITIVE or (tree.flags[word] & POSSESSOR and is_nominal(tree.pos[head])):
        return GEN
    if own == role.INDIRECT:
        return IOBJ
    if own == role.COMPOUND:
        return COMPOUND
    if own == role.APPOSITION:
        return APPOS
    return PREP if own == role.NOMINAL or own == role.OBLIQUE else _NO_EDGE


@helper
def _bare_nominal(traits: int, precedes: bool) -> int:
    """A noun that modifies another without a preposition. After its head, it is a genitive unless it says otherwise."""
    if traits & IS_GENITIVE:
        return GEN
    if precedes:
        return COMPOUND
    return PREP if traits & HAS_CASE else GEN
