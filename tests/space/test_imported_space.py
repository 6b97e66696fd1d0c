import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array

from lexspace import LexspaceError, Space, load
from lexspace.space.imported import ImportedSpace


def one_hot(*names):
    return Space.from_arrays(names, np.eye(len(names)))


def test_lookup_prefers_the_exact_spelling_then_the_first():
    space = one_hot("TURKEY", "turkey", "New_York", "cafe\u0301")
    found = space.vectors(["turkey", "Turkey", "new york", "café", "absent"])
    assert found.matrix.argmax(axis=1).tolist() == [1, 0, 2, 3]
    assert (found.missing, found.approximate) == (["absent"], {"Turkey": "TURKEY", "new york": "New_York"})


def test_keys_with_a_part_of_speech():
    space = one_hot("run/VERB", "run/NOUN", "cat_NOUN", "Malcolm_X")
    assert [space[name].argmax() for name in ("run", "run/NOUN", "run-n", "run_V", "cat")] == [0, 1, 1, 0, 2]
    assert space.vectors(["run", "cat", "cat"]).matrix.argmax(axis=1).tolist() == [1, 2, 2]
    assert "Malcolm" not in space


def test_a_bare_key_is_not_shadowed_by_a_tagged_one():
    space = one_hot("run", "run/VERB", "walk", "walk/NOUN")
    assert space.vectors(["run", "walk", "run-v", "walk-n", "run-n"]).matrix.argmax(axis=1).tolist() == [0, 2, 1, 3, 0]


@pytest.mark.parametrize(
    ("phrase", "vector"),
    [
        ("Guinea-Bissau", [0.5, 0.5, 0, 0]),
        ("Guinea, (Bissau) & St.", [1 / 3, 1 / 3, 1 / 3, 0]),
        ("Guinea of the Bissau", [0.5, 0.5, 0, 0]),
        ("Equatorial Guinea", None),
        ("Guinea-00045", None),
        ("Papua New Guinea", None),
        ("absent-n", None),
        ("...", None),
    ],
)
def test_a_phrase_is_the_mean_of_its_tokens_if_no_telling_one_is_missing(phrase, vector):
    names = ["Guinea", "Bissau", "St.", "n"]
    for space in (one_hot(*names), ImportedSpace(names, csr_array(np.eye(4)))):
        if vector is None:
            assert phrase not in space
        else:
            np.testing.assert_allclose(space[phrase], vector)
            assert phrase in space.vectors([phrase]).approximate


def test_zero_and_nan_rows_are_no_vectors():
    matrix = np.array([[1, 0], [0, 0], [np.nan, 1], [1, 1], [np.inf, 1]])
    space = Space.from_arrays(["a", "zero", "nan", "b", "inf"], matrix)
    assert space.vectors(space).missing == ["zero", "nan", "inf"]
    assert [word for word, _ in space.most_similar("a")] == ["b"]
    assert "a zero" not in space
    assert np.isnan(matrix[2, 0]), "the caller's array is left alone"
    with pytest.raises(LexspaceError, match="no vector"):
        space.most_similar("zero")


def test_the_first_of_duplicate_keys_is_kept(caplog):
    space = Space.from_arrays(["a", "b", "a"], [[1, 0], [1, 1], [0, 1]])
    assert (len(space), space["a"].tolist()) == (2, [1, 0])
    assert [word for word, _ in space.most_similar("b")] == ["a"]
    assert "come again" in caplog.text


def test_neighbours_agree_with_plain_cosines():
    matrix = np.random.default_rng(0).normal(size=(300, 8))
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    order = np.argsort(-unit @ unit[7])[1:6]
    found = Space.from_arrays([f"w{row}" for row in range(300)], matrix).most_similar("w7", 5, recipe="paper")
    assert found.neighbours["word"].to_list() == [f"w{row}" for row in order]
    np.testing.assert_allclose(found.neighbours["similarity"], unit[order] @ unit[7])


def test_sparse_neighbours_name_their_shared_contexts():
    matrix = csr_array([[1.0, 2, 0], [1, 3, 1], [0, 0, 1]])
    space = ImportedSpace(["cat", "dog", "car"], matrix, columns=["purr", "pet", "loud"])
    assert space.most_similar("cat").neighbours.select("word", "shared").rows() == [("dog", ["pet", "purr"])]


def test_a_miss_suggests_near_words():
    with pytest.raises(LexspaceError, match="Did you mean: violin"):
        one_hot("violin", "piano")["voilin"]


@pytest.mark.parametrize("matrix", [[[1, 2]], [1, 2], [[1], [1, 2]], [["a"], ["b"]], np.zeros((2, 0))])
def test_a_wrong_matrix_is_refused(matrix):
    with pytest.raises(LexspaceError, match="the vectors"):
        Space.from_arrays(["a", "b"], matrix)


def test_loading_is_light():
    code = "import sys, lexspace.formats.loading; print({'numba', 'scipy', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_spacy_pipeline(tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.to_disk(tmp_path / "bare")
    for word, vector in {"cat": [1, 0], "agent": [0, 1], "dog": [2, 1]}.items():
        nlp.vocab.set_vector(word, np.array(vector, np.float32))
    nlp.vocab.vectors.add(nlp.vocab.strings.add("Cat"), row=nlp.vocab.vectors.find(key="cat"))
    nlp.to_disk(tmp_path / "model")
    space = load(f"spacy:{tmp_path / 'model'}")
    assert space.vectors(["agent", "Cat"]).matrix.tolist() == [[0, 1], [1, 0]]
    assert [word for word, _ in space.most_similar("Cat")] == ["dog", "agent"]
    with pytest.raises(LexspaceError, match="no word vectors"):
        load(f"spacy:{tmp_path / 'bare'}")
    with pytest.raises(LexspaceError, match="spacy download absent_model"):
        load("spacy:absent_model")


def test_floret_vectors_cover_any_word(tmp_path):
    import spacy

    nlp = spacy.blank("en")
    table = np.random.default_rng(0).normal(size=(50, 4)).astype(np.float32)
    nlp.vocab.vectors = spacy.vectors.Vectors(data=table, mode="floret", minn=2, maxn=3)
    nlp.to_disk(tmp_path)
    np.testing.assert_allclose(load(f"spacy:{tmp_path}")["unseen"], nlp.vocab.get_vector("unseen"))


def test_a_name_that_only_looks_tagged_is_not_taken_for_its_stem():
    space = Space.from_arrays(["Charles", "V", "USB", "A", "good", "red", "old"], np.eye(7))
    assert space.vectors(["Charles_V", "USB-A"]).approximate == {"Charles_V": "Charles + V", "USB-A": "USB + A"}
    found = space.vectors(["good-a", "red-a", "old-a"])
    assert found.approximate == {} and np.array_equal(found.matrix, np.eye(7)[4:])
