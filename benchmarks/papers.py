"""Set our figures beside those in the texts of both papers, and test the papers' claims."""

import numpy as np
import polars as pl
from common import build, corpus_files, options, scratch, table

import lexspace


def verdict(holds):
    return "holds" if holds else "**does not hold**"


def first_paper(space, words, seeds):
    rows = lexspace.ablate(space, words, seeds=seeds).rows

    def purity(**where):
        return rows.filter(**where)["purity"][0]

    def chosen(contexts, recipe="paper"):
        return float(
            np.mean(
                [lexspace.cluster(space, words, recipe=recipe, contexts=contexts, seed=s).purity for s in range(seeds)]
            )
        )

    everything, window, patterns = (
        purity(study="spaces", variant=name, weight="t+") for name in ("dependency", "window", "patterns")
    )
    greedy, held_out = (
        rows.filter(study="greedy").row(-1, named=True),
        rows.filter(study="held-out greedy").row(-1, named=True),
    )
    figures = [
        ["VI alone", "0.734", chosen("VI")],
        ["VI and II", "0.766", chosen("VI,II")],
        ["VI, II and III", "0.801", chosen("VI,II,III")],
        ["all twelve contexts", "a point below that", everything],
        ["the patterns", "8.2 points below all twelve", patterns],
        ["the window", "", window],
        [f"greedy selection on AP-402 itself (here {greedy['contexts']})", "0.801", greedy["purity"]],
        ["our default recipe, not tuned on AP-402", "", chosen(None, "default")],
    ]
    print(table(["Purity on AP-402", "The paper", "Here"], figures))

    weights = {weight: purity(study="spaces", variant="dependency", weight=weight) for weight in ("g", "t", "t+")}
    best = rows.filter(study="alone").sort("purity").row(-1, named=True)
    without, lexical = rows.filter(study="without"), rows.filter(variant="end word alone").row(0, named=True)
    harmful = without.filter("significant", pl.col("difference") < 0)["variant"].str.strip_prefix("without ")
    against_window = rows.filter(study="spaces", variant="window", weight="t+").row(0, named=True)

    def change(row):
        return f"{row['difference']:+.3f} ({row['low']:+.3f} to {row['high']:+.3f})"

    claims = [
        ["Dependency paths beat patterns", everything > patterns, f"{everything - patterns:+.3f}; the patterns need far more text"],
        ["Dependency paths beat a window", against_window["high"] < 0, f"the window: {change(against_window)}"],
        ["`t+` is better than `t`, and `t` than `g`", weights["t+"] > weights["t"] > weights["g"], ", ".join(f"`{w}` {p:.3f}" for w, p in weights.items())],
        ["Conjunction is the best single context", best["contexts"] == "VI", f"the best is {best['contexts']}"],
        ["Leaving out any one context costs purity", (without["difference"] < 0).all(), f"{(without['difference'] < 0).sum()} of 12 do; significantly: {', '.join(harmful) or 'none'}"],
        ["The lexical mapping is worse", lexical["high"] < 0, change(lexical)],
        ["A few contexts chosen on the test set beat all twelve", greedy["difference"] > 0, change(greedy)],
        ["That gain is chance", held_out["low"] <= 0, f"chosen on other classes: {change(held_out)}"],
    ]  # fmt: skip
    print(
        table(
            ["The first paper's claim", "Here it", "Evidence, with 95% intervals"],
            [[c, verdict(h), e] for c, h, e in claims],
        )
    )


def second_paper(folder, splits):
    space = lexspace.load("spacy:en_core_web_lg")
    probes = [lexspace.probe(space, folder / f"{name}.tsv.gz", splits=splits) for name in ("countries", "cities")]

    def both(model, score):
        return " / ".join(f"{probe.models[model][score]:.2f}" for probe in probes)

    figures = [
        ["Baseline, NRS", ".35 / .35", both("baseline", "nrs")],
        ["DIST2REF, NRS", "about 30% below the baseline", both("dist2ref", "nrs")],
        ["REF2REF, NRS", ".14 / .21", both("ref2ref", "nrs")],
        ["Baseline, accuracy", ".86 / .97", both("baseline", "accuracy")],
        ["REF2REF, accuracy", ".96 / 1.00", both("ref2ref", "accuracy")],
        ["DIST2REF, F1", ".51 / not given", both("dist2ref", "f1")],
        ["DIST2REF, distance r", ".49 / .88", both("dist2ref", "distance_r")],
    ]
    print(table(["Countries / Cities", "The paper", "Here"], figures))

    nrs = [[probe.models[model]["nrs"] for model in ("ref2ref", "dist2ref", "baseline")] for probe in probes]
    cuts = [1 - dist2ref / baseline for _, dist2ref, baseline in nrs]
    cosines = [probe.geolocation.correlations.filter(model="cosine")["pearson"][0] for probe in probes]
    attributes = probes[0].attributes

    def group(name):
        return probes[0].groups.filter(group=name, measure="nrs")["dist2ref"][0]

    iso = attributes.filter(name="iso_numeric").row(0, named=True)
    claims = [
        ["DIST2REF lies between the baseline and REF2REF", all(row == sorted(row) for row in nrs), "the table above"],
        ["It cuts the baseline's error by 30% or more", min(cuts) >= 0.3, " / ".join(f"{cut:.0%}" for cut in cuts)],
        ["Its positions give better distances than cosines do", all(p.models["dist2ref"]["distance_r"] > -c for p, c in zip(probes, cosines, strict=True)), "cosines: " + " / ".join(f"{c:.2f}" for c in cosines)],
        ["GDP per capita is known better than GDP", group("gdp_nominal_per_capita") < group("gdp_nominal"), f"DIST2REF's NRS: {group('gdp_nominal_per_capita'):.3f} and {group('gdp_nominal'):.3f}"],
        ["The ISO number cannot be predicted", not iso["supported"], f"the vectors remove {iso['gain']:.0%} of the error; the codes are alphabetical, and these vectors may encode spelling"],
    ]  # fmt: skip
    print(table(["The second paper's claim", "Here it", "Evidence"], [[c, verdict(h), e] for c, h, e in claims]))


def main():
    given = options(__doc__)
    with scratch() as folder:
        build(corpus_files(given), folder / "s", "--contexts", "syntax,window,patterns", "--no-sentences")
        first_paper(lexspace.load(folder / "s"), given.data / "categories" / "ap402.tsv", 2 if given.quick else 10)
    second_paper(given.data / "entities", 1 if given.quick else 10)


if __name__ == "__main__":
    main()
