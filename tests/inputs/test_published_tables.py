"""Tables and lists as statistical offices, spreadsheets and norms have them."""

import zipfile

import numpy as np
import openpyxl
import polars as pl
import pytest
from corpus_samples import build_text, conllu

import lexspace
from lexspace.inputs.entities.layouts import find_table_layout
from lexspace.inputs.entities.matrix import read_entities
from lexspace.inputs.ratings import read_pairs
from lexspace.inputs.tables.reading import read_table
from lexspace.inputs.word_lists import parse_word_list, read_word_list

PLACES = [f"Land{letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
VALUES = np.random.default_rng(0).uniform(1, 99, (20, 4)).round(1)
KEYS = [("Exports", 2020), ("Exports", 2021), ("Imports", 2020), ("Imports", 2021)]
ROWS = "".join(f"{place},{','.join(map(str, row))}\n" for place, row in zip(PLACES, VALUES, strict=True))
CELLS = [(place, *key, VALUES[at, own]) for at, place in enumerate(PLACES) for own, key in enumerate(KEYS)]
FORMS = {
    "two rows": "Country,Exports,,Imports,\n,2020,2021,2020,2021\n" + ROWS,
    "a title, and the corner below": "Trade in goods\n,Exports,,Imports,\nCountry,2020,2021,2020,2021\n" + ROWS,
    "repeated above": "Country,Exports,Exports,Imports,Imports\n,2020,2021,2020,2021\n" + ROWS,
    "pandas": ",Exports,Exports,Imports,Imports\nyear,2020,2021,2020,2021\ncountry,,,,\n" + ROWS,
    "two columns of names": "Country,Code,Exports,,Imports,\n,,2020,2021,2020,2021\n"
    + "".join(row.replace(",", f",X{at},", 1) for at, row in enumerate(ROWS.splitlines(keepends=True))),
    "SDMX": "DATAFLOW,freq,flow,geo,TIME_PERIOD,OBS_VALUE,OBS_FLAG\n"
    + "".join(
        f"X(1.0),A,{flow},{place},{year},{value},{'p' if value > 50 else ''}\n" for place, flow, year, value in CELLS
    ),
    "bulk": "freq,flow,geo\\TIME_PERIOD\t2020 \t2021 \n"
    + "".join(
        f"A,{one[1]},{one[0]}\t{one[3]} \t{two[3]} ep\n" for one, two in zip(CELLS[::2], CELLS[1::2], strict=True)
    ),
}


def check(path):
    entities = read_entities(find_table_layout(read_table(path)), (), {}, 15, reserved=(), filling=False)
    assert entities.names == PLACES and entities.values == pytest.approx(VALUES)
    assert [name.replace("::", " ") for name in entities.attributes] == [f"{flow} {year}" for flow, year in KEYS]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_cells(tmp_path, form):
    (tmp_path / "table.txt").write_text(FORMS[form])
    check(tmp_path / "table.txt")


def test_the_world_banks_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        archive.writestr("Metadata_Country_API.csv", "a,b\n1,2\n")
        archive.writestr("API.csv", FORMS["two rows"])
    check(tmp_path / "download.zip")


def test_billions_are_no_flag():
    assert read_table(pl.DataFrame({"a": ["1 p", ": c", "2"]})).numbers("a").to_list() == [1, None, 2]
    assert read_table(pl.DataFrame({"a": ["1 bn", "2 bn", "2"]})).numbers("a") is None


@pytest.mark.parametrize(("top", "left"), [(1, 1), (3, 2)])
def test_a_merged_cell_holds_for_all_its_rows(tmp_path, top, left):
    book = openpyxl.Workbook()
    for row, cells in enumerate([("class", "word"), ("pet", "cat"), (None, "dog"), ("tree", "oak"), (None, "elm")]):
        for column, cell in enumerate(cells):
            book.active.cell(top + row, left + column, cell)
    for row in (top + 1, top + 3):
        book.active.merge_cells(start_row=row, end_row=row + 1, start_column=left, end_column=left)
    book.save(tmp_path / "list.xlsx")
    assert read_word_list(tmp_path / "list.xlsx").classes == ["pet", "pet", "tree", "tree"]


def test_a_row_with_only_its_index_is_empty(tmp_path):
    (tmp_path / "pairs.csv").write_text(",word1,word2,similarity\n0,cat,dog,7.5\n1,car,bus,8\n2,,,\n")
    assert read_pairs(tmp_path / "pairs.csv").rows() == [("cat", "dog", 7.5), ("car", "bus", 8)]


@pytest.mark.parametrize("column", ["is_test", "IsTrain"])
def test_a_split_of_true_and_false(column):
    vectors = np.random.default_rng(0).normal(size=(40, 3))
    names, is_test = [f"thing{row}" for row in range(40)], np.arange(40) < 10
    table = pl.DataFrame({"name": names, "size": vectors[:, 0], column: is_test if column == "is_test" else ~is_test})
    probed = lexspace.probe(lexspace.Space.from_arrays(names, vectors), table, split_column=column)
    assert probed.predictions["entity"].to_list() == names[:10]


def test_a_word_in_two_classes_is_right_in_either():
    space = lexspace.Space.from_arrays(["apple", "orange", "red", "blue"], [[1, 0], [1, 0.1], [0, 1], [0.1, 1]])
    result = lexspace.cluster(space, {"colour": ["red", "orange", "blue"], "fruit": ["apple", "orange"]})
    assert (result.purity, result.entropy, result.words["misplaced"].any()) == (1, 0, False)


def test_capitals_throughout_do_not_make_names(tmp_path):
    often = [f"see/VERB/0/root {word}/NOUN/1/obj" for word in ("dog", "cat", "china")] * 3
    names = [f"see/VERB/0/root {word}/PROPN/1/obj" for word in ("Dog", "Cat", "China", "Peru", "Chad")]
    space = build_text(tmp_path, conllu(*often, *names))
    assert {match.entries[0].pos for match in space.lookup(["Dog", "Cat", "China"])} == {"NOUN"}
    assert {match.entries[0].pos for match in space.lookup(["Peru", "Chad", "China"])} == {"PROPN"}


@pytest.mark.parametrize(
    ("text", "first"),
    [("name\ncat\ndog", "name"), ("target\ncat", "target"), ("Name\ncat", "cat"), ("name\nPeru", "Peru")],
)
def test_a_first_word_that_may_be_a_heading(text, first):
    assert parse_word_list(text).words[0] == first


@pytest.mark.parametrize("between", [" ", ", "])
def test_words_pasted_two_to_a_line(between):
    listed = parse_word_list("cat dog\noak elm\nred blue".replace(" ", between))
    assert (listed.words, listed.classes) == (["cat", "dog", "oak", "elm", "red", "blue"], None)
