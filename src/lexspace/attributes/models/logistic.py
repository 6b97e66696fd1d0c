"""Logistic regression of many attributes at once, by gradient descent that stops on each one's validation loss."""

import numpy as np

from lexspace.arrays import Floats, Ints, unit_rows
from lexspace.attributes.models.gaps import known_mean

_BATCH = 1024
_MOMENTUM = 0.9
_RATE = 2
_MOST_STEPS = 500
_CHECK_EVERY = 2
_PATIENCE = 16
_TOLERANCE = 2e-4
_POWER_STEPS = 30


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def fit_logistic(inputs: Floats, targets: Floats, train: Ints, validation: Ints, seed: int) -> tuple[Floats, Floats]:
    """Weights and biases that minimise the cross-entropy with targets in [0, 1]. A NaN target adds no loss."""
    random = np.random.default_rng(seed)

    def draw(rows: Ints, size: int = _BATCH) -> Ints:
        return rows if len(rows) <= size else random.choice(rows, size, replace=False)

    centre = inputs[train].mean(axis=0)
    sample = inputs[draw(train)] - centre
    # The cross-entropy's curvature is at most a quarter of the inputs' largest variance, which is scaled to 1.
    spread = _largest_deviation(sample) or 1.0
    # The weights never leave the span of the training rows: where that is smaller, work in it.
    span = np.linalg.qr(sample.T)[0] if len(train) <= min(_BATCH, inputs.shape[1]) else None

    def batch(rows: Ints) -> tuple[Floats, ...]:
        centred = inputs[rows]
        centred -= centre
        seen = np.ones((len(rows), (len(centre) if span is None else span.shape[1]) + 1), np.float32)
        np.divide(centred if span is None else centred @ span, spread, out=seen[:, :-1])
        return seen, np.nan_to_num(targets[rows]).astype(np.float32), ~np.isnan(targets[rows])

    seen, goals, known = batch(draw(train))
    check, check_goals, check_known = batch(draw(validation, 2 * _BATCH))
    weights = np.zeros((seen.shape[1], targets.shape[1]), np.float32)
    rate = np.clip(known_mean(targets[train]), 1e-3, 1 - 1e-3)
    weights[-1] = np.log(rate / (1 - rate))
    velocity = np.zeros_like(weights)
    best, best_losses, best_step = weights.copy(), np.full(targets.shape[1], np.inf), 0
    for step in range(_MOST_STEPS):
        if step % _CHECK_EVERY == 0:
            logits = np.clip(check @ weights, -30, 30)
            losses = ((np.log1p(np.exp(logits)) - check_goals * logits) * check_known).sum(axis=0)
            before, better = best_losses.sum(), losses < best_losses
            best[:, better], best_losses[better] = weights[:, better], losses[better]
            if best_losses.sum() < (1 - _TOLERANCE) * before:
                best_step = step
            elif step - best_step >= _PATIENCE:
                break
        if len(train) > _BATCH:
            seen, goals, known = batch(draw(train))
        velocity *= _MOMENTUM
        velocity -= seen.T @ ((sigmoid(seen @ weights) - goals) * known * (_RATE / len(seen)))
        weights = weights + velocity
    slopes = (best[:-1] if span is None else span @ best[:-1]) / spread
    return slopes, best[-1] - centre @ slopes


def _largest_deviation(centred: Floats) -> float:
    """The standard deviation along the first principal direction, by power iteration."""
    direction = np.random.default_rng(0).standard_normal(centred.shape[1:], np.float32)
    for _ in range(_POWER_STEPS):
        direction = centred.T @ (centred @ unit_rows(direction[None])[0])
    return float(np.sqrt(np.linalg.norm(direction) / len(centred)))
