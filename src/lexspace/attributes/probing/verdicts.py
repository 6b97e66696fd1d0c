"""Which attributes `probe` calls supported."""

from dataclasses import replace

import numpy as np

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.models.default import DefaultModel, FirstStage
from lexspace.attributes.models.ranks import NormalScores
from lexspace.attributes.probing.splits import Split, deal
from lexspace.attributes.support import FALSE_DISCOVERY_RATE, LEAST_GAIN, Support, judge

_GROUP_FOLDS = 5


def judge_given_split(model: DefaultModel, vectors: Floats, values: Floats, split: Split, unit: Ints) -> Support:
    """The user's test rows may differ from the rest on purpose. They must confirm what the other rows suggest."""
    targets, attributes = model.scale.apply(values), slice(values.shape[1])
    suggested = judge(targets[split.seen], model.first.held_out[:, attributes])
    predicted = model.first.predict(vectors[split.test])[:, attributes]
    tested = judge(targets[split.test], predicted, np.unique(unit[split.test], return_inverse=True)[1])
    is_confirmed = (tested.p_values <= FALSE_DISCOVERY_RATE) & (tested.gains >= LEAST_GAIN)
    return replace(tested, supported=tested.supported | (suggested.supported & is_confirmed))


def judge_all_rows(vectors: Floats, values: Floats, binary: Bools, unit: Ints, grouped: bool, seed: int) -> Support:
    """Leave out one vector at a time or, where entities come in groups, a fifth of the groups."""
    if not grouped:
        distinct = np.unique(unit, return_index=True)[1]
        if len(distinct) < len(unit):
            vectors, values = vectors[distinct], values[distinct]
        targets = NormalScores(values, binary).apply(values)
        return judge(targets, FirstStage(vectors, targets, seed).held_out)

    targets = NormalScores(values, binary).apply(values)
    count = min(_GROUP_FOLDS, unit.max() + 1)
    folds = deal(unit, [1 / count] * count, seed)
    predicted = np.zeros(targets.shape)
    for fold in range(count):
        out = folds == fold
        predicted[out] = FirstStage(vectors[~out], targets[~out], seed).predict(vectors[out])
    return judge(targets, predicted, unit)
