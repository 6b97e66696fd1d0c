"""Every scheme's tree, reduced to one whose heads are content words, as in Universal Dependencies.

Where a scheme makes a preposition, copula, auxiliary or conjunction the head, its content word takes its place.
"""

from typing import NamedTuple

import numpy as np

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts import schemes as role
from lexspace.contexts import traits as trait
from lexspace.corpus.tags import (
    ADJ,
    ADP,
    ADV,
    AUX,
    CCONJ,
    DET,
    NOUN,
    NUM,
    PART,
    PRON,
    PROPN,
    PUNCT,
    SCONJ,
    SYM,
    VERB,
    X,
    is_among,
    pos_set,
)

NOBODY = -1
MOST_PARTS = 6
"""Of a preposition, such as "in the case of"."""

# What a word's function words say about it.
(
    COPULAR, PASSIVE, POSSESSOR, NEGATED, HAS_NO, TO_INFINITIVE, GERUND, HAS_AUXILIARY, QUESTION, RELATIVE,
    _EXISTENTIAL,
) = (1 << bit for bit in range(11))  # fmt: skip

_NOMINALS = pos_set(NOUN, PROPN, PRON)
_PREPOSITIONS = pos_set(ADP, SCONJ, VERB, PART, ADV, ADJ)  # as taggers see "including", "like" and "near"
_NO_WORDS = pos_set(PUNCT, SYM, NUM, X)

_is_among = helper(is_among)


class ContentTree(NamedTuple):
    """One entry a token."""

    pos: Bytes
    traits: Ints
    heads: Ints  # NOBODY for a root, and for a function word that has given its place up
    roles: Bytes
    flags: Ints
    prepositions: Ints  # the first token of its preposition, or NOBODY
    marks: Ints  # likewise, of the conjunction that opens its clause
    next_parts: Ints  # for a token of a preposition or conjunction, the next, or NOBODY


def content_tree(bounds: Ints, heads: Ints, roles: Bytes, pos: Bytes, traits: Ints, owners: Ints) -> ContentTree:
    size = len(heads)
    own_heads, prepositions, marks, next_parts = np.empty((4, size), np.int32)
    tree = ContentTree(pos, traits, own_heads, roles.copy(), np.zeros(size, np.uint16), prepositions, marks, next_parts)
    _reduce(bounds, heads, owners, tree, *np.empty((2, size), np.int32))
    return tree


@helper
def is_nominal(pos: int) -> bool:
    return _is_among(pos, _NOMINALS)


@kernel
def _reduce(bounds: Ints, given: Ints, owners: Ints, tree: ContentTree, successors: Ints, stand_ins: Ints) -> None:
    """A function word's successor is the dependent that it stands for. Its stand-in is the word that took its place."""
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(first, stop):
            head = owners[given[token]] if given[token] >= 0 and owners[token] == token else NOBODY
            tree.heads[token] = NOBODY if head == token else head
            tree.prepositions[token] = tree.marks[token] = tree.next_parts[token] = NOBODY
            successors[token] = NOBODY
            stand_ins[token] = token

        for token in range(first, stop):
            if tree.heads[token] != NOBODY:
                _inform_head(tree, token, successors)

        for token in range(first, stop):
            head = tree.heads[token]
            is_mid_chain = stand_ins[token] != token or (head != NOBODY and successors[head] == token)
            if successors[token] != NOBODY and not is_mid_chain:
                _promote_content_word(tree, token, successors, stand_ins)

        for token in range(first, stop):
            preposition = tree.prepositions[token]
            if preposition > first and tree.traits[preposition - 1] & trait.OPENS_PREPOSITION:
                if owners[preposition - 1] == preposition - 1:
                    _take_in_opener(tree, token, preposition - 1, stand_ins)
            elif tree.roles[token] == role.LIGHT_VERB and tree.heads[token] != NOBODY:
                _put_light_verb_on_top(tree, token, stand_ins)

        for token in range(first, stop):
            if tree.heads[token] != NOBODY:
                _settle(tree, token, stand_ins)


@helper
def _inform_head(tree: ContentTree, token: int, successors: Ints) -> None:
    """Record what a function word says about its head, or that this token is what its head stands for."""
    head, own, traits = tree.heads[token], tree.roles[token], tree.traits[token]
    if (own == role.NEGATION or traits & trait.IS_NEGATOR) and not traits & trait.IS_AFFIRMING:
        _negate(tree, token, head)
    if traits & trait.IS_QUESTION and token < head:
        tree.flags[head] |= QUESTION

    if own == role.OTHER:
        return
    if own == role.RELATIVE_CLAUSE:
        tree.roles[token] = role.CLAUSE
        tree.flags[token] |= RELATIVE
        return
    if traits & trait.IS_POSSESSIVE and tree.pos[token] == PART:
        tree.flags[head] |= POSSESSOR
    elif own == role.CASE:
        is_aside = traits & trait.IS_FOCUS and tree.prepositions[head] != NOBODY  # Japanese "には" is still "に"
        if not _is_among(tree.pos[token], _NO_WORDS) and not is_aside:
            tree.prepositions[head] = _with_part(tree, tree.prepositions[head], token)
    elif own == role.FIXED:
        _with_part(tree, head, token)
    elif own == role.MARK or own == role.AUXILIARY or own == role.COPULA or own == role.PASSIVE:
        _inform_verb(tree, token, head)
    elif own == role.PASSIVE_SUBJECT:
        tree.flags[head] |= PASSIVE
    elif own == role.EXPLETIVE:
        tree.flags[head] |= _EXISTENTIAL
    elif successors[head] == NOBODY:
        if _succeeds(tree, token, head):
            successors[head] = token
    elif own == role.PREPOSITION_OBJECT and successors[head] == head + 1 and tree.pos[head + 1] == ADP:
        _with_part(tree, head, head + 1)  # "because of rain", with "of" and "rain" both under "because"
        successors[head] = token


@helper
def _negate(tree: ContentTree, token: int, head: int) -> None:
    tree.flags[head] |= NEGATED | HAS_NO if tree.pos[token] == DET else NEGATED
    if tree.traits[head] & trait.PASSES_NEGATION_ON and tree.pos[head] == ADV and tree.heads[head] != NOBODY:
        tree.flags[tree.heads[head]] |= NEGATED  # "no longer"


@helper
def _inform_verb(tree: ContentTree, token: int, head: int) -> None:
    own, traits = tree.roles[token], tree.traits[token]
    if own == role.COPULA:
        tree.flags[head] |= COPULAR
    elif own == role.PASSIVE:
        tree.flags[head] |= PASSIVE

    if traits & trait.MARKS_INFINITIVE and tree.pos[token] != SCONJ and not tree.traits[head] & trait.IS_GERUND:
        tree.flags[head] |= TO_INFINITIVE
    elif own == role.MARK:
        tree.marks[head] = _with_part(tree, tree.marks[head], token)
    elif traits & trait.MARKS_INFINITIVE:  # "to be reading"
        tree.flags[head] |= TO_INFINITIVE
    elif not tree.flags[head] & (HAS_AUXILIARY | TO_INFINITIVE):  # the first auxiliary gives the clause its form
        tree.flags[head] |= HAS_AUXILIARY | GERUND if traits & trait.IS_GERUND else HAS_AUXILIARY


@helper
def _with_part(tree: ContentTree, first: int, token: int) -> int:
    """Put a token at the end of a preposition that may have none yet. Returns its first token."""
    if first == NOBODY:
        return token
    last = first
    for _ in range(MOST_PARTS):
        if last == token:
            break
        if tree.next_parts[last] == NOBODY:
            tree.next_parts[last] = token
        last = tree.next_parts[last]
    return first


@helper
def _succeeds(tree: ContentTree, token: int, head: int) -> bool:
    """Is this dependent the content word for which its head, a function word, stands?"""
    own, head_pos = tree.roles[token], tree.pos[head]
    if own == role.PREPOSITION_OBJECT:
        return tree.pos[token] != ADV
    if own == role.PREDICATE:
        return tree.traits[head] & trait.IS_COPULA != 0 and not tree.flags[head] & _EXISTENTIAL
    if own == role.MAIN_VERB:
        return head_pos == AUX or tree.traits[head] & trait.IS_HAVE != 0
    if own == role.CONJUNCT:
        return head_pos == CCONJ
    if own == role.PREPOSITION:  # "out of the house", "based on a book"
        return tree.roles[head] == role.PREPOSITION and (head_pos == ADP or token == head + 1)
    return own == role.MODIFIER and head_pos == ADP and is_nominal(tree.pos[token])


@helper
def _promote_content_word(tree: ContentTree, top: int, successors: Ints, stand_ins: Ints) -> None:
    """Put the end of a chain such as "has been eaten" in the place of its top, with all that the chain says."""
    word, flags, mark = top, 0, NOBODY
    preposition = last_part = NOBODY
    while successors[word] != NOBODY:
        following = successors[word]
        flags |= tree.flags[word]
        mark = tree.marks[word] if mark == NOBODY else mark
        if tree.roles[following] == role.MAIN_VERB or tree.roles[following] == role.PREDICATE:
            flags |= _flags_of_auxiliary(tree, word, following, flags)
        elif tree.roles[following] != role.CONJUNCT and _is_among(tree.pos[word], _PREPOSITIONS):
            preposition = _with_part(tree, preposition if word == last_part + 1 else NOBODY, word)
            last_part = word
        word = following

    _take_place(tree, word, top, flags)
    if mark != NOBODY:
        tree.marks[word] = mark
    if preposition != NOBODY:
        tree.prepositions[word] = preposition
        if tree.roles[word] == role.OTHER and not tree.flags[word] & COPULAR:  # "instead of" is labelled a conjunction
            tree.roles[word] = role.PREPOSITION
    function_word = top
    while function_word != word:
        stand_ins[function_word] = word
        tree.heads[function_word] = NOBODY
        function_word = successors[function_word]


@helper
def _flags_of_auxiliary(tree: ContentTree, auxiliary: int, word: int, flags: int) -> int:
    """What an auxiliary or a copula at the head of `word` says about it."""
    traits, is_participle = tree.traits[auxiliary], tree.traits[word] & trait.IS_PARTICIPLE and tree.pos[word] == VERB
    said = 0
    if tree.roles[word] == role.PREDICATE:
        said = PASSIVE if is_participle else COPULAR  # "die Tür ist geschlossen"
    elif traits & trait.IS_PASSIVE_AUXILIARY and is_participle:
        said = PASSIVE
    if flags & (HAS_AUXILIARY | TO_INFINITIVE):
        return said
    return said | HAS_AUXILIARY | (GERUND if traits & trait.IS_GERUND else 0)


@helper
def _take_place(tree: ContentTree, word: int, other: int, flags: int) -> None:
    tree.flags[word] |= flags
    tree.heads[word] = tree.heads[other]
    tree.roles[word] = tree.roles[other]


@helper
def _stand_in(stand_ins: Ints, token: int) -> int:
    while stand_ins[token] != token:
        token = stand_ins[token]
    return token


@helper
def _take_in_opener(tree: ContentTree, word: int, opener: int, stand_ins: Ints) -> None:
    """Make "prior" a part of the preposition in "prior to the war", wherever the parser has hung it."""
    if stand_ins[opener] != opener or opener == word or tree.heads[word] == NOBODY:
        return
    own = tree.roles[opener]
    is_modifier = own == role.ADVERBIAL or own == role.ADJECTIVAL or own == role.MODIFIER or own == role.PREPOSITION
    if _stand_in(stand_ins, tree.heads[word]) == opener:
        _take_place(tree, word, opener, tree.flags[opener])
        if (is_modifier or own == role.OTHER) and not tree.flags[word] & COPULAR:
            tree.roles[word] = role.PREPOSITION
    elif not is_modifier:
        return
    tree.next_parts[opener] = tree.prepositions[word]
    tree.prepositions[word] = opener
    tree.heads[opener] = NOBODY
    stand_ins[opener] = word


@helper
def _put_light_verb_on_top(tree: ContentTree, token: int, stand_ins: Ints) -> None:
    """Some treebanks hang the light verb on its noun, and others the noun on the verb."""
    noun = _stand_in(stand_ins, tree.heads[token])
    if tree.pos[token] != VERB or tree.pos[noun] == VERB or noun == token:
        return
    _take_place(tree, token, noun, tree.flags[noun])
    tree.heads[noun], tree.roles[noun] = token, role.LIGHT_VERB
    stand_ins[noun] = token


@helper
def _settle(tree: ContentTree, token: int, stand_ins: Ints) -> None:
    """Hang a word on what has taken its head's place, and give it the role that only that can tell."""
    given = tree.heads[token]
    head = _stand_in(stand_ins, given)
    if (
        tree.pos[given] == ADP
        and head != given
        and tree.roles[token] == role.PREPOSITION
        and tree.heads[head] != NOBODY
    ):
        head = _stand_in(stand_ins, tree.heads[head])  # "from Rome to Paris", with "to" under "from"
    if head == token:
        tree.heads[token] = NOBODY
        return
    tree.heads[token] = head
    if tree.roles[token] == role.MODIFIER:
        tree.roles[token] = _modifier_role(tree, token, head)
    elif (
        tree.roles[token] == role.PREDICATE and tree.flags[head] & _EXISTENTIAL and tree.traits[head] & trait.IS_COPULA
    ):
        tree.roles[token] = role.SUBJECT if is_nominal(tree.pos[token]) else role.PREDICATE  # "there is a problem"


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
    is_clause = pos == VERB or tree.flags[token] & COPULAR
    return role.ADVERBIAL_CLAUSE if is_clause else role.ADVERBIAL
