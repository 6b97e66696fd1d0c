"""The demo runs, and so does every command and piece of code that the README and the tutorial show."""

import re
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

import lexspace
from lexspace.cli import main

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "demo"
    assert main(["demo", "--folder", str(folder)]) == 0
    return shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)


def sections():
    for page in ("README.md", "docs/tutorial.md", "docs/python.md"):
        for section in (ROOT / page).read_text("utf-8").split("\n## "):
            if blocks := re.findall(r"(?s)```(console|python)\n(.*?)```", section):
                unparsed = "build texts" in section and not find_spec("en_core_web_sm")
                skip = pytest.mark.skipif(unparsed, reason="the spaCy model en_core_web_sm is not installed")
                yield pytest.param(blocks, id=f"{page}: {section.splitlines()[0]}", marks=skip)


@pytest.mark.parametrize("blocks", list(sections()))
def test_what_the_manual_shows_runs(demo, monkeypatch, capsys, blocks):
    monkeypatch.chdir(demo)
    monkeypatch.setenv("COLUMNS", "80")
    for language, text in blocks:
        if language == "python":
            exec(text, {})
        for command, shown in re.findall(r"(?m)^\$ lexspace (.*)\n((?:(?!\$ ).*\n)*)", text):
            assert main(shlex.split(command)) == 0
            printed = capsys.readouterr().out
            assert set(re.findall(r"[a-z_:]{3,}", shown)) <= set(re.findall(r"[a-z_:]{3,}", printed))


def test_the_demo_writes_its_reports_and_spares_other_folders(demo, tmp_path):
    assert {"sketch.html", "classes.html", "probe.html", "countries-filled.csv"} <= {
        path.name for path in demo.iterdir()
    }
    (tmp_path / "probe.html").write_text("mine")
    assert main(["demo", "--folder", str(tmp_path)]) == 2


def test_the_starter_is_small_and_knows_common_words():
    starter = lexspace.load("starter")
    assert sum(path.stat().st_size for path in starter.store.folder.iterdir()) <= 8_000_000
    assert starter.text is None and "Wikipedia" in starter.info().details["credit"]
    for word, neighbour in {"cat": "dog", "eat": "drink", "strong": "weak", "Sweden": "Norway"}.items():
        assert neighbour in dict(starter.most_similar(word))
    totals = starter.counts.relation_totals.sum()
    assert 0.5 * totals < starter.counts.counts.sum() <= totals  # what was pruned still counts


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("[deb]*/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
