"""Refusals of a corpus that would make a nearly empty space."""

from collections.abc import Sequence

import numpy as np

from lexspace.arrays import Bools, Ints
from lexspace.contexts.definitions import Definition
from lexspace.contexts.schemes import UNKNOWN, roles
from lexspace.corpus.batch import Batch
from lexspace.corpus.pieces import Piece
from lexspace.corpus.scanner import UNPARSED
from lexspace.errors import LexspaceError, examples

_MOST_FAULTY = 0.4  # of a file's tokens
_NAMED = 8


def check_annotation(batch: Batch, pieces: Sequence[Piece], definitions: Sequence[Definition]) -> None:
    """Each file must have the heads, labels and tags that the contexts rest on."""
    labels = [{step.label for step in definition.steps} for definition in definitions]
    if any(labels):
        _check_heads(batch, pieces)
    if any(own - {"edge"} for own in labels):
        _check_labels(batch, pieces)
    if any(own != {"edge"} for own in labels):
        _check_tags(batch, pieces)


def _check_heads(batch: Batch, pieces: Sequence[Piece]) -> None:
    if worst := _worst_piece(batch, batch.heads == UNPARSED):
        path = pieces[worst[0]].path
        raise LexspaceError(f"{path} is not parsed: its words have no heads. --contexts window still works.")


def _check_labels(batch: Batch, pieces: Sequence[Piece]) -> None:
    is_unknown = roles(batch.labels) == UNKNOWN
    if is_unknown.any() and (worst := _worst_piece(batch, is_unknown[batch.label_ids])):
        piece, tokens = worst
        names = examples((batch.labels[at] for at in _commonest(batch.label_ids[tokens], is_unknown)), _NAMED)
        raise LexspaceError(
            f"{pieces[piece].path} has labels of no known scheme: {names}. "
            "Pass --contexts edges to take them as they are."
        )


def _check_tags(batch: Batch, pieces: Sequence[Piece]) -> None:
    is_unknown = ~batch.types["has_pos"].to_numpy()
    if is_unknown.any() and (worst := _worst_piece(batch, is_unknown[batch.type_ids])):
        piece, tokens = worst
        tags = batch.types["tag"][_commonest(batch.type_ids[tokens], is_unknown)].unique(maintain_order=True)
        raise LexspaceError(
            f"{pieces[piece].path} has parts of speech of no known tag set: {examples(tags, _NAMED)}. If these are not "
            "its tags, name its columns with --columns. For a parsed corpus, --contexts edges needs no tags."
        )


def _worst_piece(batch: Batch, is_faulty: Bools) -> tuple[int, slice] | None:
    """The piece with the largest share of faulty tokens, and its tokens, if that share is too large."""
    if not is_faulty.any():
        return None
    bounds = batch.bounds[batch.piece_bounds]
    filled = np.flatnonzero(np.diff(bounds))
    shares = np.add.reduceat(is_faulty, bounds[filled], dtype=np.int64) / np.diff(bounds)[filled]
    if shares.max() <= _MOST_FAULTY:
        return None
    piece = int(filled[shares.argmax()])
    return piece, slice(bounds[piece], bounds[piece + 1])


def _commonest(ids: Ints, is_unknown: Bools) -> list[int]:
    counts = np.bincount(ids[is_unknown[ids]])
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
