"""`ablate`: the experiments of Rothenhäusler & Schütze (2009), for any space and word list."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools, Floats
from lexspace.blas import reproducible
from lexspace.clustering.trials import PATH_VALUES, Experiments, Variant
from lexspace.errors import LexspaceError
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.inputs.lists import read_word_list
from lexspace.progress import progress
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.counted import with_counts
from lexspace.space.recipe import Recipe, choose_recipe

_RESAMPLES = 2000
_SEARCH_SEEDS = 3
_FAMILY_NAMES = {"paths": "dependency", "window": "window", "patterns": "patterns"}


@dataclass(frozen=True, eq=False)
class Ablation(Result):
    rows: pl.DataFrame
    """study ("spaces", "alone", "without", "greedy", "held-out greedy", "mapping", "path values" or "cut-offs"),
    contexts, weight, variant (what sets the row apart), purity (the mean over seeds), spread (their standard
    deviation), dimensions, coverage, and difference, low, high and significant: the purity less that of `reference`,
    with its 95% paired bootstrap interval. Held-out rows are set against the held-out row of all contexts."""
    reference: str
    words: int
    classes: int
    seeds: int
    missing: list[str]
    hints: list[str]


@reproducible()
def ablate(
    space: Space | PathLike,
    words: Any,
    *,
    recipe: str | Recipe | None = "paper",
    contexts: str | None = None,
    weight: str | None = None,
    seeds: int = 10,
    seed: int = 0,
) -> Ablation:
    """Which contexts and weights matter for these words, whose classes must be given. Vectors are not reduced."""
    counted, listed = with_counts(load(space), "an ablation"), read_word_list(words)
    if not listed.classes or len(set(listed.classes)) < 2:
        raise LexspaceError("an ablation scores clusters, so the list needs a second column with two classes or more.")
    if seeds < 1 or seed < 0:
        raise LexspaceError(
            f"an ablation needs one seed or more, and none that is negative, not {seeds} from {seed} on."
        )
    chosen = choose_recipe(recipe or "paper", contexts, weight)
    defined = counted.counts.defined
    if contexts is None and not any(chosen.contexts in definition.presets for definition in defined):
        chosen = replace(chosen, contexts=None)
    in_fixed_order = sorted(zip(listed.words, listed.classes, strict=True))  # the order of a list decides nothing
    trials = Experiments(
        counted,
        [word for word, _ in in_fixed_order],
        [name for _, name in in_fixed_order],
        chosen,
        range(seed, seed + seeds),
    )
    base = Variant(trials.groups, chosen.weight)
    label = chosen.contexts or ",".join(trials.groups)

    families = {definition.family for definition in defined}
    hints = [
        f"The space has no {name} contexts, so their rows are left out. Build with --contexts syntax,window,patterns."
        for family, name in _FAMILY_NAMES.items()
        if family not in families
    ]
    everyone = np.ones(len(listed.words), bool)
    plain = list(_studies(trials, base, families))
    resamples = np.random.default_rng(seed).integers(
        len(everyone), size=(_RESAMPLES, min(len(everyone), 20_000)), dtype=np.int32
    )
    rows = []

    def add(
        study: str, variant: Variant, note: str, right: Floats, against: Floats, shape: tuple[int | None, float]
    ) -> None:
        differences = right.mean(axis=0) - against.mean(axis=0)
        low, high = np.quantile(differences[resamples].mean(axis=1), [0.025, 0.975])
        names = label if variant.contexts == base.contexts else ",".join(variant.contexts)
        scores = right.mean(), right.mean(axis=1).std(), *shape, differences.mean(), low, high, low > 0 or high < 0
        rows.append((study, names, variant.weight, note, *scores))

    with progress("Running the experiments", 2 * len(plain)) as advance:
        reference = trials.run(base, everyone).right
        steps = _greedy(trials, base, everyone)
        advance(len(plain) / 2)
        greedy = [("greedy", step, f"+ {step.contexts[-1]}") for step in steps]
        for study, variant, note in [*plain, *greedy]:
            outcome = trials.run(variant, everyone)
            add(study, variant, note, outcome.right, reference, (outcome.dimensions, outcome.coverage))
            advance(1)
        if trials.classes.max() >= 3:
            # Choose on half of the classes and score on the others, then the other way round.
            half = np.random.default_rng(seed).permutation(trials.classes.max() + 1)[trials.classes] % 2 == 0
            picks = [(_greedy(trials, base, ~tested)[-1], tested) for tested in (half, ~half)]
            everything = _held_out(trials, [(base, tested) for _, tested in picks])
            add("held-out greedy", base, "all contexts", everything[0], everything[0], everything[1:])
            picked = _held_out(trials, picks)
            both = replace(base, contexts=(" | ".join(",".join(pick.contexts) for pick, _ in picks),))
            add(
                "held-out greedy", both, "chosen on the other half of the classes", picked[0], everything[0], picked[1:]
            )
        else:
            hints.append("Selection on held-out classes needs four classes or more, so it is left out.")

    names = "study contexts weight variant purity spread dimensions coverage difference low high significant"
    table = pl.DataFrame(rows, names.split(), orient="row").cast({"significant": pl.Boolean})
    classes = int(trials.classes.max()) + 1
    return Ablation(table, f"{label}, {base.weight}", len(everyone), classes, seeds, trials.missing, hints)


def _studies(trials: Experiments, base: Variant, families: set[str]) -> Iterator[tuple[str, Variant, str]]:
    for family, name in _FAMILY_NAMES.items():
        if family in families:
            own = base if family == trials.family else replace(base, contexts=(family,))
            yield from (("spaces", replace(own, weight=weight), name) for weight in ("g", "t", "t+"))
    if len(base.contexts) > 1:
        for group in base.contexts:
            yield "alone", replace(base, contexts=(group,)), group
        for group in base.contexts:
            yield "without", replace(base, contexts=tuple(g for g in base.contexts if g != group)), f"without {group}"
    if trials.family == "paths":
        yield "mapping", base, "path and end word"
        yield "mapping", replace(base, lexical=True), "end word alone"
        yield from (("path values", replace(base, values=name), name) for name in PATH_VALUES)
    for least in (2, 5, 20, 100):
        yield "cut-offs", replace(base, least=least), f"contexts seen {least} times or more"
    for dropped in (10, 100, 1000):
        yield "cut-offs", replace(base, dropped=dropped), f"without the {dropped:,} commonest contexts"


def _greedy(trials: Experiments, base: Variant, words: Bools) -> list[Variant]:
    """As the paper did: add the context that gains most, until none gains."""
    steps: list[Variant] = []
    best = -1.0
    while True:
        have = steps[-1].contexts if steps else ()
        options = [replace(base, contexts=(*have, group)) for group in base.contexts if group not in have]
        purities = [trials.run(option, words, _SEARCH_SEEDS).right.mean() for option in options]
        if not options or max(purities) <= best:
            return steps
        best = max(purities)
        steps.append(options[purities.index(best)])


def _held_out(trials: Experiments, folds: list[tuple[Variant, Bools]]) -> tuple[Floats, int, float]:
    right = np.zeros((len(trials.seeds), len(trials.classes)))
    outcomes = [(trials.run(variant, tested), tested) for variant, tested in folds]
    for outcome, tested in outcomes:
        right[:, tested] = outcome.right
    coverage = sum(outcome.coverage * tested.mean() for outcome, tested in outcomes)
    return right, round(np.mean([outcome.dimensions for outcome, _ in outcomes])), coverage
