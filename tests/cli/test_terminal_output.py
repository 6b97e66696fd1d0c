import re

import pytest
from rich.cells import cell_len
from view_samples import ESCAPE, MARKUP, SCRIPT


@pytest.mark.parametrize(
    "command",
    [
        "info {space}",
        "similar {space} pear",
        "sketch {space} peel",
        "sketch {space} pear cat",
        "lines {space} 荔枝",
        "lines {space} peel --relation object --whole",
        "compare {space} {other}",
        "compare {space} {other} cat",
        "cluster {space} {words} --tree",
        "ablate {space} {words} --seeds 1",
        "evaluate {space} {pairs}",
        "probe {vectors} {table}",
        "fill {vectors} {table} -o filled.csv",
    ],
)
def test_output_fits_eighty_columns_and_holds_no_control_characters(run, samples, command):
    lines = run(*(part.format(**vars(samples)) for part in command.split())).out.splitlines()
    assert len(lines) > 3
    assert max(map(cell_len, lines)) <= 80
    assert not any(re.search(r"[\x00-\x1f]| $|\bNone\b|\bnan\b", line) for line in lines)


def test_a_sketch_has_plain_headings(run, samples):
    out = run("sketch", samples.space, "violin/NOUN").out
    assert out.startswith("violin\nnoun · ")
    assert "verbs with violin as object  object_of" in out
    assert re.search(r"^  tune +\d+ .*\*tune\* .*\[violin\]", out, re.M)


def test_lines_align_on_the_word_and_name_the_document(run, samples):
    lines = run("lines", samples.space, "peel", "--relation", "object", "--collocate", "荔枝").out.splitlines()[3:]
    assert len(lines) > 10
    assert len({cell_len(line.partition("[peel]")[0]) for line in lines}) == 1
    assert all(line.startswith("story-") and "*荔枝*" in line for line in lines)


@pytest.mark.parametrize("colour", ["", "1"])
def test_markup_and_escapes_stay_text(run, samples, monkeypatch, colour):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    if colour:
        monkeypatch.setenv("FORCE_COLOR", colour)
    out = run("cluster", samples.space, samples.words).out
    assert MARKUP in out
    assert SCRIPT in out
    assert ESCAPE not in out
    assert r"\x1b[2jfig" in out
    assert ("\x1b[1m" in out) == bool(colour)


def test_missing_and_approximate_words_are_listed(run, samples, tmp_path):
    (tmp_path / "list.txt").write_text("CAT\ndog\npear\nplum\nunicorn\n")
    out = run("cluster", samples.space, "list.txt", "-k", 2).out
    assert "No vector (1): unicorn" in out
    assert "Matched approximately (1): CAT as cat" in out


def test_the_tree_shows_on_request(run, samples):
    assert "┬" not in run("cluster", samples.space, samples.words).out
    tree = run("cluster", samples.space, samples.words, "--tree").out.partition("Tree of bisections\n")[2]
    assert sorted(re.findall(r"── (\d)\. ", tree)) == ["1", "2", "3"]
    assert tree.count("┬") == tree.count("└") == 2


def test_dense_vectors_say_that_they_name_no_contexts(run, samples):
    assert "dimensions have no names" in run("similar", samples.vectors, "place1").out
    assert "dimensions have no names" not in run("similar", samples.space, "cat").out
