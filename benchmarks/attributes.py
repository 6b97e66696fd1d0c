"""Quality of `probe` and `fill` on the Countries and Cities tables, with the vectors of en_core_web_lg.

    python benchmarks/attributes.py --data DIR [--quick]

`figures` returns the same numbers as data frames.
"""

import warnings
from pathlib import Path

import numpy as np
import polars as pl
from common import options, table
from filling import interpolated

import lexspace
from lexspace.attributes.filling.fill import fill_table
from lexspace.attributes.models.default import DefaultModel
from lexspace.attributes.models.gaps import known_median
from lexspace.attributes.models.ranks import NormalScores
from lexspace.attributes.probing.probe import probe
from lexspace.attributes.probing.scores import average, rank_errors
from lexspace.inputs.entities.layouts import find_table_layout
from lexspace.inputs.entities.matrix import read_entities
from lexspace.inputs.entities.periods import find_series
from lexspace.inputs.tables.reading import read_table

EXPECTED = ["geolocation::latitude", "fertility_rate::2010", "gdp_nominal_per_capita::2010"]


def figures(data, splits=10, space="spacy:en_core_web_lg"):
    """The tables `models`, `support` and `filling`."""
    space, folder = lexspace.load(space), Path(data) / "entities"
    countries = Countries(space, folder / "countries.tsv.gz")
    models = [
        {"table": name, "model": model, **scores}
        for name in ("countries", "cities")
        for model, scores in probe(space, folder / f"{name}.tsv.gz", splits=splits).models.items()
    ]
    return {
        "models": pl.DataFrame(models),
        "support": support(countries, min(splits, 3)),
        "filling": filling(countries, splits),
    }


class Countries:
    """The table as a matrix, in which cells can be hidden and columns added."""

    def __init__(self, space, path):
        entities = read_entities(find_table_layout(read_table(path)), (), {}, 15, reserved=(), filling=False)
        found = space.vectors(entities.names)
        self.names, self.vectors = found.names, found.matrix
        self.values = entities.values[np.isin(entities.names, self.names)]
        self.attributes, self.binary = entities.attributes, entities.binary
        self.space = lexspace.Space.from_arrays(self.names, self.vectors)

    def frame(self, values):
        return pl.DataFrame({"entity": self.names, **dict(zip(self.attributes, values.T, strict=True))})

    def nrs(self, predicted, hidden):
        truth = np.where(hidden, self.values, np.nan)
        errors = [
            rank_errors(np.sort(self.values[~np.isnan(self.values[:, at]), at]), truth[:, at], predicted[:, at])
            for at in np.flatnonzero(~self.binary)
        ]
        return average(known_median(np.column_stack(errors)))


def support(countries, repeats):
    rows, frame, size = [], countries.frame(countries.values), len(countries.names)
    for seed in range(repeats):
        random = np.random.default_rng(seed)
        draws = {
            "normal": random.normal,
            "uniform": random.uniform,
            "skewed": lambda size, r=random: r.lognormal(0, 3, size),
        }
        noise = {f"noise::{name}{n}": draw(size=size) for name, draw in draws.items() for n in range(10)}
        found = probe(countries.space, frame.with_columns(**noise), seed=seed).attributes
        shuffled = lexspace.Space.from_arrays(random.permutation(countries.names), countries.vectors)
        for case, attributes in {
            "latitude, fertility rate, GDP per capita": found.filter(pl.col("name").is_in(EXPECTED)),
            "all real attributes": found.filter(pl.col("group") != "noise"),
            "random columns": found.filter(pl.col("group") == "noise"),
            "names shuffled": probe(shuffled, frame, seed=seed).attributes,
        }.items():
            rows.append({"case": case, "tested": attributes.height, "supported": attributes["supported"].sum()})
    return pl.DataFrame(rows).group_by("case", maintain_order=True).sum()


def hide(countries, case, seed):
    """3% of the numbers; or, for a fifth of the countries, 30% of the attribute groups, or everything."""
    random, shape = np.random.default_rng(seed), countries.values.shape
    if case == "scattered cells":
        return (random.random(shape) < 0.03) & ~countries.binary
    group = np.unique([name.partition("::")[0] for name in countries.attributes], return_inverse=True)[1]
    chosen = random.permutation(shape[0]) < shape[0] // 5
    share = 0.3 if case == "whole groups" else 1
    return chosen[:, None] & (random.random((shape[0], group.max() + 1)) < share)[:, group]


def fill(countries, shown):
    """Value, low and high, and where `fill` did not abstain. An abstention is scored as the median."""
    cells = fill_table(countries.space, countries.frame(shown)).cells.drop_nulls("number")
    at = tuple(
        cells[column].cast(pl.Enum(names)).to_physical().to_numpy()
        for column, names in (("entity", countries.names), ("attribute", countries.attributes))
    )
    value, low, high = np.full((3, *shown.shape), np.nan)
    value[at], low[at], high[at] = cells.select("number", "low", "high").to_numpy().T
    return np.where(np.isnan(value), known_median(shown), value), low, high, ~np.isnan(value)


def impute_with(imputer, countries, shown):
    """The peers get normal scores too, so that skew does not handicap them."""
    scale = NormalScores(shown, countries.binary)
    with warnings.catch_warnings(action="ignore"):
        return scale.restore(imputer.fit_transform(scale.apply(shown)))


def between_years(shown, names):
    """Linear interpolation of the cells whose two neighbouring periods are known."""
    lines = np.full(shown.shape, np.nan)
    for series in find_series(names):
        own = shown[:, series.attributes]
        is_between = ~np.isnan(own[:, :-2] + own[:, 2:])
        lines[:, series.attributes[1:-1]] = np.where(is_between, interpolated(own)[:, 1:-1], np.nan)
    return lines


def filling(countries, splits):
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer, KNNImputer

    rows = []
    for seed in range(splits):
        for case in ("scattered cells", "whole groups", "only a name"):
            hidden = hide(countries, case, seed)
            shown = np.where(hidden, np.nan, countries.values)
            numbers = hidden & ~countries.binary & ~np.isnan(countries.values)
            value, low, high, answered = fill(countries, shown)
            covered = (low <= countries.values) & (countries.values <= high)
            shares = {"coverage": covered[numbers & answered].mean(), "answered": answered[numbers].mean()}
            rows.append({"case": case, "method": "fill", "nrs": countries.nrs(value, numbers), **shares})

            rivals = {}
            if case == "scattered cells":
                line = between_years(shown, countries.attributes)
                rivals["single missing years"] = numbers & ~np.isnan(line), {"fill": value, "interpolation": line}
            elif case == "whole groups":
                whole = ~hidden.any(axis=1)
                alone = DefaultModel(countries.vectors[whole], shown[whole], countries.binary)
                near = impute_with(KNNImputer(keep_empty_features=True), countries, shown)
                rivals[case] = numbers, {"KNNImputer": near, "vectors alone": alone.predict(countries.vectors)}
                # On all 950 columns at once it takes minutes, and overfits.
                imputer = IterativeImputer(
                    n_nearest_features=30, skip_complete=True, keep_empty_features=True, random_state=seed
                )
                rivals[case][1]["IterativeImputer"] = impute_with(imputer, countries, shown)
            for name, (cells, methods) in rivals.items():
                rows += [{"case": name, "method": m, "nrs": countries.nrs(each, cells)} for m, each in methods.items()]
    return pl.DataFrame(rows).group_by("case", "method", maintain_order=True).mean()


def main():
    given = options(__doc__, corpus=False)
    for frame in figures(given.data, 1 if given.quick else 10).values():
        names = {"nrs": "NRS", "r2": "R²", "f1": "F1", "distance_r": "Distance r"}
        print(table([names.get(name, name.capitalize()) for name in frame.columns], frame.rows()))


if __name__ == "__main__":
    main()
