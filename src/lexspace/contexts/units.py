"""Tokens that make one word: listed names, names of several tokens, and verbs with their particles."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts.headwords import particle_verbs, plain_headwords, reflexive_only, reflexive_verbs
from lexspace.contexts.names import NO_NAME, NameList
from lexspace.contexts.schemes import COMPOUND, EXPLETIVE, INDIRECT, MODIFIER, OBJECT, PARTICLE, REFLEXIVE
from lexspace.contexts.traits import IS_HYPHEN, IS_POSSESSIVE, IS_REFLEXIVE
from lexspace.corpus.batch import Batch
from lexspace.corpus.tags import NOUN, PRON, PROPN, VERB

_SINGLE, _LISTED, _NAME, _PARTICLE_VERB = range(4)  # what kind of word a token is part of
_LONGEST_NAME = 12  # tokens
_NOT_A_NAME = -1


@dataclass(frozen=True)
class Units:
    """A batch's words. Each joined word is a further type, held by its head token; its other tokens are absorbed."""

    plain_types: pl.DataFrame  # the batch's, and one more for each use of a verb as a reflexive one; with `headword`
    owners: Ints  # for each token, the token that holds its word
    type_ids: Ints
    pos: Bytes  # for each token
    lemmas: pl.Series  # for each type, as are the rest
    type_pos: Bytes
    forms: Ints  # the plain type that has the token's form
    before: Ints  # how far a joined word reaches
    after: Ints

    @cached_property
    def holds_word(self) -> Bools:
        """Which tokens are not absorbed."""
        return self.owners == np.arange(len(self.owners), dtype=np.int32)


class _Tokens(NamedTuple):
    heads: Ints
    pos: Bytes
    roles: Bytes
    traits: Ints
    spaces: Bytes
    owners: Ints
    kinds: Bytes


def join_units(batch: Batch, roles: Bytes, traits: Ints, listed: NameList) -> Units:
    """`roles` and `traits` are given for each token."""
    size = len(batch.heads)
    types = batch.types.with_columns(headword=plain_headwords(batch.types, pl.col("pos") == VERB))
    type_pos = types["pos"].to_numpy()
    pos, owners = type_pos[batch.type_ids], np.arange(size, dtype=np.int32)
    names = listed.join(batch, owners)
    kinds = np.zeros(size, np.uint8)
    kinds[names != NO_NAME] = _LISTED
    tokens = _Tokens(batch.heads, pos, roles, traits, batch.spaces, owners, kinds)
    _join_parsed(batch.bounds, tokens, np.empty(size, np.int32))

    members, first, last = _joined_words(owners, kinds)
    heads = owners[first]
    lemmas = _joined_names(batch, members, last)
    verbs = np.flatnonzero(kinds[heads] == _PARTICLE_VERB)
    particles = np.where(first[verbs] == heads[verbs], last[verbs], first[verbs])
    lemmas.scatter(verbs, particle_verbs(types[batch.type_ids[heads[verbs]]], types[batch.type_ids[particles]]))
    from_list = np.flatnonzero(kinds[heads] == _LISTED)
    if len(from_list):
        lemmas.scatter(from_list, pl.Series(listed.spellings).gather(names[heads[from_list]]))
        pos[heads[from_list]] = np.where(lemmas[from_list].str.contains(r"\p{Lu}"), PROPN, NOUN)

    plain_ids = batch.type_ids.copy()
    reflexives, pronouns = _verbs_with_reflexives(batch, tokens)
    if len(reflexives):
        types, lemmas = _with_reflexive_verbs(types, plain_ids, heads, lemmas, reflexives, pronouns, roles)

    forms = np.concatenate([np.arange(types.height), plain_ids[heads]])
    plain_ids[heads] = types.height + np.arange(len(heads))
    no_reach = np.zeros(types.height, np.int64)
    return Units(
        types,
        owners,
        plain_ids,
        pos,
        lemmas=pl.concat([types["headword"], lemmas]),
        type_pos=np.concatenate([types["pos"].to_numpy(), pos[heads]]),
        forms=forms,
        before=np.concatenate([no_reach, heads - first]),
        after=np.concatenate([no_reach, last - heads]),
    )


def _verbs_with_reflexives(batch: Batch, tokens: _Tokens) -> tuple[Ints, Ints]:
    """Each verb that has a reflexive pronoun as an object or as a part of itself, and that pronoun."""
    pronouns = np.flatnonzero((tokens.roles == REFLEXIVE) | (tokens.traits & IS_REFLEXIVE != 0))
    pronouns = pronouns[np.isin(tokens.roles[pronouns], [REFLEXIVE, OBJECT, INDIRECT, EXPLETIVE])]
    verbs = batch.heads[pronouns]
    is_free = (verbs >= 0) & (tokens.pos[verbs] == VERB) & (tokens.owners[verbs] == verbs)
    verbs, firsts = np.unique(verbs[is_free], return_index=True)
    return verbs, pronouns[is_free][firsts]


def _with_reflexive_verbs(
    types: pl.DataFrame, type_ids: Ints, heads: Ints, lemmas: pl.Series, verbs: Ints, pronouns: Ints, roles: Bytes
) -> tuple[pl.DataFrame, pl.Series]:
    """Rename those verbs that are inherently reflexive: among the joined words' `lemmas`, or as further types."""
    joined = pl.DataFrame({"token": heads, "headword": lemmas}).with_row_index("joined")
    table = pl.DataFrame({"token": verbs, "type": type_ids[verbs]}).join(joined, "token", "left", maintain_order="left")
    plain = table["headword"].fill_null(types["headword"][table["type"]])
    table = table.with_columns(headword=reflexive_verbs(plain, types[type_ids[pronouns]]))
    table = table.filter(pl.Series(roles[pronouns] == REFLEXIVE) | plain.is_in(reflexive_only()))

    of_joined, alone = table.drop_nulls("joined"), table.filter(pl.col("joined").is_null())
    kinds = alone.select("type", "headword").unique(maintain_order=True).with_row_index("number", types.height)
    alone = alone.join(kinds, on=["type", "headword"])
    type_ids[alone["token"].to_numpy()] = alone["number"].to_numpy()
    further = types[kinds["type"]].with_columns(kinds["headword"])
    return pl.concat([types, further]), lemmas.clone().scatter(of_joined["joined"], of_joined["headword"])


def _joined_words(owners: Ints, kinds: Bytes) -> tuple[Ints, Ints, Ints]:
    """All their tokens, word by word, and each word's first and last."""
    members = np.flatnonzero(kinds)
    members = members[np.argsort(owners[members], kind="stable")]
    opens = np.diff(owners[members], prepend=-1) != 0
    closes = np.diff(owners[members], append=-1) != 0
    return members, members[opens], members[closes]


def _joined_names(batch: Batch, members: Ints, last: Ints) -> pl.Series:
    # A plural inside a name belongs to it: the United States are not a "United State".
    is_plural = pl.col("tag").is_in(["NNPS", "NPS"])
    spellings = batch.types.select(pl.when(is_plural).then("form").otherwise("lemma")).to_series()
    endings = ["", " ", "\n"]
    ending_of = batch.spaces.copy()
    ending_of[last] = endings.index("\n")
    parts = spellings[batch.type_ids[members]] + pl.Series(endings)[ending_of[members]]
    return parts.str.join("").str.split("\n")[0][:-1]


@kernel
def _join_parsed(bounds: Ints, tokens: _Tokens, tops: Ints) -> None:
    """`tops` receives, for each proper name, the one that it is finally part of."""
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(first, stop):
            tops[token] = _NOT_A_NAME
            if tokens.pos[token] == PROPN and tokens.kinds[token] == _SINGLE:
                tops[token] = _top_of_name(tokens, token, stop)
            elif tokens.roles[token] == PARTICLE:
                _join_particle(tokens, token)

        end = first
        for start in range(first, stop):
            if start >= end and tops[start] != _NOT_A_NAME:
                end = _end_of_name(tokens, tops, start, stop)
                _join_name(tokens, tops, start, end)


@helper
def _join_particle(tokens: _Tokens, particle: int) -> None:
    verb = tokens.heads[particle]
    if verb < 0 or tokens.pos[verb] != VERB or tokens.roles[verb] == PARTICLE or tokens.pos[particle] == PRON:
        return
    if tokens.kinds[verb] == _SINGLE and tokens.kinds[particle] == _SINGLE:
        tokens.owners[particle] = verb
        tokens.kinds[particle] = tokens.kinds[verb] = _PARTICLE_VERB


@helper
def _top_of_name(tokens: _Tokens, token: int, stop: int) -> int:
    """Climb from a proper name for as long as it is part of another."""
    for _ in range(_LONGEST_NAME):
        head = tokens.heads[token]
        if head < 0 or tokens.pos[head] != PROPN or tokens.kinds[head] != _SINGLE:
            break
        is_possessor = token + 1 < stop and tokens.traits[token + 1] & IS_POSSESSIVE
        is_premodifier = tokens.roles[token] == MODIFIER and token < head and not is_possessor
        if tokens.roles[token] != COMPOUND and not is_premodifier:
            break
        token = head
    return token


@helper
def _end_of_name(tokens: _Tokens, tops: Ints, start: int, stop: int) -> int:
    """Where the run of tokens ends that share the top of `start`. It passes over a hyphen between them."""
    end = start + 1
    while end < stop:
        is_tight = not tokens.spaces[end - 1] and not tokens.spaces[end]
        is_hyphen = tokens.traits[end] & IS_HYPHEN and is_tight and tokens.kinds[end] == _SINGLE and end + 1 < stop
        following = end + 1 if is_hyphen else end
        if tops[following] != tops[start]:
            break
        end = following + 1
    return end


@helper
def _join_name(tokens: _Tokens, tops: Ints, start: int, end: int) -> None:
    """Join a run of tokens, if just one of them ties it to the rest of the sentence."""
    head, ties = start, 0
    for token in range(start, end):
        if tops[token] != _NOT_A_NAME and (tokens.heads[token] < start or tokens.heads[token] >= end):
            head = token
            ties += 1
    length = end - start
    if ties == 1 and length > 1 and length <= _LONGEST_NAME:
        for token in range(start, end):
            tokens.owners[token], tokens.kinds[token] = head, _NAME
