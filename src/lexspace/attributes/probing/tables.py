"""The tables of `probe`'s result: attributes, their groups, and single predictions."""

import numpy as np
import polars as pl

from lexspace.arrays import Floats
from lexspace.attributes.evidence import Evidence
from lexspace.attributes.matching import Matched
from lexspace.attributes.models.gaps import known_mean, known_median
from lexspace.attributes.probing.scores import Scores
from lexspace.attributes.probing.splits import Split
from lexspace.attributes.support import Support
from lexspace.inputs.entities.layouts import group_of
from lexspace.inputs.entities.matrix import Entities

_ROUNDING = 1e-9


def attribute_table(entities: Entities, outcomes: list[dict[str, Scores]], support: Support) -> pl.DataFrame:
    """An attribute that passes the test of support is not called supported if its own scores contradict that."""

    def mean(model: str, measure: str) -> Floats:
        scores = np.array([each[model].measures[measure] for each in outcomes])
        return np.where(np.isnan(scores).all(axis=0), np.nan, known_mean(scores))

    is_worse = mean("default", "accuracy") < mean("baseline", "accuracy") - _ROUNDING
    is_worse |= mean("default", "nrs") > mean("baseline", "nrs") + _ROUNDING
    return pl.DataFrame(
        {
            "name": entities.attributes,
            "kind": np.where(entities.binary, "binary", "numeric"),
            "group": [group_of(name) for name in entities.attributes],
            "known": (~np.isnan(entities.values)).sum(axis=0),
            "supported": support.supported & ~is_worse,
            "contradicted": support.supported & is_worse,
            "p_value": support.p_values,
            "gain": support.gains,
            **{measure: mean("default", measure) for measure in ("nrs", "r2", "accuracy", "f1")},
            **{f"{m}_{measure}": mean(m, measure) for m in ("baseline", "dist2ref") for measure in ("nrs", "accuracy")},
        },
        nan_to_null=True,
    )


def group_table(attributes: pl.DataFrame) -> pl.DataFrame:
    numeric = pl.col("kind") == "numeric"
    scores = {"default": "", "dist2ref": "dist2ref_", "baseline": "baseline_"}
    groups = attributes.group_by("group", "kind", maintain_order=True).agg(
        **{model: pl.coalesce(f"{prefix}nrs", f"{prefix}accuracy").mean() for model, prefix in scores.items()},
        size=pl.len(),
        coverage=pl.col("known").median(),
        supported=pl.col("supported").sum(),
    )
    sign = pl.when(numeric).then(1).otherwise(-1)
    return groups.select(
        "group",
        "kind",
        pl.when(numeric).then(pl.lit("nrs")).otherwise(pl.lit("accuracy")).alias("measure"),
        pl.exclude("group", "kind"),
        worse=(sign * (pl.col("default") - pl.col("baseline")) > _ROUNDING).fill_null(False),
    ).sort(~numeric, sign * pl.col("default"), nulls_last=True, maintain_order=True)


def prediction_table(
    entities: Entities, matched: Matched, split: Split, predicted: Floats, evidence: Evidence
) -> pl.DataFrame:
    true = entities.values[matched.rows[split.test]]
    row, attribute = cells = np.nonzero(~np.isnan(true))
    middle = np.where(entities.binary, 0.5, known_median(entities.values[matched.rows[split.seen]]))
    return pl.DataFrame(
        {
            "entity": pl.Series(entities.names).gather(matched.rows[split.test][row]),
            "attribute": pl.Series(entities.attributes).gather(attribute),
            "true": true[cells],
            "predicted": predicted[cells],
            "because": evidence.of_predictions(split.test[row], attribute, predicted[cells] > middle[attribute]),
        }
    )
