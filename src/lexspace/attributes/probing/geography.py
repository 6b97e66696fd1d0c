"""The paper's geolocation analysis: predicted distances between test entities against the true ones."""

import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from lexspace.arrays import Floats, Ints, unit_rows
from lexspace.attributes.answers import Geolocation
from lexspace.attributes.models.sphere import kilometres
from lexspace.inputs.entities.matrix import Entities

_MOST_PLACES = 500
_REGION_NAMES = ("continent", "region", "subregion", "country")
_LEAST_PAIRS = 3


def find_position(entities: Entities) -> tuple[int, int] | None:
    """The attributes of latitude and longitude, known by name and range."""
    latitude = _find_axis(entities, r"lat(itude)?", 90)
    longitude = _find_axis(entities, r"lon(g|gitude)?|lng", 360)
    return None if latitude is None or longitude is None else (latitude, longitude)


def _find_axis(entities: Entities, names: str, most_degrees: int) -> int | None:
    pattern = re.compile(rf"(?<![a-z])({names})(\W*(deg\w*|°)\W*|_deg)?$")
    for attribute, name in enumerate(entities.attributes):
        if entities.binary[attribute] or not pattern.search(name.lower()):
            continue
        if np.nanmax(np.abs(entities.values[:, attribute])) <= most_degrees:
            return attribute
    return None


def find_regions(entities: Entities) -> list[str | None] | None:
    """Each entity's continent, region or country, if the table has such a column."""
    columns = {column.source.name.lower(): column for column in entities.variables if column.labels}
    if (column := next((columns[name] for name in _REGION_NAMES if name in columns), None)) is None:
        return None
    held = entities.values[:, column.attributes] == 1
    return [column.labels[label] if any_ else None for label, any_ in zip(held.argmax(1), held.any(1), strict=True)]


class Distances:
    """All pairs of those test entities that have a position."""

    def __init__(self, true: Floats, predicted: Mapping[str, Floats], vectors: Floats) -> None:
        self.placed = np.flatnonzero(~np.isnan(true).any(axis=1))
        self.places = predicted["default"]
        self.errors = {model: kilometres(true, each)[self.placed] for model, each in predicted.items()}
        some = self.placed[:: 1 + len(self.placed) // _MOST_PLACES]
        one, other = np.triu_indices(len(some), 1)
        self.pairs = some[one], some[other]
        self.true = kilometres(true[some[one]], true[some[other]])
        self.predicted = {model: kilometres(each[some[one]], each[some[other]]) for model, each in predicted.items()}
        unit = unit_rows(vectors[some])
        self.predicted["cosine"] = (unit @ unit.T)[one, other]

    def correlations(self) -> list[tuple[str, float | None, float | None, float | None]]:
        """Model, Pearson's r, Spearman's ρ, and the median error in kilometres."""
        return [
            (
                model,
                _pearson(self.true, distances),
                _pearson(_percentiles(self.true), _percentiles(distances)),
                float(np.median(self.errors[model])) if len(self.errors.get(model, ())) else None,
            )
            for model, distances in self.predicted.items()
        ]

    def bias(self, regions: list[str | None]) -> pl.DataFrame:
        one, other = (pl.Series(regions, dtype=pl.String).gather(side) for side in self.pairs)
        true = _percentiles(self.true)
        pairs = pl.DataFrame(
            {
                "region": one.zip_with((one <= other).fill_null(True), other),
                "other": other.zip_with((one <= other).fill_null(True), one),
                "cosine": _percentiles(-self.predicted["cosine"]) - true,
                "default": _percentiles(self.predicted["default"]) - true,
            }
        )
        means = pairs.drop_nulls().group_by("region", "other").agg(pl.len().alias("pairs"), pl.all().mean())
        return means.filter(pl.col("pairs") >= _LEAST_PAIRS).sort("cosine", "region", "other")


def _percentiles(values: Floats) -> Floats:
    return pl.Series(values).rank().to_numpy() / max(len(values), 1)


def _pearson(one: Floats, other: Floats) -> float | None:
    return float(np.corrcoef(one, other)[0, 1]) if len(one) > 2 and np.ptp(one) and np.ptp(other) else None


def geolocate(entities: Entities, test: Ints, position: tuple[int, int], distances: list[Distances]) -> Geolocation:
    schema = {"model": pl.String, "pearson": pl.Float64, "spearman": pl.Float64, "error_km": pl.Float64}
    correlations = pl.DataFrame([row for each in distances for row in each.correlations()], schema, orient="row")
    placed = distances[0].placed
    true, predicted = entities.values[test[placed]][:, position], distances[0].places[placed]
    positions = {
        "entity": pl.Series(entities.names).gather(test[placed]),
        "latitude": true[:, 0],
        "longitude": true[:, 1],
        "predicted_latitude": predicted[:, 0],
        "predicted_longitude": predicted[:, 1],
        "error_km": distances[0].errors["default"],
    }
    regions = find_regions(entities)
    bias = distances[0].bias([regions[row] if regions else None for row in test])
    worst_first = pl.DataFrame(positions).sort("error_km", descending=True, maintain_order=True)
    return Geolocation(correlations.group_by("model", maintain_order=True).mean(), worst_first, bias)
