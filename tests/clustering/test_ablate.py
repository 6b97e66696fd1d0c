import polars as pl
import pytest
from corpus_samples import CLASSES, build_text, conllu, themed

import lexspace

WORDS = CLASSES | {"goat": "grazer", "sheep": "grazer", "quokka": "animal"}


def test_every_study_runs_and_agrees_with_cluster(themed_space):
    rows = lexspace.ablate(themed_space, WORDS, seeds=2).rows
    studies = ["spaces", "alone", "without", "mapping", "path values", "cut-offs", "greedy", "held-out greedy"]
    assert rows["study"].unique(maintain_order=True).to_list() == studies
    for contexts, weight in (("III", "t+"), ("paper", "g"), ("window", "t")):
        row = rows.filter(contexts=contexts, weight=weight).row(0, named=True)
        runs = [
            lexspace.cluster(themed_space, WORDS, recipe="paper", contexts=contexts, weight=weight, seed=s)
            for s in (0, 1)
        ]
        assert row["purity"] == pytest.approx((runs[0].purity + runs[1].purity) / 2)
        assert row["coverage"] == 15 / 16
    assert rows.filter(study="alone", contexts="III")["dimensions"].item() <= 7
    assert rows.filter(study="spaces", variant="patterns")["significant"].all()
    assert rows.filter(variant="constant").select("difference", "low", "high").row(0) == (0, 0, 0)
    assert rows.select(
        ((pl.col("low") <= pl.col("difference")) & (pl.col("difference") <= pl.col("high"))).all()
    ).item()


def test_the_lexical_mapping_merges_relations(tmp_path):
    sentences = ["cat/NOUN/2/nsubj bite/VERB/0/root", "bite/VERB/0/root dog/NOUN/1/obj"]
    sentences += ["pear/NOUN/2/nsubj dry/VERB/0/root", "dry/VERB/0/root plum/NOUN/1/obj"]
    result = lexspace.ablate(
        build_text(tmp_path, conllu(*sentences)), {"cat": "a", "dog": "a", "pear": "f", "plum": "f"}
    )
    mapping = result.rows.filter(study="mapping")
    assert mapping["dimensions"].to_list() == [4, 2]
    assert mapping["purity"][0] < mapping["purity"][1] == 1


def test_missing_families_get_a_hint(tmp_path):
    space = build_text(tmp_path, conllu(*themed(100)), contexts="window")
    result = lexspace.ablate(space, CLASSES, seeds=1)
    assert set(result.rows.filter(study="spaces")["variant"]) == {"window"}
    assert "--contexts syntax,window,patterns" in result.hints[0]
    with pytest.raises(lexspace.LexspaceError, match="second column"):
        lexspace.ablate(space, list(CLASSES))
