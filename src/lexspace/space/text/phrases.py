"""Plain words and phrases, found in a stored corpus however it is tokenised, and any number of them in one pass.

The phrases make a trie. A state is what has been read of some phrase, and an edge is a token that spells its next
piece. So "X-ray" is found as one token and as three, and "don't" as "do" and "n't".
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Ints, ranges
from lexspace.errors import LexspaceError
from lexspace.space.text.selection import Selection
from lexspace.space.text.stored import Segment, StoredText
from lexspace.space.text.types import TypeTable
from lexspace.strings import composed

LONGEST_PHRASE = 1000  # characters
_LONGEST_SPLIT = 60  # characters of a word that may be several tokens
_MOST_IN_A_TOKEN = 4  # words; some treebanks have tokens such as "10 000"
_ROOT = 0
_WILDCARD = re.compile(r"(?<!\\)[*?]")
_PIECE_SCHEMA = {"source": pl.Int64, "target": pl.Int64, "piece": pl.String, "joins": pl.Boolean, "ends": pl.Boolean}


class _PhraseTrie(NamedTuple):
    keys: Ints  # for each edge, sorted: its source times the number of types, plus its token's type
    targets: Ints
    widths: Ints  # in tokens
    joins: Bools  # whether its token must follow the last without a space
    is_final: Bools  # for each state
    opens: Bools  # for each type: whether an edge from the root has it
    continues: Bools  # likewise, for any other edge


def has_wildcards(phrase: str) -> bool:
    return _WILDCARD.search(phrase) is not None


def find_phrases(text: StoredText, phrases: Sequence[str], *, wildcards: bool = False) -> list[Selection]:
    """Where each phrase occurs. A word matches a token that has it as its form or its lemma, in any case."""
    for phrase in phrases:
        if len(phrase) > LONGEST_PHRASE:
            raise LexspaceError(f"a phrase may have {LONGEST_PHRASE:,} characters at most, not {len(phrase):,}.")
    split = [composed(phrase).lower().split() for phrase in phrases]
    trie, finals = _trie(text.types, split, wildcards)
    states = []

    def pieces() -> Iterator[tuple[Ints, Ints]]:
        for own_states, starts, lengths in text.scan(partial(_walk, trie)):
            states.append(own_states)
            yield starts, lengths

    found = Selection.joined(pieces())
    if len(phrases) == 1:
        return [found]
    reached = np.concatenate(states)
    order = np.argsort(reached, kind="stable")
    firsts, stops = (np.searchsorted(reached, finals, side, sorter=order) for side in ("left", "right"))
    return [found[order[first:stop]] for first, stop in zip(firsts, stops, strict=True)]


def _trie(types: TypeTable, phrases: list[list[str]], wildcards: bool) -> tuple[_PhraseTrie, list[int]]:
    """Also returns the state in which each phrase ends."""
    plain = _unescaped if wildcards else str
    words = {plain(word) for phrase in phrases for word in phrase if not (wildcards and has_wildcards(word))}
    whole = _types_of(types, pl.DataFrame({"piece": list(words), "ends": True}, {"piece": pl.String, "ends": bool}))
    tokens = set(whole["piece"])

    states = {"": _ROOT}

    def state(read: str) -> int:
        return states.setdefault(read, len(states))

    pieces, patterns, finals = set(), set(), []
    for phrase in phrases:
        read = ""
        for at, word in enumerate(phrase):
            if wildcards and has_wildcards(word):
                patterns.add((state(read), state(f"{read}{word} "), word))
            else:
                for before, after, piece, joins in _pieces(phrase[at:], plain(word), plain(word) in tokens):
                    pieces.add((state(read + before), state(read + after), piece, joins, after.endswith(" ")))
            read += f"{word} "
        finals.append(state(read))

    table = pl.DataFrame(list(pieces), _PIECE_SCHEMA, orient="row")
    further = table.select("piece", "ends").unique().filter(~(pl.col("ends") & pl.col("piece").is_in(list(words))))
    spelt = pl.concat([whole, _types_of(types, further)]) if further.height else whole
    tables = [table.join(spelt, on=["piece", "ends"]).select("source", "target", "joins", "type", "width")]
    tables += [_wildcard_edges(types, *pattern) for pattern in patterns]
    return _as_arrays(pl.concat(tables), len(types), np.isin(np.arange(len(states)), finals)), finals


def _pieces(words: list[str], word: str, is_token: bool) -> Iterator[tuple[str, str, str, bool]]:
    """The tokens that could spell a part of the first of these words, which is `word` without its escapes.

    Each comes with what is read before it and after it, and with whether it must be joined to the last.
    """
    typed = words[0]
    yield "", f"{typed} ", word, False
    for count in range(2, min(len(words), _MOST_IN_A_TOKEN) + 1):
        token = " ".join(words[:count])
        yield "", f"{token} ", token, False
    if len(word) > _LONGEST_SPLIT or (is_token and word.isalnum()):
        return
    for start, stop in combinations(range(len(word) + 1), 2):
        # A corpus may not record its spaces. Still, "therapist" is not "the rapist".
        joins = start > 0 and _are_cased(word[start - 1 : start + 1])
        yield word[:start], word[:stop] if stop < len(word) else f"{typed} ", word[start:stop], joins


def _are_cased(letters: str) -> bool:
    return all(letter.isdigit() or letter.islower() for letter in letters)


def _unescaped(word: str) -> str:
    return re.sub(r'\\([*?\["])', r"\1", word)


def _types_of(types: TypeTable, pieces: pl.DataFrame) -> pl.DataFrame:
    """piece, ends, type and width: the types that spell each piece. A lemma counts only where it `ends` a word."""
    piece = pl.col("piece")
    spellings = pl.concat(
        pieces.with_columns(spelling=spelling)
        for spelling in (piece, piece.str.replace_all("’", "'"), piece.str.replace_all("'", "’"))
    )
    wanted = spellings["spelling"].unique().implode()
    hits = types.lower_case.with_row_index("type").filter(pl.col("word").is_in(wanted) | pl.col("lemma").is_in(wanted))
    hits = hits.with_columns(width=pl.lit(1, pl.Int16))
    found = [
        spellings.join(hits, left_on="spelling", right_on="word"),
        spellings.filter("ends").join(hits, left_on="spelling", right_on="lemma"),
        spellings.join(types.contractions, left_on="spelling", right_on="written"),
    ]
    table = pl.concat(own.select("piece", "ends", "type", "width") for own in found)
    return table.group_by("piece", "ends", "type").max()


def _wildcard_edges(types: TypeTable, source: int, target: int, word: str) -> pl.DataFrame:
    """`*` stands for any number of characters of one token, and `?` for one."""
    parts = re.split(r"((?<!\\)[*?])", word)
    pattern = "".join({"*": ".*", "?": "."}.get(part) or _literal(_unescaped(part)) for part in parts)
    fits = types.lower_case.select(pl.any_horizontal(pl.all().str.contains(f"^{pattern}$"))).to_series()
    table = fits.arg_true().to_frame("type")
    numbers = {"source": pl.lit(source, pl.Int64), "target": pl.lit(target, pl.Int64)}
    return table.select(**numbers, joins=False, type="type", width=pl.lit(1, pl.Int16))


def _literal(text: str) -> str:
    return re.sub("['’]", "['’]", pl.escape_regex(text))


def _as_arrays(edges: pl.DataFrame, type_count: int, is_final: Bools) -> _PhraseTrie:
    edges = edges.with_columns(key=pl.col("source") * type_count + pl.col("type")).unique().sort("key")
    from_root, types = (edges["source"] == _ROOT).to_numpy(), edges["type"].to_numpy()
    opens, continues = np.zeros((2, type_count), bool)
    opens[types[from_root]] = True
    continues[types[~from_root]] = True
    keys, targets, widths, joins = (edges[name].to_numpy() for name in ("key", "target", "width", "joins"))
    return _PhraseTrie(keys, targets, widths, joins, is_final, opens, continues)


def _walk(trie: _PhraseTrie, segment: Segment) -> tuple[Ints, Ints, Ints]:
    """The final state, the start and the length of each occurrence in a segment, in the order of their starts."""
    part = segment.part
    starts = reached = segment.tokens(part.has_type(trie.opens))
    states = np.full(len(starts), _ROOT)
    found = [np.zeros((3, 0), np.int64)]
    sentence_opens = part.sentence_openings() if len(starts) else None
    while sentence_opens is not None and len(starts):
        keys = states * len(trie.opens) + part.types_at(reached)
        firsts, stops = np.searchsorted(trie.keys, keys), np.searchsorted(trie.keys, keys, "right")
        edges, walkers = ranges(firsts, stops), np.repeat(np.arange(len(keys)), stops - firsts)
        may_pass = ~(trie.joins[edges] & part.space_follows(reached[walkers] - 1))
        edges, walkers = edges[may_pass], walkers[may_pass]
        starts, states, reached = starts[walkers], trie.targets[edges], reached[walkers] + trie.widths[edges]

        done = trie.is_final[states]
        found.append(np.stack([states[done], starts[done], (reached - starts)[done]]))
        goes_on = np.flatnonzero(~sentence_opens[reached])
        goes_on = goes_on[trie.continues[part.types_at(reached[goes_on])]]
        starts, states, reached = starts[goes_on], states[goes_on], reached[goes_on]

    states, starts, lengths = np.concatenate(found, axis=1)
    # One phrase may be spelt in two ways from one start, by a token's form and by its lemma.
    _, firsts = np.unique(starts * len(trie.is_final) + states, return_index=True)
    return states[firsts], starts[firsts] + segment.shift, lengths[firsts]
