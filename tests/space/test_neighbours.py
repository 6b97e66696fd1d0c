"""Topic vectors, neighbours of several words, and the one similarity."""

import random
from itertools import combinations

import numpy as np
import pytest
from corpus_samples import NOUNS, TOPICS, build_text, conllu, documents, themed, topical, zipfian
from scipy.stats import spearmanr

import lexspace
from lexspace import LexspaceError, Recipe, Space

TOPIC_OF = {word: topic for topic, words in TOPICS.items() for word in words}


@pytest.fixture(scope="module")
def starter():
    return lexspace.load("starter")


@pytest.mark.parametrize("sentences", [True, False])
def test_related_words_share_a_topic_and_are_explained_by_it(tmp_path, sentences):
    space = build_text(tmp_path, topical(300), sentences=sentences)
    for word in TOPICS["music"] + TOPICS["food"]:
        found = space.most_similar(word, 7, recipe="topic")
        assert {TOPIC_OF[other] for other in [*dict(found), *found.neighbours["shared"].explode()]} == {TOPIC_OF[word]}
        assert any("collocates" in note for note in found.notes) != sentences


def test_a_vector_made_on_demand_equals_the_prepared_one(tmp_path, small_parts, monkeypatch):
    folder = build_text(tmp_path, zipfian(600)).store.folder
    words = list(lexspace.load(folder))
    prepared = lexspace.load(folder).vectors(words, "topic")
    monkeypatch.setattr("lexspace.space.topics.topics.Topics.place_of_word", np.full(10_000, -1))
    on_demand = lexspace.load(folder).vectors(words, "topic")
    assert len(prepared.names) > 300
    np.testing.assert_allclose(on_demand.matrix, prepared.matrix, atol=1e-4)


def test_function_words_and_phrases_have_topic_vectors(topical_space):
    assert topical_space.vectors(["in", "the violin"], "topic").missing == []
    assert TOPIC_OF[topical_space.most_similar("the violin", recipe="topic")[0][0]] == "music"


def test_seeds_find_the_rest_of_their_class(themed_space):
    for nouns in NOUNS.values():
        for seeds in combinations(nouns, 2):
            found = themed_space.most_similar(list(seeds), 3)
            assert {*dict(found), *seeds} == set(nouns)
            assert found.defining["words"].to_list()[0] == list(seeds)


@pytest.mark.parametrize("recipe", [Recipe(), "paper", "topic", Recipe(topic=0.4)])
def test_one_similarity_for_neighbours_pairs_and_ratings(themed_space, recipe):
    for word in ("cat", "plum", "drill"):
        found = dict(
            themed_space.most_similar(f"{word}/NOUN", 3, recipe=recipe).neighbours["word", "similarity"].rows()
        )
        rated = lexspace.evaluate(themed_space, [(word, other, at) for at, other in enumerate(found)], recipe=recipe)
        assert rated.pairs["similarity"].to_list() == pytest.approx(list(found.values()), abs=1e-4)
        for other, similarity in found.items():
            assert themed_space.similarity(word, other, recipe=recipe) == pytest.approx(similarity, abs=1e-4)


def test_an_analogy_is_the_cosine_with_the_sum(starter):
    found = starter.most_similar("king - man + woman", 5)
    assert (found.words, found.minus) == (["king", "woman"], ["man"])
    rows = starter.vectors(
        ["king/NOUN", "woman/NOUN", "man/NOUN", *(f"{w}/{p}" for w, p in found.neighbours["word", "pos"].rows())]
    )
    matrix = rows.compact().matrix.toarray()
    total = matrix[0] + matrix[1] - matrix[2]
    assert found.neighbours["similarity"].to_numpy() == pytest.approx(
        matrix[3:] @ total / np.linalg.norm(total), abs=1e-4
    )


@pytest.mark.parametrize("seed", range(5))
def test_imported_vectors_answer_as_in_gensim(seed):
    models = pytest.importorskip("gensim.models")
    draw, words = random.Random(seed), [f"w{row}" for row in range(60)]
    matrix = np.random.default_rng(seed).normal(size=(60, 8)).astype(np.float32)
    ours, theirs = Space.from_arrays(words, matrix), models.KeyedVectors(8)
    theirs.add_vectors(words, matrix)
    one, two, three, four = draw.sample(words, 4)
    for asked in (
        {"positive": [one, two]},
        {"positive": [one, two], "negative": [three]},
        {"positive": [one, matrix[0]]},
    ):
        assert dict(ours.most_similar(**asked)) == pytest.approx(dict(theirs.most_similar(**asked)), abs=1e-5)
    assert dict(ours.similar_by_vector(matrix[3])) == pytest.approx(dict(theirs.similar_by_vector(matrix[3])), abs=1e-5)
    assert ours.similarity(one, two) == pytest.approx(theirs.similarity(one, two), abs=1e-5)
    assert ours.doesnt_match([one, two, three, four]) == theirs.doesnt_match([one, two, three, four])


def test_dense_cosines_follow_the_similarity_and_cross_parts_of_speech(starter):
    seeds = [f"{word}/NOUN" for word in ("violin", "dog", "river", "law")]
    pairs = [(word, f"{other}/NOUN") for word in seeds for other, _ in starter.most_similar(word, 200)[::20]]
    cosines = [starter[word] @ starter[other] for word, other in pairs]
    assert spearmanr(cosines, [starter.similarity(*pair) for pair in pairs]).statistic > 0.8
    assert max(cosines) < 0.95
    for verb, near, far in (("eat", "food", "violin"), ("sing", "song", "iron"), ("sail", "ship", "poem")):
        assert starter.similarity(f"{verb}/VERB", f"{near}/NOUN") > 0.15 + starter.similarity(
            f"{verb}/VERB", f"{far}/NOUN"
        )
    assert starter.similar_by_vector(starter["violin"], 1)[0] == ("violin", pytest.approx(1, abs=1e-4))


def test_an_export_reads_a_list_in_one_part_of_speech(starter, tmp_path):
    lexspace.export(starter, tmp_path / "all.npz")
    exported = lexspace.load(tmp_path / "all.npz")
    for words in ("walk run swim jump fly drink eat", "song dance play poem novel opera"):
        expected = starter.vectors(words.split(), dense=True).matrix
        np.testing.assert_allclose(exported.vectors(words.split()).matrix, expected, atol=1e-4)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda space: space.most_similar("cat", negative="cat"), "cancel each other"),
        (lambda space: space.most_similar(["cat", "qwerty"]), "'qwerty' is not in"),
        (lambda space: space.most_similar(negative="cat"), "at least one word"),
        (lambda space: space.most_similar(["cat"], ["dog"]), "negative="),
        (lambda space: space.similar_by_vector([1, 2]), "400 finite numbers"),
        (lambda space: space.most_similar("cat", recipe="topic", contexts="II"), "takes no contexts"),
        (lambda space: space.doesnt_match(["cat", "dog"]), "list of 3"),
    ],
)
def test_mistakes_are_named(themed_space, ask, message):
    with pytest.raises(LexspaceError, match=message):
        ask(themed_space)


def test_a_pair_keeps_two_parts_of_speech_unless_they_share_one(tmp_path):
    sentences = ["We/PRON/2/nsubj eat/VERB/0/root food/NOUN/2/obj"] * 99 + ["good/ADJ/2/amod eat/NOUN/0/root"]
    space = build_text(tmp_path, conllu(*sentences))
    assert [match.entries[0].pos for match in space.lookup(["eat", "food"])] == ["VERB", "NOUN"]


def test_lists_and_sums_as_people_type_them(starter):
    assert starter.most_similar("violin, flute").words == ["violin", "flute"]
    assert starter.most_similar("king -man +woman").minus == ["man"]
    assert list(starter.most_similar(["violin", "violin"])) == list(starter.most_similar("violin"))
    assert "another part of speech" in starter.most_similar(["violin", "flute", "happy"]).notes[0]


def test_what_an_earlier_release_prepared_is_removed(tmp_path):
    space = build_text(tmp_path, documents(themed(200)))
    (earlier := space.store.folder / "cache" / ("0" * 20)).mkdir(parents=True)
    (mine := space.store.folder / "cache" / "mine").mkdir()
    space.most_similar("cat")
    assert not earlier.exists() and mine.exists()


def test_neighbours_do_not_depend_on_how_the_words_are_reduced_in_blocks(tmp_path, monkeypatch):
    for name in "ab":
        (tmp_path / name).mkdir()
    whole, in_blocks = (build_text(tmp_path / name, documents(themed(400))) for name in "ab")
    expected = {word: whole.most_similar(word).neighbours for word in whole}
    monkeypatch.setattr("lexspace.space.vectoriser._BLOCK_BOUNDS", (0, 2, 5, 100_000))
    assert all(in_blocks.most_similar(word).neighbours.equals(table) for word, table in expected.items())
