import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.sparse import csr_array

from lexspace import LexspaceError, Space, load
from lexspace.formats.export import export
from lexspace.space.imported import ImportedSpace

KEYS = ["New York", "run/VERB", "42", "#é", '"']
MATRIX = (np.random.default_rng(0).normal(size=(5, 3)) * [1e-9, 1, 1e9]).astype(np.float32)
SPACE = Space.from_arrays(KEYS, MATRIX)


@pytest.mark.parametrize("name", ["v.txt", "v.VEC.gz", "v.bin", "v.bin.zst", "v.npz", "v.npz.gz", "v.mat", "v.mat.xz"])
def test_an_export_loads_back_exactly(tmp_path, name):
    written = export(SPACE, tmp_path / name)
    assert (written.words, written.contexts) == (5, 3)
    np.testing.assert_array_equal(load(tmp_path / name).vectors(["New York", "run", *KEYS[2:]]).matrix, MATRIX)


@pytest.mark.parametrize("format", ["text", "binary"])
def test_gensim_opens_an_export_and_we_open_its_own(tmp_path, format):
    export(SPACE, tmp_path / "ours", format=format)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "ours", binary=format == "binary")
    assert theirs.index_to_key == ["New_York", *KEYS[1:]]
    theirs.save_word2vec_format(tmp_path / "theirs", binary=format == "binary")
    np.testing.assert_array_equal(load(tmp_path / "theirs").all_vectors()[1], MATRIX)


def test_a_word_list_chooses_rows_and_gives_classes(tmp_path):
    written = export(SPACE, tmp_path / "v.mat", words={"42": "number", "absent": "none", "new york": "city"})
    assert (written.missing, written.approximate) == (["absent"], {"new york": "New York"})
    back = load(tmp_path / "v.mat")
    assert (list(back), back.word_list().classes) == (["42", "new york"], ["number", "city"])
    with pytest.raises(LexspaceError, match="rclass is in the way"):
        export(SPACE, tmp_path / "v.mat")


def test_a_sparse_matrix_keeps_empty_rows_and_drops_unused_columns(tmp_path):
    matrix = csr_array([[0, 0, 2.5], [1, 0, 3], [0, 0, 0]])
    export(ImportedSpace(["a", "b", "c"], matrix, columns=["x", "y", "z"]), tmp_path / "v.mat")
    assert (tmp_path / "v.mat").read_text() == "3 2 3\n2 2.5\n1 1.0 2 3.0\n\n"
    assert (tmp_path / "v.mat.clabel").read_text() == "x\nz\n"
    assert list(load(tmp_path / "v.mat")) == ["a", "b", "c"]


def test_triples_load_back(tmp_path):
    (tmp_path / "in.csv").write_text('cat,purr,3\ncat,pet,2\n=dog,pet,4\n"#1",bark,1\n')
    written = export(tmp_path / "in.csv", tmp_path / "once.tsv")
    export(tmp_path / "once.tsv", tmp_path / "twice.tsv")
    lines = sorted((tmp_path / "twice.tsv").read_text().splitlines()[1:])
    assert lines == ['"#1"\t"bark"\t1', "'=dog\tpet\t4", "cat\tpet\t2", "cat\tpurr\t3"]
    assert (written.words, written.contexts) == (3, 3)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.npz", "v.mat"])
@pytest.mark.parametrize("words", [None, ["cat", "dog"]])
def test_counts_are_exported_as_vectors(tmp_path, name, words):
    (tmp_path / "in.csv").write_text("cat,purr,9\ncat,pet,8\ndog,pet,8\ndog,bark,9\ncar,honk,9\ncar,drive,20\n")
    export(tmp_path / "in.csv", tmp_path / name, words=words)
    assert load(tmp_path / name).most_similar("cat")[0][0] == "dog"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("v.txt", {}, "would overwrite the input"),
        ("v.json", {}, "cannot tell the format"),
        ("v.out", {"format": "json"}, "no format 'json'"),
        ("v.tsv", {}, "triples hold counts"),
        ("v.bin", {"words": ["absent"]}, "none of the words"),
    ],
)
def test_a_wrong_request_writes_nothing(tmp_path, name, options, message):
    export(SPACE, tmp_path / "v.txt")
    with pytest.raises(LexspaceError, match=message):
        export(load(tmp_path / "v.txt"), tmp_path / name, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["v.txt"]
