"""A file is read in the same way, whichever command it is given to."""

import ast
from collections import Counter
from pathlib import Path

import pytest
from corpus_samples import build_text, conllu

import lexspace
from lexspace.attributes import entity_names
from lexspace.inputs.entities.roles import read_names
from lexspace.inputs.word_lists import read_word_list

WORDS = {
    "cp1251": "кошка собака лошадь корова скрипка гитара барабан яблоко груша слива",
    "cp1252": "café naïve fiancée déjà Größe Käse señor mañana crème façade",
    "cp1250": "kočka příroda žlutý kůň řeka město děti člověk večeře švestka",
    "cp1253": "γάτα σκύλος άλογο αγελάδα βιολί κιθάρα μήλο αχλάδι θάλασσα ουρανός",
    "utf-16": "кошка café γάτα",
}


@pytest.mark.parametrize("encoding", WORDS)
def test_a_list_keeps_its_letters(tmp_path, encoding):
    words = WORDS[encoding].split()
    (tmp_path / "list.txt").write_bytes("\n".join(words).encode(encoding))
    assert read_word_list(tmp_path / "list.txt").words == words


@pytest.mark.parametrize("encoding", ["cp1251", "cp1252", "utf-16"])
def test_a_corpus_keeps_its_letters(tmp_path, encoding):
    words = WORDS[encoding].split()
    text = conllu(*(f"see/VERB/0/root {word}/NOUN/1/obj" for word in words))
    assert set(words) <= set(build_text(tmp_path, text.encode(encoding)))


def test_names_and_entities_come_from_the_same_column(tmp_path):
    countries = [f"Land {letter}" for letter in "ABCDEFGH"]
    rows = [f"{'North' if at % 2 else 'South'},{name},{at}.5\n" for at, name in enumerate(countries)]
    (tmp_path / "table.csv").write_text("region,country,gdp\n" + "".join(rows))
    assert read_names(tmp_path / "table.csv") == entity_names(tmp_path / "table.csv") == countries


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text("utf-8")) for path in Path(lexspace.__file__).parent.rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
