from math import log, log2, sqrt

import numpy as np
import pytest
from corpus_samples import CLASSES, build_text, conllu, themed, triples

import lexspace
from lexspace import LexspaceError, Recipe


def unreduced(**parts):
    return Recipe(**{"kin": 0, "dimensions": 0} | parts)


def weights(space, word, recipe):
    found = space.vectors([word], recipe)
    return dict(zip(found.contexts(found.named.indices), found.named.data, strict=True))


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    """cat is fed 6 times and seen twice; Rex, a name, is fed twice and seen 10 times. Adjectives must not count."""
    pairs = (
        [("feed", "cat/NOUN")] * 6
        + [("see", "cat/NOUN")] * 2
        + [("feed", "Rex/PROPN")] * 2
        + [("see", "Rex/PROPN")] * 10
    )
    sentences = [f"{verb}/VERB/0/root old/ADJ/3/amod {noun}/1/obj" for verb, noun in pairs]
    return build_text(tmp_path_factory.mktemp("worked"), conllu(*sentences), contexts="syntax,window")


G = 2 * (6 * log(6 / 3.2) + 2 * log(2 / 4.8) + 2 * log(2 / 4.8) + 10 * log(10 / 7.2))


@pytest.mark.parametrize(
    ("weight", "fed", "seen"),
    [
        ("count", 6, 2),
        ("t", 2.8 / sqrt(6), -2.8 / sqrt(2)),
        ("t+", 2.8 / sqrt(6), 0),
        ("z+", 2.8 / sqrt(3.2), 0),
        ("g", G, G),
        ("ppmi", log2(6 / 3.2), 0),
        ("dpmi", log2(6 / 3.2) ** 1.25 * 6**0.25, 0),
        ("logdice", 14 + log2(12 / 16), 14 + log2(4 / 20)),
    ],
)
@pytest.mark.parametrize("contexts", ["II", "II,window"])
def test_weights_match_a_worked_example(worked, contexts, weight, fed, seen):
    found = weights(worked, "cat", unreduced(contexts=contexts, weight=weight))
    assert (found["object_of:feed"], found.get("object_of:see", 0)) == pytest.approx((fed, seen))


def test_unknown_choices_name_the_known_ones(worked):
    for options, cause in [
        ({"contexts": "XIII"}, "no context 'XIII'.*XII"),
        ({"contexts": "patterns"}, "Build it with --contexts patterns"),
        ({"weight": "tfidf"}, "ppmi"),
        ({"recipe": "best"}, "default, paper"),
    ]:
        with pytest.raises(LexspaceError, match=cause):
            worked.most_similar("cat", **options)


@pytest.mark.parametrize("recipe", ["paper", "default"])
def test_neighbours_are_the_highest_cosines(themed_space, recipe):
    nouns = [*CLASSES, "spring"]
    found = themed_space.vectors(nouns, lexspace.space.recipe.choose_recipe(recipe))
    matrix = found.matrix.toarray()
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    expected = sorted(zip(matrix[1:] @ matrix[0], found.names[1:], strict=True), reverse=True)[:4]
    result = themed_space.most_similar("cat", 4, recipe=recipe)
    assert [word for word, _ in result] == [word for _, word in expected]
    assert [cosine for _, cosine in result] == pytest.approx([cosine for cosine, _ in expected], abs=1e-5)
    counts = triples(themed_space)
    for word, shared in result.neighbours.select("word", "shared").iter_rows():
        assert shared and all(counts["cat", context] and counts[word, context] for context in shared)


def test_the_reduction_is_the_truncated_svd(themed_space):
    nouns = [*CLASSES, "spring"]
    full = themed_space.vectors(nouns, unreduced()).matrix.toarray()
    left, values, _ = np.linalg.svd(full / np.linalg.norm(full, axis=1, keepdims=True), full_matrices=False)
    expected = left[:, :4] * values[:4]
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    reduced = themed_space.vectors(nouns, Recipe(kin=0, dimensions=4, first_order=0)).matrix
    assert reduced @ reduced.T == pytest.approx(expected @ expected.T, abs=1e-3)


def test_a_large_space_is_reduced_alike_for_few_words_and_for_all(tmp_path):
    draw = np.random.default_rng(0)
    rows = [f"w{w}\tc{w % 7}_{c}\t{1 + c % 3}\n" for w in range(3500) for c in draw.choice(60, 8, replace=False)]
    (tmp_path / "counts.tsv").write_text("word\tcontext\tcount\n" + "".join(rows))
    space = lexspace.load(tmp_path / "counts.tsv")
    keys, matrix = space.all_vectors()
    assert matrix[keys.index("w10")] == pytest.approx(space["w10"], abs=1e-4)
    assert all(int(word[1:]) % 7 == 3 for word, _ in space.most_similar("w10"))


def test_lookup(tmp_path):
    nouns = ["run/NOUN", "cat/NOUN", "turkey/NOUN", "Turkey/PROPN", "Turkey/PROPN"]
    sentences = [f"see/VERB/0/root {noun}/1/obj" for noun in nouns] + ["cat/NOUN/2/nsubj run/VERB/0/root"] * 3
    space = build_text(tmp_path, conllu(*sentences, "New/PROPN/2/compound York/PROPN/3/nsubj run/VERB/0/root"))

    def found(*names):
        return [f"{match.key}/{match.entries[0].pos}" for match in space.lookup(names)]

    assert found("run") == found("run_V") == found("run-v") == found("RUN/verb") == ["run/VERB"]
    assert found("run", "cat") == ["run/NOUN", "cat/NOUN"]
    assert found("turkey", "Turkey", "TURKEY", "new_york") == [
        "turkey/NOUN",
        "Turkey/PROPN",
        "Turkey/PROPN",
        "New York/PROPN",
    ]
    assert "cat/VERB" not in space
    with pytest.raises(KeyError, match=r"Did you mean: [Tt]urkey"):
        space["turky"]


@pytest.mark.parametrize("recipe", ["paper", "default"])
def test_exported_triples_are_the_same_space(themed_space, tmp_path, recipe):
    lexspace.export(themed_space, tmp_path / "counts.tsv")
    again = lexspace.load(tmp_path / "counts.tsv")
    assert triples(again) == triples(themed_space)
    assert dict(again.most_similar("cat", 4, recipe=recipe)) == pytest.approx(
        dict(themed_space.most_similar("cat", 4, recipe=recipe)), abs=1e-5
    )


def test_a_dense_export_holds_the_words_that_the_recipe_has_contexts_for(themed_space, tmp_path):
    lexspace.export(themed_space, tmp_path / "nouns.npz", recipe="paper")
    assert set(lexspace.load(tmp_path / "nouns.npz")) == {*CLASSES}
    targeted = build_text(tmp_path, conllu(*themed(100)), targets=["cat", "dog", "pear"])
    lexspace.export(targeted, tmp_path / "targets.npz")
    assert lexspace.load(tmp_path / "targets.npz").most_similar("cat")[0][0] == "dog"
