import pandas as pd
import polars as pl
import pytest

from lexspace import LexspaceError
from lexspace.inputs.entities.roles import read_names
from lexspace.inputs.ratings import read_pairs
from lexspace.inputs.word_lists import WordList, parse_word_list, read_word_list

CLASSED = WordList(["cat", "dog", "ice cream", "null"], ["pet", "pet", "food", "food"])


@pytest.fixture
def file(tmp_path):
    def file(text):
        (tmp_path / "list.txt").write_text(text, encoding="utf-8")
        return tmp_path / "list.txt"

    return file


@pytest.mark.parametrize(
    "text",
    [
        "cat\tpet\ndog\tpet\nice cream\tfood\nnull\tfood\n",
        "pet,cat\npet,dog\nfood,ice cream\nfood,null\n",
        "Word ; Class\n cat ; pet\ndog;pet\ncat;pet\n\nice cream;food\nnull;food",
        ",category,word\n0,pet,cat\n1,pet,dog\n2,pet,\n3,food,ice cream\n4,food,null\n",
        "word,class,class2,freq\ncat,pet,a,1\ndog,pet,a,2\nice cream,food,a,3\nnull,food,a,4\n",
        "My words, 2020\n\nword,class\ncat,pet\ndog,pet\nice cream,food\nnull,food\n",
    ],
)
def test_words_and_classes_are_found(file, text):
    assert read_word_list(file(text)) == parse_word_list(text) == CLASSED


def test_lists_in_memory():
    pairs = dict(zip(CLASSED.words, CLASSED.classes, strict=True))
    frame = pd.DataFrame({"gold": CLASSED.classes, "noun": CLASSED.words})
    for source in (pairs, list(pairs.items()), frame, {"pet": ["cat", "dog"], "food": ["ice cream", "null"]}):
        assert read_word_list(source) == CLASSED
    assert read_word_list(["word", "42", "word"]) == WordList(["word", "42"])


@pytest.mark.parametrize("text", ["cat, dog, cow", "cat dog cow", "Word\ncat\ndog\ncow", "cat,12\ndog,7\ncow,3"])
def test_pasted_words_without_classes(text):
    assert parse_word_list(text) == WordList(["cat", "dog", "cow"])


def test_a_file_of_one_line_is_a_list(file):
    assert read_word_list(file("cat, dog, cow, pig\n")) == WordList(["cat", "dog", "cow", "pig"])


def test_a_comma_in_a_name_does_not_make_a_column(file):
    assert read_word_list(file("Korea, Republic of\nChad\nPeru\n")).words == ["Korea, Republic of", "Chad", "Peru"]


def test_composed_and_decomposed_accents_are_one_word():
    assert read_word_list(["caf\u00e9", "cafe\u0301"]).words == ["café"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,class\ncat,pet\ndog,\ncow,farm\n", "line 3: 'dog' has no class"),
        ("dog\ncat,pet\nrat,pet\ncow,farm\n", "line 1: 'dog' has no class"),
    ],
)
def test_doubtful_classes_are_refused(file, text, message):
    with pytest.raises(LexspaceError, match=message):
        read_word_list(file(text))


@pytest.mark.parametrize(
    "text",
    [
        "# A test set\n# Word 1\tWord 2\tHuman (mean)\nold\tnew\t1.5\ncat\tdog\t7\n",
        ",word1,word2,similarity\n0,old,new,1.5\n1,cat,dog,7\n",
        "old new 1.5\ncat dog 7\n",
        "1,5;old;new\n7;cat;dog\n",
        "word1\tword2\tPOS\tSimLex999\tconc(w1)\nold\tnew\tA\t1.5\t2\ncat\tdog\tN\t7\t4\n",
        "old,new,1.5\nsun,moon,n/a\ncat,dog,7\n",
    ],
)
def test_ratings(file, text):
    expected = pl.DataFrame({"word1": ["old", "cat"], "word2": ["new", "dog"], "rating": [1.5, 7]})
    assert read_pairs(file(text)).equals(expected)
    assert read_pairs(expected.rows()).equals(expected)


def test_bad_ratings_are_refused(file):
    with pytest.raises(LexspaceError, match="line 3: 'high'"):
        read_pairs(file("word1,word2,rating\nold,new,1\ncat,dog,high\n"))
    with pytest.raises(LexspaceError, match="two words and a rating"):
        read_pairs(file("cat,pet\ndog,pet\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Chad\nNew Zealand\n",
        "attribute\tentity\tvalue\narea\tChad\t1\ngdp\tChad\t2\narea\tNew Zealand\t3\n",
        "code,country,area\nTD,Chad,1\nNZ,New Zealand,2\n",
        "city,country\nChad,Africa\nNew Zealand,Oceania\n",
        "indicator,country,year,value\ngdp,Chad,2000,1\ngdp,Chad,2001,1\ngdp,New Zealand,2000,2\n",
        '"Data Source","WDI",\n\n"Country Name","Country Code","Indicator Name","1990","1991",\n'
        '"Chad","TCD","GDP","1","",\n"Chad","TCD","Area","","2",\n"New Zealand","NZL","GDP","3","4",\n',
    ],
)
def test_names_of_lists_and_tables(file, text):
    assert read_names(file(text)) == ["Chad", "New Zealand"]


def test_a_class_typed_in_another_case_is_the_same_class(file):
    text = "```csv\nword,class\ncat,pet\ndog,Pet.\nice cream,food\nnull,food\ncat,pet\n```\n"
    assert read_word_list(file(text)) == CLASSED
