import csv
import gzip
import io
import json
import lzma
import textwrap
import unicodedata
from pathlib import Path

import polars as pl
import pytest
from text_samples import ENGLISH, GERMAN, prose

from lexspace import LexspaceError
from lexspace.inputs.documents.collection import text_files
from lexspace.inputs.documents.given import paths_or_texts
from lexspace.inputs.documents.paragraphs import LONGEST_PARAGRAPH, paragraphs
from lexspace.parsing.language_check import check_language
from lexspace.parsing.passages import from_files


@pytest.fixture
def read(tmp_path):
    def read(name, data, encoding=None, text_column=None):
        path = tmp_path / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return list(next(from_files(text_files([path], encoding, None, tmp_path), encoding, text_column)))

    return read


def texts(passages):
    return [passage.text for passage in passages]


@pytest.mark.parametrize("width", [40, 60, 72, 80, 120])
@pytest.mark.parametrize("seed", range(4))
def test_wrapped_text_gives_the_same_paragraphs(width, seed):
    wanted = ["A heading", *prose(30, seed)]
    wrapped = "\n\n".join(textwrap.fill(text, width, initial_indent="  ") for text in wanted)
    assert list(paragraphs(wrapped.splitlines())) == wanted


def test_wrapped_text_without_blank_lines_is_broken_only_between_sentences():
    given = prose(30)
    found = list(paragraphs("\n".join(textwrap.fill(text, 70) for text in given).splitlines()))
    assert " ".join(found) == " ".join(given)
    assert len(found) > 20
    assert all(text.endswith(tuple(ENGLISH)) for text in found)


@pytest.mark.parametrize(
    "lines",
    [
        ENGLISH,
        prose(20),
        ["History", prose(1)[0], "Geography", prose(1, 5)[0]],
        ["cat", "dog", "horse"],
        ["so tired today", "anyone know a good place for lunch near the station", "lol", "rain again", "new phone"],
    ],
)
def test_lines_that_were_not_wrapped_stay_apart(lines):
    assert list(paragraphs(lines)) == lines


def test_a_long_line_is_cut_between_sentences_and_loses_nothing():
    line = " ".join(prose(1500))
    found = list(paragraphs([line]))
    assert len(found) > 3
    assert " ".join(found) == line
    assert all(len(text) <= LONGEST_PARAGRAPH and text.endswith(tuple(ENGLISH)) for text in found)
    assert "".join(paragraphs(["x" * 250_000])).replace(" ", "") == "x" * 250_000


CLEAN = "\n".join(ENGLISH) + "\n"


@pytest.mark.parametrize(
    ("name", "data", "encoding"),
    [
        ("bom.txt", CLEAN.encode("utf-8-sig"), None),
        ("crlf.TXT", CLEAN.replace("\n", "\r\n"), None),
        ("cr.txt", CLEAN.replace("\n", "\r"), None),
        ("joined.txt", CLEAN.replace("\n", "\n\ufeff"), None),
        ("nfd é.txt", unicodedata.normalize("NFD", CLEAN), None),
        ("spaces", CLEAN.replace(" the ", "\u00a0the \t").replace("\n", " \n\n\x0c") + "\x1a", None),
        ("a.txt.gz", gzip.compress(CLEAN.encode()), None),
        ("a.xz", lzma.compress(CLEAN.encode()), None),
        ("ansi.txt", CLEAN.encode("cp1252"), "cp1252"),
        ("wide.txt", CLEAN.encode("utf-16"), "utf-16"),
        ("ansi.txt", CLEAN.encode("cp1252"), None),
        ("wide.txt", CLEAN.encode("utf-16"), None),
        ("unmarked.txt", CLEAN.encode("utf-16-le"), None),
        ("named.txt", CLEAN.encode("utf-8-sig"), "utf8"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_text_as_users_save_it(read, name, data, encoding):
    assert texts(read(name, data, encoding)) == ENGLISH


@pytest.mark.parametrize(
    ("name", "data", "encoding", "message"),
    [
        ("a.txt", CLEAN, "cp1252", "is UTF-8, not cp1252"),
        ("a.txt", CLEAN, "klingon", "not an encoding"),
        ("a.txt", b"%PDF-1.7\n", None, "PDF"),
        ("a.docx", b"PK\x03\x04rest", None, "truncated or damaged"),
        ("a.bin", bytes(range(256)), None, "not text"),
        ("a.txt", "<!DOCTYPE html><p>404", None, "web page"),
        ("a.txt.gz", gzip.compress(CLEAN.encode())[:-20], None, "truncated"),
        ("a.conllu", "1\tA\n", None, "annotated already"),
        ("a.jsonl", '{"text": "A."}\n{"text": "B', None, "line 2: this is not valid JSON"),
        ("a.jsonl", '{"text": "A."}\n{"title": "B"}', None, "line 2: no column is named 'text'"),
        ("a.jsonl", '{"text": ["A", "cat"]}', None, "does not hold text"),
        ("a.csv", "id;story\n1;A cat.\n", None, "'id', 'story'.*--text-column"),
        ("a.csv", "id,text\n1,A cat.\n2,Cats, dogs.\n", None, "line 3: 3 cells"),
        ("a.csv", 'id,text\n1,"A cat.\n2,A dog.\n', None, "line 2: a quotation mark"),
        ("a.csv", "text,text\nA,B\n", None, "two columns"),
        ("a.xlsx", b"PK\x03\x04rest", None, "not a readable workbook"),
        ("a.parquet", b"PAR1\x15junk", None, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_bad_file_gets_a_message(read, name, data, encoding, message):
    with pytest.raises(LexspaceError, match=message):
        read(name, data, encoding)


ROWS = [
    {"id": "007", "year": 1999, "Text": '#1 is "first", they said.\n\nThen; it was not.'},
    {"id": "008", "year": 2000, "Text": None},
    {"id": "009", "year": None, "Text": "NA"},
]


def delimited(separator):
    out = io.StringIO()
    table = csv.DictWriter(out, ROWS[0], delimiter=separator)
    table.writeheader()
    table.writerows(ROWS)
    return out.getvalue()


def saved(write):
    out = io.BytesIO()
    write(pl.DataFrame(ROWS), out)
    return out.getvalue()


TABLES = {
    "a.jsonl": "\n\n".join(map(json.dumps, ROWS)),
    "a.json": json.dumps(ROWS, indent=2),
    "a.csv": delimited(","),
    "excel.CSV": "\ufeffMy texts;;\r\n;;\r\n" + delimited(";") + ";;\r\n",
    "a.tsv.gz": gzip.compress(delimited("\t").encode()),
    "a.parquet": saved(pl.DataFrame.write_parquet),
    "a.xlsx": saved(pl.DataFrame.write_excel),
}


@pytest.mark.parametrize("name", TABLES)
def test_each_row_is_a_document_with_its_metadata(read, name):
    first = f"# newdoc id = 007\n# id = 007\n# year = 1999\n# file = {name}\n"
    assert [(passage.header, passage.text) for passage in read(name, TABLES[name])] == [
        (first, '#1 is "first", they said.'),
        (first, "Then; it was not."),
        (f"# newdoc id = 009\n# id = 009\n# file = {name}\n", "NA"),
    ]


def test_tab_separated_text_may_do_without_quoting(read):
    assert texts(read("a.tsv", 'n\tstory\n1\t"No," he said.\n', text_column="story")) == ['"No," he said.']


def test_metadata_cannot_pose_as_other_comments(read):
    row = {"body": "A.", "sent_id": 1, "newdoc id": "x", "file": "f", "a=b": "c\n\n1\td", "tags": ["é"], "no": "\ud800"}
    assert read("a.jsonl", json.dumps(row))[0].header.splitlines() == [
        "# newdoc id = a.jsonl:1",
        "# meta_sent_id = 1",
        "# meta_newdoc id = x",
        "# meta_file = f",
        "# a_b = c 1 d",
        '# tags = ["é"]',
        "# file = a.jsonl",
    ]


def test_paths_are_told_from_texts(tmp_path):
    for path in (str(tmp_path), tmp_path / "no such", "corpsu", "my texts/a b.txt", "my texts/"):
        assert paths_or_texts(path) == ([Path(path)], [])
    assert paths_or_texts(iter([tmp_path, "b c"]))[0] == [tmp_path, Path("b c")]
    for given in (["Hello."], ["Title", "A cat sat.", "."], ["我喜欢猫"], ["", "and/or not"], ["word " * 5000]):
        paths, found = paths_or_texts(iter(given))
        assert (paths, list(found)) == ([], given)


@pytest.mark.parametrize(
    ("sample", "language", "fix"),
    [
        (" ".join(GERMAN), "en", "de_core_news_sm"),
        (" ".join(ENGLISH), "de", "en_core_web_sm"),
        ("Он сказал, что мы уже были там, но она не знала, где это и как туда идти.", "en", "ru_core_news_sm"),
        ("Nous ne savons pas si elle est dans la maison, mais il y a des gens qui sont avec eux.", "en", "fr_core"),
    ],
)
def test_another_language_is_refused_with_its_model_named(sample, language, fix):
    with pytest.raises(LexspaceError, match=f"--model {fix}"):
        check_language(sample, language, "the_model")
    check_language(sample, fix[:2], "the_model")


@pytest.mark.parametrize("sample", ["", "Die hard.", "cat dog pear plum", "a e i o u x y", " ".join(ENGLISH + GERMAN)])
def test_a_sample_without_clear_evidence_passes(sample):
    assert check_language(sample, "en", "the_model") is None
