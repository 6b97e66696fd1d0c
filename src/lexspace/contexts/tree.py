"""Every scheme's tree, reduced to one whose heads are content words, as in Universal Dependencies.

Where a scheme makes a preposition, copula, auxiliary or conjunction the head, its content word takes its place.
"""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts import schemes as role
from lexspace.contexts.schemes import IS_COPULA, IS_HAVE, IS_PARTICIPLE, IS_PASSIVE_AUXILIARY, IS_POSSESSIVE
from lexspace.corpus.tags import ADJ, ADP, ADV, AUX, CCONJ, NOUN, PART, PRON, PROPN, SCONJ, VERB, is_among, pos_set

NOBODY = -1

# What a word's function words say about it.
COPULAR, PASSIVE, POSSESSOR, SUBORDINATE, _EXISTENTIAL = 1, 2, 4, 8, 16

_NOMINALS = pos_set(NOUN, PROPN, PRON)
_PREPOSITIONS = pos_set(ADP, SCONJ, VERB, PART, ADV, ADJ)  # as taggers see "including", "like" and "near"

_is_among = helper(is_among)


class ContentTree(NamedTuple):
    """One entry a token."""

    pos: Bytes
    traits: Ints
    heads: Ints  # NOBODY for a root, and for a function word that has given its place up
    roles: Bytes
    flags: Bytes
    prepositions: Ints  # the token that is its preposition, or NOBODY


def content_tree(bounds: Ints, heads: Ints, roles: Bytes, pos: Bytes, traits: Ints, owners: Ints) -> ContentTree:
    size = len(heads)
    own_heads, prepositions, successors, stand_ins = np.empty((4, size), np.int32)
    tree = ContentTree(pos, traits, own_heads, roles.copy(), np.zeros(size, np.uint8), prepositions)
    _reduce(bounds, heads, owners, tree, successors, stand_ins)
    return tree


@helper
def is_nominal(pos: int) -> bool:
    return _is_among(pos, _NOMINALS)


@kernel
def _reduce(bounds: Ints, given: Ints, owners: Ints, tree: ContentTree, successors: Ints, stand_ins: Ints) -> None:
    """A function word's successor is the dependent that it stands for. Its stand-in is the last of such a chain."""
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(first, stop):
            head = owners[given[token]] if given[token] >= 0 and owners[token] == token else NOBODY
            tree.heads[token] = NOBODY if head == token else head
            tree.prepositions[token] = NOBODY
            successors[token] = NOBODY
            stand_ins[token] = token

        for token in range(first, stop):
            if tree.heads[token] != NOBODY and tree.roles[token] != role.OTHER:
                _inform_head(tree, token, successors)

        for token in range(first, stop):
            head = tree.heads[token]
            is_mid_chain = head != NOBODY and successors[head] == token
            if successors[token] != NOBODY and not is_mid_chain:
                _promote_content_word(tree, token, successors, stand_ins)

        for token in range(first, stop):
            if tree.heads[token] != NOBODY:
                head = stand_ins[tree.heads[token]]
                tree.heads[token] = NOBODY if head == token else head
                if tree.roles[token] == role.MODIFIER:
                    tree.roles[token] = _modifier_role(tree, token, head)


@helper
def _inform_head(tree: ContentTree, token: int, successors: Ints) -> None:
    """Record what a function word says about its head, or that this token is what its head stands for."""
    head, own, pos = tree.heads[token], tree.roles[token], tree.pos[token]
    if tree.traits[token] & IS_POSSESSIVE and pos == PART:
        tree.flags[head] |= POSSESSOR
    elif own == role.CASE:
        if _is_among(pos, _PREPOSITIONS) and (token < head or tree.prepositions[head] == NOBODY):
            tree.prepositions[head] = token
    elif own == role.COPULA:
        tree.flags[head] |= COPULAR
    elif own == role.PASSIVE or own == role.PASSIVE_SUBJECT:
        tree.flags[head] |= PASSIVE
    elif own == role.MARK:
        tree.flags[head] |= SUBORDINATE
    elif own == role.EXPLETIVE:
        tree.flags[head] |= _EXISTENTIAL
    elif successors[head] == NOBODY:
        if _succeeds(tree, token, head):
            successors[head] = token
    elif own == role.PREPOSITION_OBJECT and tree.pos[head] == ADP and tree.pos[successors[head]] == ADP:
        successors[head] = token  # "because of rain"


@helper
def _succeeds(tree: ContentTree, token: int, head: int) -> bool:
    """Is this dependent the content word for which its head, a function word, stands?"""
    own, head_pos = tree.roles[token], tree.pos[head]
    if own == role.PREPOSITION_OBJECT:
        return tree.pos[token] != ADV
    if own == role.PREDICATE:
        return tree.traits[head] & IS_COPULA != 0 and not tree.flags[head] & _EXISTENTIAL
    if own == role.MAIN_VERB:
        return head_pos == AUX or tree.traits[head] & IS_HAVE != 0
    if own == role.CONJUNCT:
        return head_pos == CCONJ
    if own == role.PREPOSITION:  # "out of the house"
        return head_pos == ADP and tree.roles[head] == role.PREPOSITION
    return own == role.MODIFIER and head_pos == ADP and is_nominal(tree.pos[token])


@helper
def _promote_content_word(tree: ContentTree, top: int, successors: Ints, stand_ins: Ints) -> None:
    """Put the end of a chain such as "has been eaten" in the place of its top, with all that the chain says."""
    word, flags, preposition = top, 0, NOBODY
    while successors[word] != NOBODY:
        following = successors[word]
        flags |= tree.flags[word]
        if tree.roles[following] == role.MAIN_VERB:
            if tree.traits[word] & IS_PASSIVE_AUXILIARY and tree.traits[following] & IS_PARTICIPLE:
                flags |= PASSIVE
        elif tree.roles[following] == role.PREDICATE:
            flags |= COPULAR
        elif tree.roles[following] != role.CONJUNCT and _is_among(tree.pos[word], _PREPOSITIONS):
            preposition = word
        word = following

    tree.flags[word] |= flags
    if preposition != NOBODY:
        tree.prepositions[word] = preposition
    tree.heads[word] = tree.heads[top]
    tree.roles[word] = tree.roles[top]
    function_word = top
    while function_word != word:
        stand_ins[function_word] = word
        tree.heads[function_word] = NOBODY
        function_word = successors[function_word]


@helper
def _modifier_role(tree: ContentTree, token: int, head: int) -> int:
    """Malt and TIGER leave it to the parts of speech to say what kind of modifier this is."""
    pos, precedes = tree.pos[token], token < head
    if is_nominal(pos):
        if tree.prepositions[token] != NOBODY or not is_nominal(tree.pos[head]):
            return role.OBLIQUE
        return role.COMPOUND if precedes else role.APPOSITION
    if is_nominal(tree.pos[head]):
        return role.ADJECTIVAL if pos == ADJ or precedes else role.CLAUSE
    return role.ADVERBIAL
