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

_MOST_UNKNOWN = 0.4


def check_annotation(batch: Batch, pieces: Sequence[Piece], definitions: Sequence[Definition]) -> None:
    """Each file must have the heads, labels and tags that the contexts rest on."""
    bounds = batch.bounds[batch.piece_bounds]
    filled = np.flatnonzero(np.diff(bounds))

    def offender(faulty: Bools) -> tuple[Piece, slice] | None:
        if not faulty.any():
            return None
        shares = np.add.reduceat(faulty, bounds[filled], dtype=np.int64) / np.diff(bounds)[filled]
        at = filled[shares.argmax()]
        return (pieces[at], slice(bounds[at], bounds[at + 1])) if shares.max() > _MOST_UNKNOWN else None

    def commonest(ids: Ints, unknown: Bools) -> list[int]:
        counts = np.bincount(ids, minlength=len(unknown)) * unknown
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()

    labels = {step.label for definition in definitions for step in definition.steps}
    if labels and (found := offender(batch.heads == UNPARSED)):
        raise LexspaceError(f"{found[0].path} is not parsed: its words have no heads. --contexts window still works.")
    unknown = roles(batch.labels) == UNKNOWN
    if labels - {"edge"} and unknown.any() and (found := offender(unknown[batch.label_ids])):
        names = examples((batch.labels[at] for at in commonest(batch.label_ids[found[1]], unknown)), 8)
        raise LexspaceError(
            f"{found[0].path} has labels of no known scheme: {names}. Pass --contexts edges to take them as they are."
        )
    unknown = ~batch.types["has_pos"].to_numpy()
    only_edges = all({step.label for step in definition.steps} == {"edge"} for definition in definitions)
    if not only_edges and unknown.any() and (found := offender(unknown[batch.type_ids])):
        tags = batch.types["tag"][commonest(batch.type_ids[found[1]], unknown)].unique(maintain_order=True)
        raise LexspaceError(
            f"{found[0].path} has parts of speech of no known tag set: {examples(tags, 8)}. If these are not its "
            "tags, name its columns with --columns. For a parsed corpus, --contexts edges needs no tags."
        )
