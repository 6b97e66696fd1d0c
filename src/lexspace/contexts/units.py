"""Tokens that make one word: listed names, names of several tokens, and verbs with their particles."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints
from lexspace.compiled import helper, kernel
from lexspace.contexts.schemes import COMPOUND, IS_HYPHEN, IS_POSSESSIVE, MODIFIER, PARTICLE
from lexspace.corpus.batch import Batch
from lexspace.corpus.scanner import UNPARSED
from lexspace.corpus.tags import NOUN, PROPN, VERB
from lexspace.strings import line_starts, to_lines

_LISTED, _NAME, _PARTICLE_VERB = 1, 2, 3
_LONGEST_NAME = 12
# German and Dutch particles, which are written before the verb and joined to it.
_PREFIXES = """ab an auf aus bei dar durch ein fest fort her heraus hin hinzu los mit nach statt teil um unter vor weg
    weiter zu zurück zusammen über aan af bij mee op terug toe uit voor"""


class NameList(NamedTuple):
    """Listed names as a tree over their bytes, spaces left out, so that any tokenisation matches."""

    spellings: list[str]
    branches: Ints  # node << 8 | byte, sorted
    nodes: Ints  # where each branch leads
    names: Ints  # the name that ends at each node, or -1

    @classmethod
    def of(cls, names: Iterable[str]) -> "NameList":
        spellings = sorted({" ".join(name.replace("_", " ").split()) for name in names} - {""})
        tree: dict[int, int] = {}
        ends = {}
        for number, name in enumerate(spellings):
            cased = (name, name[0].upper() + name[1:], name.upper(), name.replace("’", "'"), name.replace("'", "’"))
            for variant in dict.fromkeys(normalize(form, text) for text in cased for form in ("NFC", "NFD")):
                node = 0
                for byte in variant.replace(" ", "").encode():
                    node = tree.setdefault(node << 8 | byte, len(tree) + 1)
                ends[node] = number
        branches = sorted(tree)
        nodes = np.array([tree[branch] for branch in branches], np.int64)
        return cls(
            spellings, np.array(branches, np.int64), nodes, np.array([ends.get(n, -1) for n in range(len(tree) + 1)])
        )


@dataclass(frozen=True)
class Units:
    """A batch's words. Each joined word is a further type, held by its head token; its other tokens are absorbed."""

    owners: Ints  # for each token, the token that holds its word
    type_ids: Ints
    pos: Bytes  # for each token
    lemmas: pl.Series  # for each type, as are the rest
    type_pos: Bytes
    forms: Ints  # the batch's type that has the token's form
    before: Ints  # how far a joined word reaches
    after: Ints


def join_units(batch: Batch, roles: Bytes, traits: Ints, listed: NameList) -> Units:
    """`roles` and `traits` are given for each token."""
    size, types = len(batch.heads), batch.types
    type_pos = types["pos"].to_numpy()
    pos, owners = type_pos[batch.type_ids], np.arange(size, dtype=np.int32)
    kinds, names = np.zeros(size, np.uint8), np.zeros(size, np.int32)
    if listed.spellings:
        forms = to_lines(types["form"])
        tree = listed.branches, listed.nodes, listed.names
        _join_listed(batch.bounds, batch.type_ids, batch.heads, forms, line_starts(forms), *tree, owners, kinds, names)
    _join_parsed(batch.bounds, batch.heads, pos, roles, traits, batch.spaces, owners, kinds, np.empty(size, np.int32))

    members = np.flatnonzero(kinds)
    members = members[np.argsort(owners[members], kind="stable")]
    starts = np.flatnonzero(np.diff(owners[members], prepend=-1))
    first, last = members[starts], members[np.append(starts, len(members))[1:] - 1]
    heads = owners[first]
    lemmas = _joined_names(batch, members, last)
    verbs = np.flatnonzero(kinds[heads] == _PARTICLE_VERB)
    particles = first[verbs] + last[verbs] - heads[verbs]
    lemmas.scatter(verbs, _particle_verbs(types[batch.type_ids[heads[verbs]]], types[batch.type_ids[particles]]))
    if len(chosen := np.flatnonzero(kinds[heads] == _LISTED)):
        lemmas.scatter(chosen, pl.Series(listed.spellings).gather(names[heads[chosen]]))
        pos[heads[chosen]] = np.where(lemmas[chosen].str.contains(r"\p{Lu}"), PROPN, NOUN)

    type_ids = batch.type_ids.copy()
    type_ids[heads] = types.height + np.arange(len(heads))
    plain = np.zeros(types.height, np.int64)
    return Units(
        owners,
        type_ids,
        pos,
        lemmas=pl.concat([types["lemma"], lemmas]),
        type_pos=np.concatenate([type_pos, pos[heads]]),
        forms=np.concatenate([np.arange(types.height), batch.type_ids[heads]]),
        before=np.concatenate([plain, heads - first]),
        after=np.concatenate([plain, last - heads]),
    )


def _joined_names(batch: Batch, members: Ints, last: Ints) -> pl.Series:
    # A plural inside a name belongs to it: the United States are not a "United State".
    plural = pl.col("tag").is_in(["NNPS", "NPS"])
    parts = batch.types.select(pl.when(plural).then("form").otherwise("lemma")).to_series()[batch.type_ids[members]]
    gaps = batch.spaces.copy()
    gaps[last] = 2
    text = (parts + pl.Series(["", " ", "\n"])[gaps[members]]).str.join("")
    return text.str.split("\n")[0][:-1]


def _particle_verbs(verbs: pl.DataFrame, particles: pl.DataFrame) -> pl.Series:
    verb, particle = pl.lit(verbs["lemma"]), pl.col("lemma").str.to_lowercase()
    prefixed = (pl.col("tag") == "PTKVZ") | (particle.is_in(_PREFIXES.split()) & verb.str.ends_with("n"))
    joined = (
        pl.when(verb.str.starts_with(particle + "_"))  # Dutch treebanks have joined them already
        .then(verb.str.replace("_", "", literal=True))
        .when(prefixed)
        .then(particle + verb.str.to_lowercase())
        .otherwise(verb + " " + particle)
    )
    return particles.select(joined).to_series()


@kernel
def _join_listed(
    bounds: Ints, type_ids: Ints, heads: Ints, forms: Bytes, form_starts: Ints,
    branches: Ints, nodes: Ints, name_at: Ints, owners: Ints, kinds: Bytes, names: Ints,
) -> None:  # fmt: skip
    """Join the longest listed name that starts at each token."""
    for sentence in range(len(bounds) - 1):
        for start in range(bounds[sentence], bounds[sentence + 1]):
            node, token, last, name = 0, start, start, -1
            while node >= 0 and token < bounds[sentence + 1] and not kinds[start]:
                for at in range(form_starts[type_ids[token]], form_starts[type_ids[token] + 1] - 1):
                    if node >= 0 and forms[at] != 32:
                        node = _follow(branches, nodes, node << 8 | forms[at])
                if node >= 0 and name_at[node] >= 0:
                    last, name = token, name_at[node]
                token += 1
            if last == start:
                continue
            head = last
            for token in range(last, start - 1, -1):
                if heads[token] != UNPARSED and not start <= heads[token] <= last and start <= heads[head] <= last:
                    head = token
            for token in range(start, last + 1):
                owners[token], kinds[token], names[token] = head, _LISTED, name


@helper
def _follow(branches: Ints, nodes: Ints, branch: int) -> int:
    low, high = 0, len(branches)
    while low < high:
        middle = (low + high) >> 1
        if branches[middle] < branch:
            low = middle + 1
        else:
            high = middle
    return nodes[low] if low < len(branches) and branches[low] == branch else -1


@kernel
def _join_parsed(
    bounds: Ints, heads: Ints, pos: Bytes, roles: Bytes, traits: Ints, spaces: Bytes,
    owners: Ints, kinds: Bytes, tops: Ints,
) -> None:  # fmt: skip
    for sentence in range(len(bounds) - 1):
        first, stop = bounds[sentence], bounds[sentence + 1]
        for token in range(first, stop):
            tops[token] = -1
            if pos[token] == PROPN and not kinds[token]:
                tops[token] = _top_of_name(token, stop, heads, pos, roles, traits, kinds)
            elif roles[token] == PARTICLE:
                verb = heads[token]
                if verb >= 0 and pos[verb] == VERB and roles[verb] != PARTICLE and not (kinds[verb] or kinds[token]):
                    owners[token], kinds[token], kinds[verb] = verb, _PARTICLE_VERB, _PARTICLE_VERB

        end = first
        for start in range(first, stop):
            if start < end or tops[start] < 0:
                continue
            end = start + 1
            while end < stop:
                hyphen = (
                    traits[end] & IS_HYPHEN and not (spaces[end - 1] or spaces[end] or kinds[end]) and end + 1 < stop
                )
                following = end + 1 if hyphen else end
                if tops[following] != tops[start]:
                    break
                end = following + 1
            head, outward = start, 0
            for token in range(start, end):
                if tops[token] >= 0 and not start <= heads[token] < end:
                    head, outward = token, outward + 1
            if outward == 1 and 1 < end - start <= _LONGEST_NAME:
                for token in range(start, end):
                    owners[token], kinds[token] = head, _NAME


@helper
def _top_of_name(token: int, stop: int, heads: Ints, pos: Bytes, roles: Bytes, traits: Ints, kinds: Bytes) -> int:
    """Climb from a proper name for as long as it is part of another."""
    for _ in range(_LONGEST_NAME):
        head = heads[token]
        if head < 0 or pos[head] != PROPN or kinds[head]:
            break
        possessor = token + 1 < stop and traits[token + 1] & IS_POSSESSIVE
        if not (roles[token] == COMPOUND or (roles[token] == MODIFIER and token < head and not possessor)):
            break
        token = head
    return token
