"""`ablate`: the experiments of Rothenhäusler & Schütze (2009), for any space and word list."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from lexspace.arrays import Bools
from lexspace.blas import reproducible
from lexspace.clustering.context_groups import describe_groups
from lexspace.clustering.trials import PATH_VALUES, Experiments, Outcome, Variant
from lexspace.errors import LexspaceError, check_at_least, check_seed, examples
from lexspace.formats.loading import load
from lexspace.inputs.files import PathLike
from lexspace.inputs.word_lists import read_word_list
from lexspace.notes import note, with_notes
from lexspace.progress import progress
from lexspace.results import Result
from lexspace.space.base import Space
from lexspace.space.recipe import Recipe, choose_recipe

_RESAMPLES = 2000
_MOST_RESAMPLED = 20_000  # words
_SEARCH_SEEDS = 3
_LEAST_CLASSES_TO_HOLD_OUT = 4
_FAMILY_NAMES = {"paths": "dependency", "window": "window", "patterns": "patterns"}


@dataclass(frozen=True, eq=False)
class Ablation(Result):
    """Purity under each variant of a space.

    Attributes
    ----------
    rows
        study ("spaces", "alone", "without", "greedy", "held-out greedy", "mapping", "path values" or "cut-offs"),
        contexts, weight, variant (what sets the row apart), purity (the mean over seeds), spread (their standard
        deviation), dimensions, coverage, and difference, low, high and significant: the purity less that of
        `reference`, with its 95% paired bootstrap interval. Held-out rows are set against the held-out row of all
        contexts.
    contexts
        context (as `rows` names it), meaning, and example: a word of the list with its strongest such context.
    """

    main_table = "rows"

    rows: pl.DataFrame
    contexts: pl.DataFrame
    reference: str
    words: int
    classes: int
    seeds: int
    missing: list[str]
    hints: list[str]
    approximate: dict[str, str]


@with_notes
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
    """Which contexts and weights matter for a list of words. Vectors are not reduced.

    Parameters
    ----------
    space
        A built space, or its path.
    words
        Words with their known classes, as `cluster` takes them.
    recipe, contexts, weight
        The reference, from which each experiment differs in one thing.
    seeds, seed
        How many clusterings each purity is the mean of, and the seed of the first.

    Returns
    -------
    Ablation

    Examples
    --------
    >>> classes = {"cat": "pet", "dog": "pet", "violin": "music", "cello": "music"}
    >>> "alone" in lexspace.ablate("starter", classes, seeds=1).rows["study"]
    True
    """
    check_at_least(1, seeds, "the number of seeds")
    check_seed(seed)
    counted, listed = load(space).counted("an ablation"), read_word_list(words)
    counted.repeat_notes()
    if not listed.classes or len(set(listed.classes)) < 2:
        raise LexspaceError("an ablation scores clusters, so the list needs a second column with two classes or more.")
    if listed.further_classes:
        note(f"A word in several classes is scored by its first: {examples(listed.further_classes)}.")
    chosen = choose_recipe(recipe or "paper", contexts, weight)
    defined = counted.counts.defined
    if contexts is None and not any(chosen.contexts in definition.presets for definition in defined):
        chosen = replace(chosen, contexts=None)
    names, classes = zip(*sorted(zip(listed.words, listed.classes, strict=True)), strict=True)  # order decides nothing
    trials = Experiments(counted, list(names), list(classes), chosen, range(seed, seed + seeds))
    base = Variant(trials.groups, chosen.weight)
    table = _ResultTable(base, chosen.contexts or ",".join(trials.groups), len(names), seed)

    families = {definition.family for definition in defined}
    hints = [
        f"The space has no {name} contexts, so their rows are left out. Build with --contexts syntax,window,patterns."
        for family, name in _FAMILY_NAMES.items()
        if family not in families
    ]
    everyone = np.ones(len(names), bool)
    studies = list(_studies(trials, base, families))
    with progress("Running the experiments", 2 * len(studies)) as advance:
        reference = trials.run(base, everyone)
        steps = _greedy(trials, base, everyone)
        advance(len(studies) / 2)
        studies += [("greedy", step, f"+ {step.contexts[-1]}") for step in steps]
        for study, variant, label in studies:
            table.add(study, variant, label, trials.run(variant, everyone), reference)
            advance(1)
        if len(set(classes)) >= _LEAST_CLASSES_TO_HOLD_OUT:
            _add_held_out_selection(table, trials, base, seed)
        else:
            hints.append("Selection on held-out classes needs four classes or more, so it is left out.")

    return Ablation(
        rows=table.frame(),
        contexts=describe_groups(counted, names, trials.groups, trials.chosen),
        reference=f"{table.base_name}, {base.weight}",
        words=len(names),
        classes=len(set(classes)),
        seeds=seeds,
        missing=trials.missing,
        hints=hints,
        approximate=trials.approximate,
    )


class _ResultTable:
    """Sets each experiment against a reference, on the same resamples of the words."""

    def __init__(self, base: Variant, base_name: str, words: int, seed: int) -> None:
        self.base, self.base_name = base, base_name
        shape = _RESAMPLES, min(words, _MOST_RESAMPLED)
        self._resamples = np.random.default_rng(seed).integers(words, size=shape, dtype=np.int32)
        self._rows: list[dict[str, Any]] = []

    def add(self, study: str, variant: Variant, label: str, outcome: Outcome, reference: Outcome) -> None:
        differences = outcome.right.mean(axis=0) - reference.right.mean(axis=0)
        low, high = np.quantile(differences[self._resamples].mean(axis=1), [0.025, 0.975])
        row = {
            "study": study,
            "contexts": self.base_name if variant.contexts == self.base.contexts else ",".join(variant.contexts),
            "weight": variant.weight,
            "variant": label,
            "purity": outcome.right.mean(),
            "spread": outcome.right.mean(axis=1).std(),
            "dimensions": outcome.dimensions,
            "coverage": outcome.coverage,
            "difference": differences.mean(),
            "low": low,
            "high": high,
            "significant": bool(low > 0 or high < 0),
        }
        self._rows.append(row)

    def frame(self) -> pl.DataFrame:
        return pl.DataFrame(self._rows)


def _add_held_out_selection(table: _ResultTable, trials: Experiments, base: Variant, seed: int) -> None:
    """Choose contexts on half of the classes and score them on the others, then the other way round."""
    shuffled = np.random.default_rng(seed).permutation(trials.classes.max() + 1)
    half = shuffled[trials.classes] % 2 == 0
    picks = [(_greedy(trials, base, ~tested)[-1], tested) for tested in (half, ~half)]
    everything = _held_out(trials, [(base, half), (base, ~half)])
    table.add("held-out greedy", base, "all contexts", everything, everything)
    both = replace(base, contexts=(" | ".join(",".join(pick.contexts) for pick, _ in picks),))
    table.add("held-out greedy", both, "chosen on the other half of the classes", _held_out(trials, picks), everything)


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


def _held_out(trials: Experiments, folds: list[tuple[Variant, Bools]]) -> Outcome:
    right = np.zeros((len(trials.seeds), len(trials.classes)))
    outcomes = [(trials.run(variant, tested), tested) for variant, tested in folds]
    for outcome, tested in outcomes:
        right[:, tested] = outcome.right
    coverage = sum(outcome.coverage * tested.mean() for outcome, tested in outcomes)
    return Outcome(right, round(np.mean([outcome.dimensions for outcome, _ in outcomes])), coverage)
