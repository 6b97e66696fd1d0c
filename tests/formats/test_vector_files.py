import gzip
import io
import lzma
import pickle
import random

import numpy as np
import polars as pl
import pytest

from lexspace import LexspaceError, load

KEYS = ["<s>", "42", "café", "a\u00a0b", '"', "NA"]
MATRIX = np.random.default_rng(0).normal(size=(6, 4)).astype(np.float32)
FRAME = pl.DataFrame({"word": KEYS}).hstack(pl.from_numpy(MATRIX, schema=list("abcd")))


def text(between=" ", end="\n"):
    return "".join(between.join([key, *map(str, row)]) + end for key, row in zip(KEYS, MATRIX, strict=True)).encode()


def binary(end=b"\n"):
    return b"6 4\n" + b"".join(key.encode() + b" " + row.tobytes() + end for key, row in zip(KEYS, MATRIX, strict=True))


def saved(save, *arguments, **named):
    save(file := io.BytesIO(), *arguments, **named)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    paths = (tmp_path / f"vectors{number}" for number in range(10_000))

    def read(content):
        (path := next(paths)).write_bytes(content)
        return load(path)

    return read


FORMS = {
    "word2vec text": b"6 4\n" + text(),
    "fastText": b"6 4\n" + text(end=" \n"),
    "GloVe": text(),
    "Windows": b"\xef\xbb\xbf6 4\r\n" + text(end="\r\n\r\n"),
    "no last newline": text().rstrip(),
    "tabs": text("\t"),
    "gzip text": gzip.compress(text()),
    "binary": binary(),
    "binary without newlines": binary(b""),
    "xz binary": lzma.compress(binary()),
    "npz": saved(np.savez, words=KEYS, vectors=MATRIX),
    "compressed npz": saved(np.savez_compressed, np.asfortranarray(MATRIX), np.array(KEYS)),
    "npz of one array a word": saved(np.savez, **dict(zip(KEYS, MATRIX, strict=True))),
    "CSV": saved(FRAME.write_csv),
    "CSV without a header": saved(FRAME.write_csv, include_header=False),
    "TSV as pandas writes it": b"\t0\t1\t2\t3\n" + text("\t"),
    "Parquet": saved(FRAME.write_parquet),
    "Parquet with lists": saved(pl.DataFrame({"embedding": MATRIX.tolist(), "title": KEYS}).write_parquet),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(read, form):
    space = read(FORMS[form])
    keys, matrix = space.all_vectors()
    assert keys == KEYS and space.has_names
    np.testing.assert_array_equal(matrix, MATRIX)
    np.testing.assert_array_equal(space.vectors(["NA", "42", "NA"]).matrix, MATRIX[[5, 1, 5]])
    assert space.vectors(["absent"]).matrix.shape == (0, 4)


@pytest.mark.parametrize(
    "content", [saved(np.save, MATRIX), saved(np.savetxt, MATRIX), b"6 4\n" + saved(np.savetxt, MATRIX)], ids=len
)
def test_rows_without_names_go_by_position(read, content):
    space = read(content)
    assert not space.has_names and list(space) == list("012345")
    np.testing.assert_array_equal(space["2"], MATRIX[2])


@pytest.mark.parametrize("header", [b"", b"6 2\n"])
def test_keys_with_spaces(read, header):
    keys = ["cat", ". . .", "New York", "Apollo 11", "Web 2.0", "dog"]
    lines = b"".join(f"{key} 0.125 -1.375\n".encode() for key in keys)
    assert list(read(header + lines)) == keys


def test_a_key_cut_inside_a_character(read):
    for content in (b"1 2\ncaf\xc3 1 2\n", b"1 2\ncaf\xc3 " + np.float32([1, 2]).tobytes()):
        assert list(read(content)) == ["caf\ufffd"]


def test_numbers_are_parsed_as_python_parses_them(read):
    rng = random.Random(0)
    styles = ["{!r}", "{:.3f}", "{:+.6E}", "{:.25f}", "{:.0f}.", "{:g}"]
    rows = [[rng.choice(styles).format(rng.gauss() * 10 ** rng.randint(-30, 30)) for _ in range(50)] for _ in range(40)]
    space = read("".join(f"w{at} {' '.join(row)}\n" for at, row in enumerate(rows)).encode())
    np.testing.assert_array_equal(space.all_vectors()[1], np.array(rows, float).astype(np.float32))


def test_files_of_many_chunks(read):
    matrix = np.random.default_rng(0).integers(1, 99, (30_000, 20)).astype(np.float32)
    rows = list(enumerate(matrix))
    as_text = "".join(f"w{at} {' '.join(map(str, row.tolist()))}\n" for at, row in rows).encode()
    for content in (as_text, b"30000 20\n" + b"".join(b"w%d %b" % (at, row.tobytes()) for at, row in rows)):
        keys, found = read(content).all_vectors()
        assert keys == [f"w{at}" for at, _ in rows]
        np.testing.assert_array_equal(found, matrix)


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("header", [True, False])
def test_a_large_table_of_vectors(read, separator, header):
    matrix = np.random.default_rng(0).normal(size=(5000, 100)).astype(np.float32)
    keys = [f"item {at}" for at in range(4999)] + ['5", long' if separator == "," else "a, b"]
    frame = pl.from_numpy(matrix).insert_column(0, pl.Series("name", keys))
    space = read(saved(frame.write_csv, separator=separator, include_header=header))
    assert list(space) == keys
    np.testing.assert_array_equal(space.all_vectors()[1], matrix)


def test_ids_and_a_pandas_index_are_not_dimensions(read):
    assert read(b"17,0.5,0.25\n4,0.5,1.5\n")["4"].tolist() == [0.5, 1.5]
    indexed = FRAME.with_columns(__index_level_0__=pl.Series([9, 7, 5, 3, 2, 1]))
    np.testing.assert_array_equal(read(saved(indexed.write_parquet)).all_vectors()[1], MATRIX)


def test_nan_rows_are_missing(read):
    assert read(b"a 1 2\nb nan -NaN\nc 0 0\nd -inf 1\n").vectors(list("abcd")).missing == list("bcd")


SPARSE = b"3 4 3\n1 2 4 0.5\n\n 2 1\n"


def test_a_cluto_matrix_and_its_labels(tmp_path):
    (tmp_path / "x.mat.xz").write_bytes(lzma.compress(SPARSE))
    assert not load(tmp_path / "x.mat.xz").has_names
    for kind, labels in {"rlabel": "cat\ncat\ndog\n", "clabel": "a\nb\nc\nd\n", "rclass": "x\r\ny\r\nx\r\n"}.items():
        (tmp_path / f"x.mat.{kind}").write_text(labels)
    space = load(tmp_path / "x.mat.xz")
    keys, matrix = space.all_vectors(dense=False)
    assert (keys, space.word_list().classes) == (["cat", "cat (2)", "dog"], ["x", "y", "x"])
    assert matrix.toarray().tolist() == [[2, 0, 0, 0.5], [0, 0, 0, 0], [0, 1, 0, 0]]
    found = space.vectors(["cat"])
    assert found.contexts(found.named.indices) == ["a", "d"]
    (tmp_path / "x.mat.rclass").write_text("x\n")
    with pytest.raises(LexspaceError, match="rclass holds 1 labels"):
        load(tmp_path / "x.mat.xz")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"<html><body>Not found", "web page"),
        (b"7 4\n" + text(), "6 rows, but its header announces 7"),
        (b"7 4\n", "0 rows, but its header announces 7"),
        (text() + b"cut 0.25 0.1", "line 7: 2 numbers, where a row has 4"),
        (text() + b"long 0.25 0.25 0.25 0.25 0.25\n", "line 7: 5 numbers"),
        (text() + b"bad 1 2 3x 4\n", "line 7: '3x' is not a number"),
        (b"word,a,b,c\nx,1,2,3\ny,1,2\n", "line 3: 2 numbers"),
        (binary()[:-5], "truncated.*vector 6"),
        (b"99999999999999 300\n", "limits"),
        (b"5 99999999999\n", "limits"),
        (SPARSE.replace(b"4 0.5", b"5 0.5"), "line 2: '5' is not a column from 1 to 4"),
        (SPARSE.replace(b" 2 1", b" 2 x"), "line 4: 'x' is not a finite number"),
        (SPARSE.replace(b" 2 1", b" 2"), "line 4: a row is pairs"),
        (saved(np.save, MATRIX)[:-1], "truncated"),
        (saved(np.savez, words=np.array(KEYS, object), vectors=MATRIX), "pickled"),
        (pickle.dumps({}), "pickle"),
        (b"cat\tpurr\t3\ndog\tbark\t-1\n", "line 2: a triple needs"),
        (b"1\tCats\tcat\tNOUN\tNNS\t_\t0\troot\t_\t_\n", "lexspace build"),
        (
            b"It was late, and the cats, all of them, were asleep.\nNobody came to the door that night.\n",
            "lexspace build",
        ),
        (b"cat\ndog\n", "not a space"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_gets_a_message(read, content, message):
    with pytest.raises(LexspaceError, match=rf"vectors0.*{message}"):
        read(content).all_vectors()


@pytest.mark.parametrize("form", ["word2vec text", "GloVe", "tabs", "binary", "npz", "compressed npz", "npy", "CLUTO"])
def test_damaged_files_give_vectors_or_a_message(read, form):
    rng = random.Random(form)
    for _ in range(100):
        content = bytearray((FORMS | {"npy": saved(np.save, MATRIX), "CLUTO": SPARSE})[form])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content) + 1)
            noise = bytes(rng.choices(b" \t\n\r-+.e0199\0\xff", k=rng.choice([0, 1, 1, 4])))
            content[at : at + rng.choice([0, 1, 1, 1, 5, 999])] = noise
        try:
            space = read(content)
            if space.info().kind not in ("vectors", "matrix"):  # what is left reads as triples
                continue
            keys, matrix = space.all_vectors()
        except LexspaceError as error:
            assert "vectors" in str(error)
        else:
            assert matrix.shape == (len(keys), space.info().contexts) and np.isfinite(matrix).all()


def test_the_compiled_parser_accepts_what_float_does_and_stays_inside_its_span():
    from lexspace.formats.scanning import parse_rows

    rng = random.Random(0)
    for _ in range(3000):
        field = "".join(rng.choices("0123456789+-.eE", k=rng.randint(1, 5)))
        # Digits follow the span, so reading past it would change the value.
        data, out = np.frombuffer(f"{field}77".encode(), np.uint8), np.zeros((1, 1), np.float32)
        row, _ = parse_rows(data, np.array([0]), np.array([len(field)]), ord(" "), out)
        try:
            expected = float(field)
        except ValueError:
            assert row == 0, field
        else:
            with np.errstate(over="ignore"):
                assert (row, out[0, 0]) == (-1, np.float32(expected)), field


def test_index_and_value_pairs_are_named(tmp_path):
    (tmp_path / "v.txt").write_text("2 9\ncat 1:0.5 7:1.5\ndog 2:1 7:0.5 8:2\ncow 3:1 4:1\n")
    with pytest.raises(LexspaceError, match="index:value"):
        load(tmp_path / "v.txt")
