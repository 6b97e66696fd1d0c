"""Every scheme's tree, reduced to one whose heads are content words, as in Universal Dependencies.

Where a scheme makes a preposition, copula, auxiliary or conjunction the head, its content word takes its place.
"""

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts import schemes as role
from lexspace.contexts.schemes import IS_COPULA, IS_HAVE, IS_PARTICIPLE, IS_PASSIVE_AUXILIARY, IS_POSSESSIVE
from lexspace.corpus.tags import ADJ, ADP, ADV, AUX, CCONJ, NOUN, PART, PRON, PROPN, SCONJ, VERB

# What a word's function words say about it.
COPULAR, PASSIVE, POSSESSOR, SUBORDINATE, _EXISTENTIAL = 1, 2, 4, 8, 16
_PREPOSITIONS = 1 << ADP | 1 << SCONJ | 1 << VERB | 1 << PART | 1 << ADV | 1 << ADJ


def content_tree(
    bounds: Ints, heads: Ints, roles: Bytes, pos: Bytes, traits: Ints, owners: Ints
) -> tuple[Ints, Bytes, Bytes, Ints]:
    """For each token: its head (or -1), its role, its flags, and its preposition (a token, or -1)."""
    size = len(heads)
    tree = np.empty(size, np.int32), roles.copy(), np.zeros(size, np.uint8), np.empty(size, np.int32)
    _reduce(bounds, heads, pos, traits, owners, *tree, np.empty(size, np.int32), np.empty(size, np.int32))
    return tree


@helper
def is_nominal(pos: int) -> bool:
    return (pos == NOUN) | (pos == PROPN) | (pos == PRON)


@kernel
def _reduce(
    bounds: Ints, given: Ints, pos: Bytes, traits: Ints, owners: Ints,
    heads: Ints, roles: Bytes, flags: Bytes, prepositions: Ints, successors: Ints, contents: Ints,
) -> None:  # fmt: skip
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(first, stop):
            head = owners[given[token]] if given[token] >= 0 and owners[token] == token else -1
            heads[token] = head if head != token else -1
            prepositions[token], successors[token], contents[token] = -1, -1, token

        for token in range(first, stop):
            head, own = heads[token], roles[token]
            if head < 0 or own == role.OTHER:
                continue
            if traits[token] & IS_POSSESSIVE and pos[token] == PART:
                flags[head] |= POSSESSOR
            elif own == role.CASE:
                if _PREPOSITIONS >> pos[token] & 1 and (token < head or prepositions[head] < 0):
                    prepositions[head] = token
            elif own == role.COPULA:
                flags[head] |= COPULAR
            elif own == role.PASSIVE or own == role.PASSIVE_SUBJECT:
                flags[head] |= PASSIVE
            elif own == role.MARK:
                flags[head] |= SUBORDINATE
            elif own == role.EXPLETIVE:
                flags[head] |= _EXISTENTIAL
            elif successors[head] < 0 and _succeeds(own, pos[token], pos[head], roles[head], traits[head], flags[head]):
                successors[head] = token
            elif own == role.PREPOSITION_OBJECT and pos[head] == ADP and pos[successors[head]] == ADP:
                successors[head] = token  # "because of rain"

        for top in range(first, stop):
            if successors[top] < 0 or (heads[top] >= 0 and successors[heads[top]] == top):
                continue
            word, gathered, preposition = top, 0, -1
            while successors[word] >= 0:
                following = successors[word]
                gathered |= flags[word]
                if roles[following] == role.MAIN_VERB:
                    if traits[word] & IS_PASSIVE_AUXILIARY and traits[following] & IS_PARTICIPLE:
                        gathered |= PASSIVE
                elif roles[following] == role.PREDICATE:
                    gathered |= COPULAR
                elif roles[following] != role.CONJUNCT and _PREPOSITIONS >> pos[word] & 1:
                    preposition = word
                word = following
            flags[word] |= gathered
            if preposition >= 0:
                prepositions[word] = preposition
            heads[word], roles[word] = heads[top], roles[top]
            at = top
            while at != word:
                contents[at], heads[at] = word, -1
                at = successors[at]

        for token in range(first, stop):
            if heads[token] >= 0:
                head = contents[heads[token]]
                heads[token] = head if head != token else -1
                if roles[token] == role.MODIFIER:
                    roles[token] = _modifier_role(pos[token], pos[head], token < head, prepositions[token] >= 0)


@helper
def _succeeds(own: int, pos: int, head_pos: int, head_role: int, head_traits: int, head_flags: int) -> bool:
    """Is this dependent the content word for which its head, a function word, stands?"""
    if own == role.PREPOSITION_OBJECT:
        return pos != ADV
    if own == role.PREDICATE:
        return head_traits & IS_COPULA != 0 and not head_flags & _EXISTENTIAL
    if own == role.MAIN_VERB:
        return head_pos == AUX or head_traits & IS_HAVE != 0
    if own == role.CONJUNCT:
        return head_pos == CCONJ
    if own == role.PREPOSITION:  # "out of the house"
        return head_pos == ADP and head_role == role.PREPOSITION
    return own == role.MODIFIER and head_pos == ADP and is_nominal(pos)


@helper
def _modifier_role(pos: int, head_pos: int, precedes: bool, has_preposition: bool) -> int:
    """Malt and TIGER leave it to the parts of speech to say what kind of modifier this is."""
    if is_nominal(pos):
        if has_preposition or not is_nominal(head_pos):
            return role.OBLIQUE
        return role.COMPOUND if precedes else role.APPOSITION
    if is_nominal(head_pos):
        return role.ADJECTIVAL if pos == ADJ or precedes else role.CLAUSE
    return role.ADVERBIAL
