"""Senses, on a corpus in which the truth is known."""

import random
from collections import Counter

import polars as pl
import pytest
from corpus_samples import TOPICS, build_text, conllu, topical

import lexspace
from lexspace.cli import main


def topics_of(space, word, **options):
    lines = lexspace.lines(space, word, limit=10_000, **options).lines
    return Counter(lines["metadata"].struct.field("topic"))


def sentences_about(topic, size, seed=0):
    draw = random.Random(seed)
    return ["A {} Crane, {} and {}.".format(*draw.sample(TOPICS[topic], 3)) for _ in range(size)]


@pytest.mark.parametrize("birds", [0.6, 0.9])
def test_each_occurrence_gets_its_own_sense_however_unequal_the_shares(tmp_path, small_parts, birds):
    space = build_text(tmp_path, topical(700, seed=1, birds=birds))
    truth = topics_of(space, "crane/NOUN")
    found = lexspace.senses(space, "cranes").senses
    assert found["count"].to_list() == [truth["bird"], truth["site"]]
    for row, topic in zip(found.iter_rows(named=True), ("bird", "site"), strict=True):
        assert topics_of(space, "crane", sense=row["sense"]) == {topic: truth[topic]}
        assert {*row["label"].split(", "), *row["collocates"], *row["neighbours"][:3]} <= set(TOPICS[topic])
        assert all("crane" in own["text"][slice(*own["word_spans"][0])] for own in row["examples"])


def test_a_word_of_one_topic_has_one_sense(topical_space):
    words = [word for own in TOPICS.values() for word in own]
    assert [word for word in words if lexspace.senses(topical_space, f"{word}/NOUN").senses.height > 1] == []


@pytest.mark.parametrize("k", [None, 1, 3])
def test_the_senses_counts_add_up_to_the_words(topical_space, k):
    def counts(**options):
        table = lexspace.sketch(topical_space, "crane", top=99, contexts="syntax", **options).collocates
        return Counter(
            {(relation, word): count for relation, word, count in table["relation", "collocate", "count"].rows()}
        )

    found = lexspace.senses(topical_space, "crane", k).senses
    assert found.height == (k or 2) and found["share"].sum() == pytest.approx(1)
    totals = [lexspace.lines(topical_space, "crane", sense=sense, k=k).total for sense in found["sense"]]
    assert totals == found["count"].to_list()
    for (relation, collocate), count in counts().items():
        options = {"relation": relation, "collocate": collocate, "k": k}
        assert sum(lexspace.lines(topical_space, "crane", sense=n, **options).total for n in found["sense"]) == count
    assert not counts(sense=1, k=k) - counts()


def test_a_subcorpus_has_the_senses_of_the_whole(topical_space):
    expected = topics_of(topical_space, "crane/NOUN", where="half=1")["site"]
    assert lexspace.sketch(topical_space, "crane", sense=2, where="half=1").frequency == expected
    assert lexspace.lines(topical_space, "crane", sense=2, where="topic=bird").total == 0
    assert lexspace.sketch(topical_space, "crane", sense=2, where="topic=bird").collocates.is_empty()
    assert topics_of(topical_space, "the crane", sense=2, where="half=1") == {"site": expected}


@pytest.mark.parametrize("size", [1, 5, 60])
def test_the_users_sentences_keep_their_order(topical_space, tmp_path, size):
    given = [*sentences_about("site", 2 * size), "Nothing here.", *sentences_about("bird", size)]
    (tmp_path / "own.txt").write_text("\r\n\r\n".join(given), "utf-16")
    found = lexspace.senses(topical_space, "cranes", sentences=tmp_path / "own.txt")
    assert found.lines["text"].to_list() == given
    assert found.lines["sense"].to_list() == [1] * 2 * size + [None] + [2] * size
    example = found.senses["examples"][0][0]
    assert example["text"][slice(*example["word_spans"][0])] == "Crane"
    assert any("Nothing here" in note for note in found.notes)


def test_the_corpus_need_not_have_the_word_itself(topical_space):
    given = [text.replace("Crane", "glorp") for topic in ("music", "food") for text in sentences_about(topic, 25)]
    found = lexspace.senses(topical_space, "glorp", sentences=pl.Series(given)).lines["sense"]
    assert found.to_list() == [found[0]] * 25 + [3 - found[0]] * 25


def test_sentences_in_a_script_without_spaces(tmp_path):
    draw, topics = random.Random(0), (["湖水", "羽毛", "飞翔", "鸟巢"], ["工地", "钢铁", "货物", "码头"])
    rows = ["{}/NOUN/2/nsubj {}/VERB/0/root {}/NOUN/2/obj".format(*draw.sample(own, 3)) for own in topics * 60]
    space = build_text(tmp_path, "".join(f"# newdoc\n{conllu(row)}" for row in rows))
    given = ["{}的鹤在{}。".format(*draw.sample(own, 2)) for own in topics * 20]
    found = lexspace.senses(space, "鹤", 2, sentences=given).lines["sense"]
    assert found.to_list() == [found[0], 3 - found[0]] * 20


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("lines SPACE crane --sense 3", "has 2 senses, so no sense 3"),
        ("sketch SPACE crane --sense 0", "so no sense 0"),
        ("lines SPACE crane -k 3", "-k goes with --sense"),
        ("senses SPACE crane -k 0", "k must be from 1"),
        ("sketch SPACE crane heron --sense 1", "takes no sense"),
        ("senses starter bank", "keeps no sentences"),
        ("senses SPACE heron --sentences OWN", "is in none of the 1 sentence"),
        ("senses SPACE crane --sentences OWN", "Is it their language"),
    ],
)
def test_mistakes_are_named(topical_space, tmp_path, capsys, command, message):
    (tmp_path / "own.txt").write_text("Der crane fliegt.")
    names = {"SPACE": str(topical_space.store.folder), "OWN": str(tmp_path / "own.txt")}
    assert main([names.get(word, word) for word in command.split()]) == 2
    assert message in capsys.readouterr().err


def test_sentences_come_from_a_table_and_a_phrase_may_be_inflected(topical_space, tmp_path):
    given = ["The cranes nest in a marsh.", "The crane and a steel winch."]
    pl.DataFrame({"id": [1, 2], "sentence": given, "gold": ["a", "b"]}).write_csv(tmp_path / "own.csv")
    found = lexspace.senses(topical_space, "the crane", 2, sentences=tmp_path / "own.csv").lines
    assert found["text"].to_list() == given and set(found["sense"]) == {1, 2}
