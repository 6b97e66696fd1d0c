import csv
import datetime
import gzip
import io
import random
import sys

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from lexspace import LexspaceError
from lexspace.inputs.tables.reading import read_table
from lexspace.outputs.tables import write_table

CLEAN = "name,code,area\nCôte d’Ivoire,CI,322\nNamibia,NA,825\nPerú,007,\n"
ROWS = [("Côte d’Ivoire", "CI", "322"), ("Namibia", "NA", "825"), ("Perú", "007", None)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name)

    return read


VARIANTS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
    "semicolons": CLEAN.replace(",", ";"),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas below the header": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "title": "Areas of countries\n" + CLEAN,
    "padded titles": "Areas,,\nIn km²,,\n,,\n" + CLEAN,
    "World Bank titles": '"Data Source","WDI",\n\n"Last Updated Date","2020-01-01",\n\n' + CLEAN,
    "comments": "# it's \"odd, this\n" + CLEAN.replace("Namibia", "# a, b, c\nNamibia"),
    "commented header": "# " + CLEAN,
    "joined files": CLEAN.replace("Perú", "name,code,area\nPerú"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "no last newline": CLEAN.rstrip(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_clean_cells(read, variant):
    table = read(VARIANTS[variant], "Mes données.CSV")
    assert (table.cells.columns, table.cells.rows()) == (["name", "code", "area"], ROWS)


@pytest.mark.parametrize("word", ["é", "café", "Bär", "niño", "œuf", "€5", "São Tomé", "Straße", "Åland", "à"])
def test_a_short_windows_file_is_decoded(read, word):
    assert read(word.encode("cp1252")).cells.rows() == [(word,)]


def test_utf8_wins_wherever_it_fits(read):
    word = "啡酷矾玻" * 20
    assert read(CLEAN.replace("Perú", word)).cells["name"][-1] == word


def test_one_accent_at_the_end_of_a_large_windows_file(read):
    assert read((("x" * 999 + "\n") * 11_000 + "café\n").encode("cp1252")).cells.row(-1) == ("café",)


def test_cells_stay_as_given_and_know_their_lines(read):
    table = read('name,note\n\n a ,"two\n\n# lines"\n# skipped\nb,"5"" disk"\nc,""\n')
    assert table.cells.rows() == [(" a ", "two\n\n# lines"), ("b", '5" disk'), ("c", None)]
    assert table.lines.tolist() == [3, 7, 8]


def test_a_quotation_mark_is_a_character_unless_the_file_quotes_its_cells(read):
    text = 'name,note\nb,5" disk\n"Weird Al" Y,c\n'
    assert read(text).cells.rows() == [("b", '5" disk'), ('"Weird Al" Y', "c")]
    with pytest.raises(LexspaceError, match="line 2: a quotation mark"):
        read(text + 'd,"e, f"\n')


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("Word\ncat\ndog\n", ("Word",)),
        ("cat\ndog\n", None),
        ("word1\nword2\n", None),
        ("word,class\nword,language\ncat,pet\n", ("word", "class")),
        ("name,coastal,area\nPeru,coastal,1\nChile,coastal,2\n", ("name", "coastal", "area")),
        ("city\ntown\nvillage\n", None),
        ("old,new,1.58\nsmart,bright,9.2\n", None),
        ("Land;1990;1991\nChad;1;2\n", ("Land", "1990", "1991")),
        (",0,1\ncat,0.5,0.25\n", ("", "0", "1")),
        ("Chad,capital,Ndjamena\nChad,area,1284\n", None),
        ("Tier,Art\ncat,pet\ndog,pet\ncow,farm\npig,farm\n", ("Tier", "Art")),
        ("word,class\nname,label\n", ("word", "class")),
        ('"a","b"\n"Chad",1,2\n"Peru",3,4\n', ("", "a", "b")),
    ],
)
def test_a_header_is_told_from_data(read, text, header):
    assert read(text).header == header


def test_an_unnamed_index_is_kept_but_is_not_data(read):
    table = read(",word,size\n0,cat,1\n1,dog,2\n")
    assert (table.cells.columns, table.data_columns) == (["column_1", "word", "size"], ["word", "size"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("# nothing\n,,\n", "is empty"),
        ("word,class\n", "no rows"),
        ("<!DOCTYPE html><html>", "web page"),
        (gzip.compress(CLEAN.encode())[:-9], "truncated"),
        (CLEAN + "Chad", "line 5: the file ends after 1 of 3"),
        (CLEAN + "Korea, South,KR,100\n", "line 5: 4 cells"),
        (CLEAN + '"Chad,TD,1\nMali,ML,2\n', "line 5: a quotation mark"),
        (bytes(range(256)), "not text"),
        (b"PK\x03\x04 broken", "not a readable workbook"),
        (b"PAR1\x15 broken", "damaged Parquet"),
        ("a," * 200_000, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_gets_a_message(read, content, message):
    with pytest.raises(LexspaceError, match=rf"table\.csv.*{message}"):
        read(content)


def test_a_workbook_keeps_types_and_precision_below_its_titles(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write(1, 0, "Report")
        sheet.write_row(3, 1, ["name", "code", 2020, "share", "day"])
        sheet.write_row(4, 1, ["Chad", "007", 12, 1.25e-12, datetime.date(1960, 8, 11)])
        sheet.write_row(6, 1, ["Peru", "NA", 13, 1.125, datetime.date(1921, 7, 28)])
    table = read_table(tmp_path / "book.xlsx")
    assert table.cells.columns == ["name", "code", "2020", "share", "day"]
    assert table.cells.row(0) == ("Chad", "007", 12, 1.25e-12, datetime.date(1960, 8, 11))
    assert table.lines.tolist() == [5, 7]


def test_a_pandas_frame_needs_no_pyarrow(monkeypatch):
    frame = pd.DataFrame(
        {2020: [1.5, None], "n": pd.array([1, None], "Int64"), "kind": pd.Categorical(["x", None]), "mixed": [1, ".."]},
        index=pd.Index(["Chad", "Peru"], name="country"),
    )
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    cells = read_table(frame).cells
    assert cells.columns == ["country", "2020", "n", "kind", "mixed"]
    assert cells.rows() == [("Chad", 1.5, 1, "x", "1"), ("Peru", None, None, None, "..")]


@pytest.mark.parametrize("name", ["out.csv", "out.TSV.gz", "out.xlsx", "out.parquet"])
def test_a_written_table_reads_back(tmp_path, name):
    frame = pl.DataFrame({"name": ["#1", 'a,"b"\nc', " é "], "code": ["007", "-1,5", None], "size": [-2.5, None, 1e-9]})
    write_table(frame, tmp_path / name)
    table = read_table(tmp_path / name)
    assert table.cells.select("name", "code").equals(frame.select("name", "code"))
    assert table.numbers("size").to_list() == [-2.5, None, 1e-9]


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    frame = pl.DataFrame({"=h": ["=cmd()", "@a", "-2+3", "-3.5", "-"], "list": [["=a", "b"], [], None, ["c"], ["d"]]})
    write_table(frame, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "'=h,list\n'=cmd(),'=a|b\n'@a,\n'-2+3,\n-3.5,c\n-,d\n"
    write_table(frame, tmp_path / "out.xlsx")
    cell = pytest.importorskip("openpyxl").load_workbook(tmp_path / "out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=cmd()", "s")


def test_a_table_is_written_back_as_it_came(read, tmp_path):
    text = ";name;x;x\n0;Chad;1,5; 2\n1;Peru;;3\n"
    table = read(text)
    write_table(table.cells, tmp_path / "out.csv", separator=table.separator, header=table.header)
    assert (tmp_path / "out.csv").read_text() == text


def test_random_cells_agree_with_the_csv_module(read):
    rng = random.Random(0)
    for _ in range(150):
        rows = [(f"n{row}", *("".join(rng.choices('ab ,;"\n#é', k=4)) for _ in range(2))) for row in range(6)]
        text = io.StringIO()
        csv.writer(text, delimiter=rng.choice(",;\t")).writerows([("name", "label", "value"), *rows])
        assert read(text.getvalue()).cells.rows() == rows


def test_random_text_gives_a_table_or_a_message(read):
    rng = random.Random(0)
    pieces = [*',,,;\t\n\n\n"# |', "a", "word", "1", "2,5", "\r", "é"]
    for _ in range(200):
        try:
            table = read("".join(rng.choices(pieces, k=rng.randrange(30))))
        except LexspaceError as error:
            assert "table.csv" in str(error)
        else:
            assert len(table.lines) == table.cells.height > 0
