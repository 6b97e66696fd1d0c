"""`frequency`, `words` and `cluster --top`, against counts made by hand."""

import math
from collections import Counter

import pytest
from corpus_samples import build_text, conllu, documents, themed

import lexspace
from lexspace import LexspaceError
from lexspace.cli import main


@pytest.mark.parametrize("key", ["word", "lemma", "pos", "tag", "feats", "deprel"])
def test_frequency_by_what_matched(drawn, key):
    pairs = (pair for own in drawn.sentences for pair in zip(own.words, own.words[1:], strict=False))
    expected = Counter(f"{getattr(one, key)} {getattr(two, key)}" for one, two in pairs if one.lemma == "bank")
    found = lexspace.frequency(drawn.space, '[lemma="bank"] []', key)
    assert dict(found.rows.select("value", "count").iter_rows()) == expected and found.total == expected.total()
    assert found.rows["count"].is_sorted(descending=True)


@pytest.mark.parametrize("key", ["genre", "year", "id"])
def test_frequency_by_metadata_is_a_rate_within_each_value(drawn, key):
    counts, sizes = Counter(), Counter()
    for sentence in drawn.sentences:
        if sentence.metadata["year"] > 1998:
            counts[sentence.metadata[key]] += sum(word.word == "York" for word in sentence.words)
            sizes[sentence.metadata[key]] += len(sentence.words)
    found = lexspace.frequency(drawn.space, "york", key, where="year>1998")
    rates = {value: counts[value] * 1e6 / size for value, size in sizes.items()}
    assert dict(found.rows.select("value", "per_million").iter_rows()) == pytest.approx(rates)
    assert ("<polyline" in found._repr_html_()) == (key == "year") == found.rows["value"].is_sorted()


def test_the_terminal_draws_bars(drawn, capsys):
    assert main(["frequency", drawn.space.name, "bank", "--by", "genre"]) == 0
    assert sum("███" in line for line in capsys.readouterr().out.splitlines()) == 3


def test_a_frequency_list_and_its_phrases(tmp_path):
    sentences = [
        *["Prime=prime/ADJ/2/amod ministers=minister/NOUN/3/nsubj take/VERB/0/root part/NOUN/3/obj ./PUNCT/3/punct"]
        * 3,
        *["points=point/NOUN/0/root of/ADP/3/case view/NOUN/1/nmod"] * 2,
        "take/VERB/0/root a/DET/3/det part/NOUN/1/obj =/NOUN/1/dep",
    ]
    space = build_text(tmp_path, conllu(*sentences).replace("\t\t\tNOUN", "\t=\t=\tNOUN"))
    listed = lexspace.words(space).words.select("word", "count").rows()
    assert listed == [
        ("part", 4),
        ("take", 4),
        ("minister", 3),
        ("prime", 3),
        ("of", 2),
        ("point", 2),
        ("view", 2),
        ("a", 1),
    ]
    assert lexspace.words(space, pos="verbs,ADJ").words["word"].to_list() == ["take", "prime"]
    phrases = lexspace.words(space, phrases=True).words.select("word", "pos", "count").rows()
    assert phrases == [("prime minister", "NOUN", 3), ("take part", "VERB", 3), ("point of view", "NOUN", 2)]
    with pytest.raises(LexspaceError, match="no part of speech"):
        lexspace.words(space, pos="NN")


def test_a_word_that_one_document_repeats_is_no_keyword(tmp_path, small_parts):
    def document(number, genre, extra):
        sentences = [*themed(5, seed=number), *(f"a/DET/2/det {word}/NOUN/0/root" for word in extra)]
        return f"# newdoc id = {genre}{number}\n# genre = {genre}\n" + conllu(*sentences)

    news = [document(at, "news", ["said"] * (at % 3 == 0) + ["quokka"] * 150 * (at == 7)) for at in range(210)]
    space = build_text(tmp_path, "".join(news + [document(at, "blog", []) for at in range(210)]))
    found = lexspace.words(space, where="genre=news", against="genre=blog", pos="NOUN")
    said, quokka = (found.words.filter(word=word).row(0, named=True) for word in ("said", "quokka"))
    assert found.words.filter("significant")["word"].to_list() == ["said"]
    plain = 2 * 70 * math.log((found.tokens + found.tokens_against) / found.tokens)
    assert said["keyness"] == pytest.approx(plain, rel=0.01) and quokka["count"] == 150 and quokka["keyness"] < 3


def test_the_commonest_words_are_clustered_without_a_list(themed_space):
    nouns = lexspace.words(themed_space, pos="NOUN", top=16).words["word"].to_list()
    assert lexspace.cluster(themed_space, top=16, k=4).words.equals(lexspace.cluster(themed_space, nouns, k=4).words)
    verbs = lexspace.cluster(themed_space, top=50, pos="VERB", k=3)
    assert sorted(map(sorted, verbs.clusters["words"]))[0] == ["chase", "feed", "stroke"] and "only 9" in verbs.notes[0]


def test_signs_and_abbreviations_are_not_ranked_as_changed(tmp_path):
    def corpus(adjective):
        signs = [f"{adjective}/ADJ/2/amod {sign}/NOUN/0/root" for sign in (".", "p.", "p", "%", "rock")] * 20
        return documents(themed(200) + signs)

    (tmp_path / "other").mkdir()
    ranked = lexspace.compare(build_text(tmp_path, corpus("ripe")), build_text(tmp_path / "other", corpus("tame")))
    assert "rock" in ranked.words["word"] and not {".", "p.", "p", "%"} & set(ranked.words["word"])
