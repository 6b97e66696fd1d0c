"""`fill` beside what an analyst would otherwise use, on hidden cells and in the columns' own units."""

import warnings

import numpy as np
import polars as pl
from common import options, table
from sklearn import ensemble
from sklearn.impute import KNNImputer

import lexspace

SEEDS = 100, 101, 102  # the settings were chosen with others
LARGEST = 0.25  # of the entities


def interpolated(values):
    """Along the last axis, carrying the last value at the ends."""
    lines, periods = values.copy(), np.arange(values.shape[-1])
    for track in lines.reshape(-1, len(periods)):
        if (known := ~np.isnan(track)).any():
            track[:] = np.interp(periods, periods[known], track[known])
    return lines


def geometric_mean(ratios):
    return float(np.exp(np.mean(np.log(ratios))))


def coverages(is_covered, sizes):
    low, high = np.nanquantile(sizes, [LARGEST, 1 - LARGEST])
    return [float(is_covered[own].mean()) for own in (slice(None), sizes <= low, sizes >= high)]


def panel_case(panel, case, seed):
    """The ratio for each indicator, and the coverage."""
    names, years, indicators = panel["country"].unique().sort(), panel["year"].unique().sort(), panel.columns[2:]
    grid = names.to_frame().join(years.to_frame(), how="cross")
    rows = grid.join(panel, ["country", "year"], "left", maintain_order="left").select(indicators).to_numpy()
    truth = rows.reshape(len(names), len(years), -1).transpose(0, 2, 1).copy()
    random = np.random.default_rng(seed)
    if case == "scattered":
        hidden = random.random(truth.shape) < 0.1
    else:
        hidden = (random.random((*truth.shape[:2], 1)) < 0.3) & (np.arange(len(years)) >= len(years) - 2)
    shown = np.where(hidden, np.nan, truth)
    frame = grid.hstack(pl.DataFrame(shown.transpose(0, 2, 1).reshape(grid.height, -1), indicators).fill_nan(None))
    cells = lexspace.fill_table(frame).cells.with_columns(pl.col("attribute").str.split("::"))
    keys = cells["entity"], cells["attribute"].list.first(), cells["attribute"].list.last()
    at = tuple(
        own.cast(pl.Enum(of)).to_physical()
        for own, of in zip(keys, (names, indicators, years.cast(pl.String)), strict=True)
    )
    value, low, high = np.full((3, *truth.shape), np.nan)
    value[at], low[at], high[at] = cells.select("number", "low", "high").to_numpy().T

    lines = interpolated(shown)
    scored = hidden & ~np.isnan(truth) & ~np.isnan(lines)
    ours, theirs = (
        np.where(scored, np.abs(own - truth), 0).sum(axis=(0, 2))
        for own in (np.where(np.isnan(value), lines, value), lines)
    )
    population = np.nanmean(truth[:, indicators.index("sp.pop.totl")], axis=1)[np.nonzero(scored)[0]]
    return ours / theirs, coverages(((low <= truth) & (truth <= high))[scored], population)


def as_numbers(frame):
    """Labels become codes, and dates years."""
    return (
        frame.select(
            pl.col(pl.Float64), pl.col(pl.Date).to_physical() / 365.2425 + 1970, pl.col(pl.String).rank("dense") - 1
        )
        .select(frame.columns)
        .cast(pl.Float64)
        .to_numpy()
    )


def peer_guesses(shown, labelled, column):
    """The first is the simplest."""
    known, others = ~np.isnan(shown[:, column]), np.delete(shown, column, axis=1)
    targets, is_label = shown[known, column], labelled[column]
    middle = (lambda own: np.bincount(own.astype(int)).argmax()) if is_label else np.median
    guesses = {"median": np.full(len(shown), middle(targets), float)}
    for group in (own for own in np.flatnonzero(labelled) if own != column):
        keys = shown[known, group]
        middles = {key: middle(targets[keys == key]) for key in np.unique(keys[~np.isnan(keys)])}
        guesses[f"group {group}"] = np.array([middles.get(key, guesses["median"][0]) for key in shown[:, group]])
    native = [
        is_own and np.nanmax(own) < 255 for is_own, own in zip(np.delete(labelled, column), others.T, strict=True)
    ]
    if not is_label:
        models = [
            ensemble.RandomForestRegressor(random_state=0),
            ensemble.HistGradientBoostingRegressor(categorical_features=native),
        ]
        models.append(ensemble.HistGradientBoostingRegressor(loss="absolute_error", categorical_features=native))
        centre, scale = np.nanmean(shown, axis=0), np.nanstd(shown, axis=0)
        guesses["KNNImputer"] = (KNNImputer().fit_transform((shown - centre) / scale) * scale + centre)[:, column]
    else:
        models = [ensemble.RandomForestClassifier(random_state=0)]
        if targets.max() < 100:  # it grows a tree for each label
            models.append(ensemble.HistGradientBoostingClassifier(max_iter=30, categorical_features=native))
    return guesses | {repr(model): model.fit(others[known], targets).predict(others) for model in models}


def table_case(frame, size_column, seed):
    """Errors by column, ours and each peer's, and the coverage."""
    name, truth = frame.columns[0], as_numbers(frame[:, 1:])
    labelled = np.array([dtype == pl.String for dtype in frame.dtypes[1:]])
    hidden = (np.random.default_rng(seed).random(truth.shape) < 0.1) & ~np.isnan(truth)
    blanked = [
        pl.when(~pl.Series(own)).then(column).alias(column)
        for own, column in zip(hidden.T, frame.columns[1:], strict=True)
    ]
    result = lexspace.fill_table(
        frame.with_columns(*blanked, pl.int_range(pl.len()).cast(pl.String).alias(name)), entity=name
    )
    values = as_numbers(pl.concat([frame[:, 1:], result.table.select(frame.columns[1:])]))[frame.height :]
    errors, covered, sizes = {}, [], []
    for at, column in enumerate(frame.columns[1:]):
        guesses = peer_guesses(np.where(hidden, np.nan, truth), labelled, at)
        guesses["fill"] = np.where(np.isnan(values[:, at]), guesses["median"], values[:, at])
        misses = {method: (own - truth[:, at])[hidden[:, at]] for method, own in guesses.items()}
        errors[column] = {method: np.mean(own != 0 if labelled[at] else np.abs(own)) for method, own in misses.items()}
        cells = result.cells.filter(attribute=column).drop_nulls("number").cast({"entity": pl.Int64})
        rows, low, high = cells.filter(pl.Series(hidden[cells["entity"], at]))["entity", "low", "high"].to_numpy().T
        covered += list((low <= truth[rows.astype(int), at]) & (truth[rows.astype(int), at] <= high))
        sizes += [np.nan if column == size_column else own for own in frame[size_column].to_numpy()[rows.astype(int)]]
    return errors, coverages(np.array(covered), np.array(sizes))


def panel_rows(data, seeds):
    panel = pl.read_csv(data / "entities/wdi-panel.csv.gz", infer_schema_length=None)
    for case in ("scattered", "latest two years"):
        ratios, covered = zip(*(panel_case(panel, case, seed) for seed in seeds), strict=True)
        yield [
            f"`wdi-panel`, {case}",
            np.mean(list(map(geometric_mean, ratios))),
            np.mean(ratios, axis=0).max(),
            *np.mean(covered, axis=0),
        ]


def table_rows(data, seeds, details):
    for name, size_column in (("us-cities", "population"), ("art", "page_views")):
        frame = pl.read_csv(data / f"entities/{name}.csv.gz", try_parse_dates=True, infer_schema_length=None).drop(
            "is_test"
        )
        errors, covered = zip(*(table_case(frame, size_column, seed) for seed in seeds), strict=True)
        ratios = []
        for column in frame.columns[1:]:
            means = {method: np.mean([own[column][method] for own in errors]) for method in errors[0][column]}
            ours = means.pop("fill")
            ratios.append(ours / min(means.values()))
            details.append([f"`{name}`", column, f"{ours:,.4g}", f"{min(means.values()):,.4g}", ratios[-1]])
        yield [f"`{name}`", geometric_mean(ratios), max(ratios), *np.mean(covered, axis=0)]


def main():
    warnings.filterwarnings("ignore", "The number of unique classes")
    given, details = options(__doc__, corpus=False), []
    seeds = SEEDS[:1] if given.quick else SEEDS
    rows = [*panel_rows(given.data, seeds), *table_rows(given.data, seeds, details)]
    print(table(["Case", "Error ratio", "Worst column", "Coverage", "Smallest", "Largest"], rows))
    print(table(["Table", "Column", "`fill`", "Best peer", "Ratio"], details))


if __name__ == "__main__":
    main()
