"""The linear probe of each layer of three models, beside scikit-learn's RidgeCV on the same activations."""

import numpy as np
import polars as pl
from common import options, table
from sklearn.linear_model import RidgeCV

import lexspace

MODELS = ["distilbert/distilgpt2", "google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"]
PENALTIES = np.logspace(-1, 6, 15)


def tables(folder):
    """Each with its names first, then the attributes, and `is_test`."""
    cities = pl.read_csv(folder / "us-cities.csv.gz").select("name", "latitude", "longitude", "is_test")
    art = pl.read_csv(folder / "art.csv.gz", try_parse_dates=True).select(
        name=pl.col("creator") + "'s " + pl.col("title"), released=pl.col("release_date").dt.year(), is_test="is_test"
    )
    long = pl.read_csv(folder / "countries.tsv.gz", separator="\t", infer_schema=False, quote_char=None)
    placed = long.filter(pl.col("attribute").str.starts_with("geolocation::"))
    countries = placed.pivot("attribute", index="entity", values="value").rename({"entity": "name"})
    countries = countries.with_columns(pl.exclude("name").cast(float))
    countries = countries.with_columns(is_test=pl.int_range(pl.len()).shuffle(0) % 5 == 0)
    return {"us-cities, position": cities, "art, year": art.drop_nulls(), "Countries, position": countries}


def peer_scores(space, frame):
    frame = frame.filter(pl.Series([match is not None for match in space.lookup(frame["name"].to_list())]))
    targets, is_test = frame.drop("name", "is_test").to_numpy(), frame["is_test"].to_numpy()
    for layer in space.activations(frame["name"].to_list(), {}, range(space.layer_count)):
        vectors = layer().astype(float)
        ridge = RidgeCV(PENALTIES, alpha_per_target=True).fit(vectors[~is_test], targets[~is_test])
        yield ridge.score(vectors[is_test], targets[is_test])


def main():
    given = options(__doc__, corpus=False)
    rows = []
    for name, frame in tables(given.data / "entities").items():
        for model in MODELS[: 1 if given.quick else None]:
            space = lexspace.load(f"hf:{model}")
            spaces = lexspace.probe(space, frame, layers="all", split_column="is_test", entity="name").spaces
            ahead = spaces["r2"].to_numpy() - np.array(list(peer_scores(space, frame)))
            best = spaces.filter("best").row(0, named=True)
            control = f"{spaces['control_r2'].min():.3f} to {spaces['control_r2'].max():.3f}"
            difference = f"{ahead.min():+.3f} to {ahead.max():+.3f}"
            rows.append([name, model.partition("/")[2], best["layer"], best["r2"], difference, control])
    print(table(["Table", "Model", "Best layer", "Its R²", "All layers, less RidgeCV's", "Controls"], rows))


if __name__ == "__main__":
    main()
