"""Ridge regression of many attributes at once, each with its own unknown cells and its own penalty."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.linalg import eigh

from lexspace.arrays import Bools, Floats, Ints
from lexspace.attributes.models.gaps import alike_columns, known_mean
from lexspace.blas import in_parallel, product, row_products

EXACT_ROWS = 1200
"""Up to this many rows, leave-one-out is exact. Past it, the cost is linear in the rows."""

# Penalties are in units of a centred row's mean squared length.
_FEW_PENALTIES = np.array([1e-4, 3e-3, 0.03, 0.12, 0.35, 1.0, 3.0, 12.0, 300.0])
_MANY_PENALTIES = np.logspace(-4, 6, 41)
_RAW_PENALTIES = np.logspace(-4, 4, 17)
_BLOCK = 4096
_WELL_KNOWN_SHARE = 0.6  # an attribute that fewer rows know is solved on those rows alone
_LEAST_KNOWN = 3
_TEMPERATURE = 3  # of the penalties' likelihood
_TRIAL_STEPS, _MOST_STEPS = 3, 25  # of conjugate gradients: before the penalty is chosen again, and after
_TOLERANCE = 1e-4
_MOST_LEVERAGE = 0.95
_LEAST_SPARE_SHARE = 0.2  # of the rows' degrees of freedom, for generalised cross-validation to be believed
_Solution: TypeAlias = tuple[Floats, Floats, Floats]
"""Weights, leave-one-out errors, and penalties."""


@dataclass(frozen=True, eq=False)
class Ridge:
    centre: Floats
    weights: Floats
    sizes: Floats
    means: Floats
    penalties: Floats
    held_out: Floats
    """For each training row, what the other rows predict. Empty unless asked for."""

    def predict(self, features: Floats) -> Floats:
        return (features - self.centre) @ self.weights * self.sizes + self.means


def fit_ridge(
    features: Floats, targets: Floats, *, penalties: Floats | None = None, held_out: bool = False, raw: bool = False
) -> Ridge:
    """Fit each column of `targets` on the rows where it is not NaN. Penalties not given are cross-validated.

    `raw` targets may have outliers, which mislead the quick generalised cross-validation of a large table.
    """
    known = ~np.isnan(targets)
    counts = known.sum(axis=0)
    means = known_mean(targets)
    targets = np.where(known, targets - means, 0)
    sizes = np.maximum(np.abs(targets).max(axis=0), 1e-300)  # so that squares fit in single precision
    targets /= sizes
    centre = features.mean(axis=0, dtype=float).astype(features.dtype)
    features, unit = _centred(features, centre)

    weights = np.zeros((features.shape[1], targets.shape[1]), features.dtype)
    errors = np.zeros(targets.shape, np.float32)
    chosen = np.full(len(means), np.nan) if penalties is None else penalties.copy()
    small = len(features) <= EXACT_ROWS
    fitted = counts >= _LEAST_KNOWN
    common = fitted & (counts > (_WELL_KNOWN_SHARE * len(features) if small else EXACT_ROWS // 2))
    if common.any():
        problem = features, targets[:, common].astype(features.dtype), known[:, common], chosen[common], unit
        solution = _by_kernel(*problem) if small else _by_covariance(*problem, held_out, raw)
        weights[:, common], errors[:, common], chosen[common] = solution
    rare = np.flatnonzero(fitted & ~common)
    for alike in alike_columns(known[:, rare]):
        columns = rare[alike]
        rows = np.flatnonzero(known[:, columns[0]])
        cells = np.ix_(rows, columns)
        solution = _by_kernel(features[rows], targets[cells], known[cells], chosen[columns], unit)
        weights[:, columns], errors[cells], chosen[columns] = solution

    others = np.empty(0)
    if held_out:
        others = np.where(known & fitted, targets - errors, product(features, weights)) * sizes + means
    return Ridge(centre, weights[:-1], sizes, means + weights[-1] * unit**0.5 * sizes, chosen, others)


def _centred(features: Floats, centre: Floats) -> tuple[Floats, float]:
    """Centred features with a constant one, and their mean squared length.

    Without the constant, a row left out would be minus the sum of the others, and leave-one-out could not miss it.
    """
    centred = np.zeros((len(features), len(centre) + 1), features.dtype)
    np.subtract(features, centre, out=centred[:, :-1])
    unit = float(np.einsum("ij,ij->i", centred, centred).mean()) or 1.0
    centred[:, -1] = unit**0.5
    return centred, unit


def _by_kernel(features: Floats, targets: Floats, known: Bools, penalties: Floats, unit: float) -> _Solution:
    """Exact leave-one-out, from one decomposition for all attributes and penalties."""
    features = features.astype(float)
    spectrum, basis = np.linalg.eigh(row_products(features) / unit)
    inverses = np.stack([row_products(basis / np.sqrt(spectrum + penalty)) for penalty in _FEW_PENALTIES])
    diagonals = np.einsum("pii->pi", inverses)
    all_duals = np.stack([product(inverse, targets) for inverse in inverses])
    steps = np.log(_FEW_PENALTIES)
    duals, errors = np.zeros(targets.shape), np.zeros(targets.shape)

    def solve(columns: Ints) -> None:
        # Taking rows out of a kernel changes its inverse by a Schur complement.
        gaps = np.flatnonzero(~known[:, columns[0]])
        across = inverses[:, gaps]
        change = np.linalg.inv(across[:, :, gaps]) @ across
        dual = all_duals[:, :, columns]
        dual -= change.transpose(0, 2, 1) @ dual[:, gaps]
        diagonal = diagonals - np.einsum("pgi,pgi->pi", change, across)
        diagonal[:, gaps] = np.inf
        error = dual / diagonal[:, :, None]
        if np.isnan(penalties[columns]).any():
            blend = _blend((error**2).sum(axis=1), len(features) - len(gaps))
            penalties[columns] = np.exp(steps @ blend)
        else:
            place = np.interp(np.log(penalties[columns]), steps, np.arange(len(steps)))
            blend = np.maximum(1 - np.abs(np.arange(len(steps))[:, None] - place), 0)
        duals[:, columns] = np.einsum("pic,pc->ic", dual, blend)
        errors[:, columns] = np.einsum("pic,pc->ic", error, blend)

    in_parallel(solve, alike_columns(known))
    return product(features.T, duals) / unit, errors, penalties


def _blend(losses: Floats, rows: int) -> Floats:
    """Weigh the penalties by their tempered likelihood, which is steadier than taking the best."""
    likelihood = -rows / (2 * _TEMPERATURE) * np.log(losses + 1e-300)
    odds = np.exp(likelihood - likelihood.max(axis=0))
    return odds / odds.sum(axis=0)


def _by_covariance(
    features: Floats, targets: Floats, known: Bools, given: Floats, unit: float, held_out: bool, raw: bool
) -> _Solution:
    """Weights for many rows, by conjugate gradients, with penalties by generalised cross-validation.

    An attribute known in a share f of the rows has about f times the covariance of all rows, so one decomposition
    both preconditions every attribute and prices every penalty. With no gaps, the first step is exact.
    """
    spectrum, basis = eigh(row_products(features.T), driver="evd", overwrite_a=True, check_finite=False)
    counts = known.sum(axis=0)
    spectra = np.maximum(spectrum, 0)[:, None] * (counts / len(features)).astype(features.dtype)
    weights = np.zeros_like(spectra)
    errors = targets.copy()
    rotated = product(features, basis) if held_out or raw else np.empty(0)
    for steps in [1] if known.all() else [_TRIAL_STEPS, _MOST_STEPS]:
        gradient = basis.T @ product(features.T, errors)
        loss = np.einsum("ij,ij->j", errors, errors, dtype=float)
        if not np.isnan(given).any():
            penalty = given * unit
        elif raw:
            moves = [(gradient - each * weights) / (spectra + each) for each in (_RAW_PENALTIES * unit).tolist()]
            losses = _left_out_losses(rotated, errors, known, moves, spectra, _RAW_PENALTIES * unit)
            penalty = _lowest_between(_RAW_PENALTIES, losses) * unit
        else:
            penalty = _choose_penalty(spectra, weights, gradient, loss, counts, unit)
        penalty = penalty.astype(features.dtype)
        gradient -= penalty * weights
        direction, last = np.zeros_like(weights), np.ones_like(penalty)
        for step in range(steps):
            scaled = gradient / (spectra + penalty)
            decrement = (gradient * scaled).sum(axis=0) + 1e-30
            if (decrement <= _TOLERANCE * loss).all() and step:
                break
            direction, last = scaled + decrement / last * direction, decrement
            moved = product(features, basis @ direction)
            moved *= known
            size = decrement / (np.einsum("ij,ij->j", moved, moved) + penalty * (direction**2).sum(axis=0) + 1e-30)
            weights += size * direction
            errors -= size * moved
            if step + 1 < steps:
                gradient = basis.T @ product(features.T, errors) - penalty * weights
    if held_out:
        for start in range(0, len(features), _BLOCK):
            block = slice(start, start + _BLOCK)
            leverage = product(rotated[block] ** 2, 1 / (spectra + penalty))
            errors[block] /= 1 - np.minimum(leverage, _MOST_LEVERAGE)
    return basis @ weights, errors, penalty / unit


def _left_out_losses(
    rotated: Floats, errors: Floats, known: Bools, moves: list[Floats], spectra: Floats, penalties: Floats
) -> Floats:
    """Penalties × attributes: the squared leave-one-out error, once the weights have made each penalty's move."""
    losses = np.zeros((len(penalties), errors.shape[1]))
    # Attributes that equally many rows know have the same leverages.
    _, first, alike = np.unique(spectra[-1], return_index=True, return_inverse=True)
    for start in range(0, len(rotated), _BLOCK):
        block = slice(start, start + _BLOCK)
        squares = rotated[block] ** 2
        for loss, move, penalty in zip(losses, moves, penalties.tolist(), strict=True):
            left = (errors[block] - product(rotated[block], move)) * known[block]
            left /= np.maximum(1 - squares @ (1 / (spectra[:, first] + penalty)), 1e-7)[:, alike]
            loss += np.einsum("ij,ij->j", left, left)
    return losses


def _lowest_between(penalties: Floats, losses: Floats) -> Floats:
    """For each attribute, the bottom of a parabola through its least loss and the two beside it.

    >>> _lowest_between(np.array([1.0, 4.0, 16.0]), np.array([[9, 1], [1, 2], [1, 3]])).round(3)
    array([8., 1.])
    """
    best, attributes = losses.argmin(axis=0), np.arange(losses.shape[1])
    middle = best.clip(1, len(penalties) - 2)
    before, least, after = (losses[middle + side, attributes] for side in (-1, 0, 1))
    bend = before - 2 * least + after
    shift = np.divide(before - after, 2 * bend, out=np.zeros(len(best)), where=(best == middle) & (bend > 0))
    return np.exp(np.interp(best + shift, np.arange(len(penalties)), np.log(penalties)))


def _choose_penalty(
    spectra: Floats, weights: Floats, gradient: Floats, loss: Floats, counts: Ints, unit: float
) -> Floats:
    """Extrapolate the loss from the present weights to those of each penalty."""
    scores = []
    spectra = spectra.astype(float)
    for penalty in _MANY_PENALTIES * unit:
        step = (gradient - penalty * weights) / (spectra + penalty)
        expected = np.maximum(loss + (step * (spectra * step - 2 * gradient)).sum(axis=0), 1e-5 * loss)
        spare = counts - (spectra / (spectra + penalty)).sum(axis=0)
        scores.append(np.where(spare > _LEAST_SPARE_SHARE * counts, expected / np.maximum(spare, 1) ** 2, np.inf))
    return _MANY_PENALTIES[np.argmin(scores, axis=0)] * unit
