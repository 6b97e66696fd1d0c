"""How a sentence is written, where its tokens do not say: "du" for "de le", and the spaces of its `# text` line."""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexspace.arrays import Bytes, Ints, ranges
from lexspace.compiled import helper, kernel
from lexspace.corpus.layout import LONGEST_SENTENCE
from lexspace.strings import NEWLINE, from_lines, line_starts, to_lines

_SPACE = ord(" ")
_WIDEST_GAP = 12  # bytes between two tokens. With more, the line is some other text
_NOT_FOUND = -1
_PLAIN = {"width": pl.lit(1, pl.Int64), "written": pl.lit(""), "gap": pl.lit("")}
_SCHEMA = {"token": pl.Int64, "width": pl.Int64, "written": pl.String}


class Wording(NamedTuple):
    """What the scanner saw beside the tokens."""

    data: Bytes
    ranges: Ints  # each multiword token: its first and last token, and where its form starts and stops in `data`
    texts: Ints  # for each sentence, where its text starts and stops in `data`; both 0 if it has none


def with_wording(types: pl.DataFrame, type_ids: Ints, spaces: Bytes, bounds: Ints, wording: Wording) -> pl.DataFrame:
    """The types, with a further one for each way in which a token is written unlike its form.

    `width` is how many tokens are written at this one: 2 at "de" and 0 at "le". `written` is what stands there, if not
    the form. `gap` is what follows, if that is neither a space nor nothing. `type_ids` and `spaces` are set to match.
    """
    contracted = _contracted_tokens(types["form"], type_ids, wording)
    gaps = _follow_texts(types["form"], contracted, type_ids, spaces, bounds, wording)
    types = types.with_columns(**_PLAIN)
    if contracted.is_empty() and gaps.is_empty():
        return types

    tokens = contracted.join(gaps, on="token", how="full", coalesce=True).sort("token")
    tokens = tokens.with_columns(pl.col(name).fill_null(plain) for name, plain in _PLAIN.items())
    tokens = tokens.with_columns(type=type_ids[tokens["token"].to_numpy()])
    kinds = tokens.drop("token").unique(maintain_order=True).with_row_index("number", types.height)
    tokens = tokens.join(kinds, on=["type", *_PLAIN])
    type_ids[tokens["token"].to_numpy()] = tokens["number"].to_numpy()
    return pl.concat([types, types[kinds["type"]].with_columns(kinds.select(*_PLAIN))])


def _contracted_tokens(forms: pl.Series, type_ids: Ints, wording: Wording) -> pl.DataFrame:
    """The tokens of those ranges that their words do not spell out, as "do" and "n't" spell "don't"."""
    if not len(wording.ranges):
        return pl.DataFrame(schema=_SCHEMA)
    firsts, lasts, starts, stops = wording.ranges.T
    widths, tokens = lasts + 1 - firsts, ranges(firsts, lasts + 1)
    owners = np.repeat(np.arange(len(firsts)), widths)
    table = pl.DataFrame(
        {
            "token": tokens,
            "first": firsts[owners],
            "width": widths[owners],
            "form": forms[type_ids[tokens]],
            "written": _cut_out(wording.data, starts, stops)[owners],
        }
    )
    table = table.filter(pl.col("form").str.join("").over("first") != pl.col("written"))
    is_first = pl.col("token") == pl.col("first")
    return table.select(
        "token", pl.when(is_first).then("width").otherwise(0), pl.when(is_first).then("written").otherwise(pl.lit(""))
    )


def _follow_texts(
    forms: pl.Series, contracted: pl.DataFrame, type_ids: Ints, spaces: Bytes, bounds: Ints, wording: Wording
) -> pl.DataFrame:
    """Set `spaces` as the sentences' texts have them. Returns each token after which something else stands."""
    strings = to_lines(pl.concat([forms, contracted["written"]]))
    string_ids = type_ids
    if contracted.height:
        string_ids = type_ids.copy()
        string_ids[contracted["token"].to_numpy()] = len(forms) + np.arange(contracted.height)
    tokens = _Written(strings, line_starts(strings), string_ids, spaces)
    gaps, places = np.empty((len(type_ids), 3), np.int64), np.empty(LONGEST_SENTENCE + 1, np.int64)
    count = _follow(wording.data, wording.texts, bounds, tokens, places, gaps)
    after, starts, stops = gaps[:count].T
    return pl.DataFrame({"token": after, "gap": _cut_out(wording.data, starts, stops)})


def _cut_out(data: Bytes, starts: Ints, stops: Ints) -> pl.Series:
    lines = data[ranges(starts, stops + 1)]
    lines[np.cumsum(stops + 1 - starts) - 1] = NEWLINE
    return from_lines(lines)


class _Written(NamedTuple):
    strings: Bytes
    string_starts: Ints
    string_ids: Ints  # what is written at each token
    spaces: Bytes


@kernel
def _follow(data: Bytes, texts: Ints, bounds: Ints, tokens: _Written, places: Ints, gaps: Ints) -> int:
    """`gaps` receives each token that an odd gap follows, and that gap's bytes. Returns how many there are."""
    count = 0
    for sentence in range(len(texts)):
        first, stop = bounds[sentence], bounds[sentence + 1]
        start, end = texts[sentence, 0], texts[sentence, 1]
        if start == end or first == stop or _written_size(tokens, first, stop) == end - start:
            continue
        if not _find_tokens(data, start, end, tokens, first, stop, places):
            continue
        for token in range(first, stop):
            gap_start = places[token - first] + _size(tokens, token)
            gap_stop = places[token - first + 1]
            tokens.spaces[token] = gap_stop == gap_start + 1 and data[gap_start] == _SPACE
            if gap_stop > gap_start and not tokens.spaces[token]:
                gaps[count, 0], gaps[count, 1], gaps[count, 2] = token, gap_start, gap_stop
                count += 1
    return count


@helper
def _size(tokens: _Written, token: int) -> int:
    string = tokens.string_ids[token]
    return tokens.string_starts[string + 1] - tokens.string_starts[string] - 1


@helper
def _written_size(tokens: _Written, first: int, stop: int) -> int:
    size = 0
    for token in range(first, stop):
        size += _size(tokens, token) + tokens.spaces[token]
    return size - tokens.spaces[stop - 1]


@helper
def _find_tokens(data: Bytes, start: int, end: int, tokens: _Written, first: int, stop: int, places: Ints) -> bool:
    """Whether a text holds a sentence's tokens, and little else. `places` receives where each starts, and `end`."""
    at = start
    for token in range(first, stop):
        at = _next_place(data, at, end, tokens, token)
        if at == _NOT_FOUND:
            return False
        places[token - first] = at
        at += _size(tokens, token)
    places[stop - first] = end
    return places[0] == start and at == end


@helper
def _next_place(data: Bytes, start: int, end: int, tokens: _Written, token: int) -> int:
    size, home = _size(tokens, token), tokens.string_starts[tokens.string_ids[token]]
    for place in range(start, min(start + _WIDEST_GAP, end - size) + 1):
        same = 0
        while same < size and data[place + same] == tokens.strings[home + same]:
            same += 1
        if same == size:
            return place
    return _NOT_FOUND
