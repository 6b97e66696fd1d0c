"""The one graph on which paths are written: who does what to whom, however the sentence puts it."""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts import schemes as role
from lexspace.contexts.definitions import LABELS
from lexspace.contexts.schemes import HAS_CASE, IS_BY, IS_GENITIVE, IS_GERUND, IS_PARTICIPLE, IS_RELATIVE
from lexspace.contexts.tree import COPULAR, PASSIVE, POSSESSOR, SUBORDINATE, content_tree, is_nominal
from lexspace.corpus.tags import ADJ, ADV, VERB

SUBJ, OBJ, IOBJ, AMOD, ADVMOD, GEN, COMPOUND, CONJ, APPOS, PRED, COMP, PREP, EDGE, UNUSED = range(len(LABELS) + 1)
REACH = 10
"""A member of a list is paired with this many on each side, so that a very long list cannot swamp the counts."""
_NONE = -1


class Edges(NamedTuple):
    heads: Ints
    dependents: Ints
    labels: Bytes
    markers: Ints  # for PREP, the preposition, or the dependent itself if its case does that work


def graph_edges(bounds: Ints, heads: Ints, roles: Bytes, pos: Bytes, traits: Ints, owners: Ints) -> Edges:
    tree = content_tree(bounds, heads, roles, pos, traits, owners)
    work = np.empty((5, len(heads)), np.int32)
    room = 2 * len(heads)
    while True:
        edges = Edges(
            np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.uint8), np.empty(room, np.int32)
        )
        count = _connect(bounds, *tree, pos, traits, work, edges)
        if count <= room:
            return Edges(*(column[:count] for column in edges))
        room = count


@helper
def _add(edges: Edges, count: int, head: int, dependent: int, label: int, marker: int) -> int:
    if label == _NONE or head == dependent:
        return count
    if count < len(edges.heads):
        edges.heads[count], edges.dependents[count] = head, dependent
        edges.labels[count], edges.markers[count] = label, marker
    return count + 1


@helper
def _alike(one: int, other: int) -> bool:
    return one == other or (is_nominal(one) and is_nominal(other))


@kernel
def _connect(
    bounds: Ints, heads: Ints, roles: Bytes, flags: Bytes, prepositions: Ints, pos: Bytes, traits: Ints,
    work: Ints, edges: Edges,
) -> int:  # fmt: skip
    firsts, lasts, previous, subjects, objects = work[0], work[1], work[2], work[3], work[4]
    count = 0
    for sentence in range(len(bounds) - 1):
        start, stop = bounds[sentence], bounds[sentence + 1]
        for word in range(start, stop):
            firsts[word], lasts[word], previous[word], subjects[word], objects[word] = word, word, -1, -1, -1

        # Lists, and who has a subject or an object.
        for word in range(start, stop):
            head, own = heads[word], roles[word]
            if head < 0:
                continue
            if role.SUBJECT <= own <= role.PASSIVE_SUBJECT:
                subjects[head] = word
            elif own == role.OBJECT:
                objects[head] = word
            elif own == role.CONJUNCT and _alike(pos[word], pos[head]) and not flags[word] & COPULAR:
                first = firsts[word] = firsts[head]
                member = previous[word] = lasts[first]
                lasts[first] = word
                for _ in range(REACH):
                    if member >= 0:
                        count = _add(edges, count, member, word, CONJ, -1)
                        member = previous[member]

        for word in range(start, stop):
            head, own = heads[word], roles[word]
            subject = subjects[word]
            if head >= 0 and own != role.OTHER:
                # A clause's subject may stand elsewhere: in the noun that it modifies, or with the word above it.
                if own == role.CLAUSE and is_nominal(pos[head]):
                    if subject >= 0:
                        subject = head if traits[subject] & IS_RELATIVE else subject
                    elif traits[word] & (IS_PARTICIPLE | IS_GERUND) and not flags[word] & SUBORDINATE:
                        subject = head
                        flags[word] |= PASSIVE if traits[word] & IS_PARTICIPLE and objects[word] < 0 else 0
                    if objects[word] >= 0 and traits[objects[word]] & IS_RELATIVE:
                        count = _add(edges, count, word, head, OBJ, -1)
                elif subject < 0 and own == role.CONJUNCT:
                    if pos[word] == VERB or flags[word] & COPULAR or pos[head] != VERB:
                        subject = subjects[head]
                        flags[word] |= (
                            flags[head] & PASSIVE if traits[word] & IS_PARTICIPLE and objects[word] < 0 else 0
                        )
                elif subject < 0 and role.PREDICATE <= own <= role.COMPLEMENT and pos[head] == VERB != pos[word]:
                    subject = objects[head] if objects[head] >= 0 else subjects[head]
                subjects[word] = subject

                # Each member of a list relates to the rest of the sentence as the first does.
                first = firsts[word]
                marker = prepositions[word] if prepositions[word] >= 0 else prepositions[first]
                head = heads[first]
                if head >= 0:
                    by = marker >= 0 and traits[marker] & IS_BY != 0 and flags[head] & PASSIVE != 0
                    genitive = flags[word] & POSSESSOR != 0
                    label = _label(roles[first], pos[word], pos[head], marker >= 0, by, genitive)
                    if label == PREP and marker < 0 and roles[first] == role.NOMINAL and is_nominal(pos[head]):
                        label = _bare_nominal(traits[word], first < head)
                    count = _add(edges, count, head, word, label, marker if marker >= 0 else word)

            if subject >= 0 and (pos[word] == VERB or max(prepositions[word], prepositions[firsts[word]]) < 0):
                member = lasts[subject]
                for place in range(REACH + 1):
                    member = subject if place == REACH else member
                    if pos[word] == VERB:
                        count = _add(edges, count, word, member, OBJ if flags[word] & PASSIVE else SUBJ, -1)
                    else:
                        count = _add(edges, count, member, word, PRED, -1)
                    if member == subject or previous[member] < 0:
                        break
                    member = previous[member]
    return count


@helper
def _bare_nominal(traits: int, precedes: bool) -> int:
    """A noun that modifies another without a preposition. After its head, it is a genitive unless it says otherwise."""
    if traits & IS_GENITIVE:
        return GEN
    return COMPOUND if precedes else PREP if traits & HAS_CASE else GEN


@helper
def _label(own: int, pos: int, head_pos: int, has_preposition: bool, by_agent: bool, possessor: bool) -> int:
    if own == role.ADJECTIVAL:
        return AMOD
    if own == role.ADVERBIAL:
        return ADVMOD
    if pos == VERB:
        return COMP if own == role.COMPLEMENT or own == role.MAIN_VERB else _NONE
    if pos == ADJ or pos == ADV:  # noqa: SIM109
        return AMOD if pos == ADJ and is_nominal(head_pos) and own == role.NOMINAL and not has_preposition else _NONE
    if own == role.OBJECT:
        return OBJ
    if own == role.AGENT or by_agent:
        return SUBJ
    if own == role.SUBJECT or own == role.PASSIVE_SUBJECT or own == role.CONJUNCT or own == role.OTHER:
        return _NONE
    if has_preposition:
        return PREP
    if own == role.GENITIVE or (possessor and is_nominal(head_pos)):
        return GEN
    if own == role.INDIRECT:
        return IOBJ
    if own == role.COMPOUND:
        return COMPOUND
    if own == role.APPOSITION:
        return APPOS
    return PREP if role.NOMINAL <= own <= role.OBLIQUE else _NONE
