"""The demo runs, and so does every command and piece of code that the manual and the docstrings show."""

import doctest
import inspect
import re
import shlex
import shutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import lexspace
from lexspace.cli import main

ROOT = Path(__file__).parents[1]
NEEDS = {"build texts": "en_core_web_sm", "lexspace.parse(": "en_core_web_sm", "hf:": "sentence_transformers"}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "demo"
    assert main(["demo", "--folder", str(folder)]) == 0
    return shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)


def sections():
    tasks = "tutorial python search neighbours sketches clustering filling layers attributes inputs raw-text"
    for page in ("README.md", *(f"docs/{name}.md" for name in tasks.split())):
        for section in (ROOT / page).read_text("utf-8").split("\n## "):
            if blocks := re.findall(r"(?s)```(console|python)\n(.*?)```", section):
                lacking = [module for sign, module in NEEDS.items() if sign in "".join(text for _, text in blocks)]
                lacking = [module for module in lacking if not find_spec(module)]
                skip = pytest.mark.skipif(bool(lacking), reason=f"not installed: {lacking}")
                yield pytest.param(blocks, id=f"{page}: {section.splitlines()[0]}", marks=skip)


def words_and_numbers(text):
    return set(re.findall(r"[a-z_:]{3,}|\d+(?:[.,]\d+)*", text))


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
            assert words_and_numbers(shown) <= words_and_numbers(printed), command


def modules_with_examples():
    source = Path(lexspace.__file__).parent
    paths = sorted(path for path in source.rglob("*.py") if ">>> " in path.read_text("utf-8"))
    return [".".join(path.relative_to(source.parent).with_suffix("").parts) for path in paths]


@pytest.mark.parametrize("module", modules_with_examples())
def test_the_examples_in_docstrings_hold(demo, monkeypatch, module):
    monkeypatch.chdir(demo)
    if module == "lexspace.building.parse" and not find_spec("en_core_web_sm"):
        pytest.skip("the spaCy model en_core_web_sm is not installed")
    failed, tried = doctest.testmod(import_module(module), extraglobs={"lexspace": lexspace})
    assert tried and not failed


@pytest.mark.parametrize("name", [name for name in lexspace.__all__ if name.islower()])
def test_every_public_call_explains_itself(name):
    call = getattr(lexspace, name)
    text = inspect.getdoc(call)
    assert all(f"\n{heading}\n---" in text for heading in ("Parameters", "Returns", "Examples"))
    described = re.findall(r"\w+", text.partition("Parameters\n")[2].partition("Returns\n")[0])
    for parameter in inspect.signature(call).parameters.values():
        assert parameter.name in described and parameter.kind != parameter.VAR_KEYWORD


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
    for page in [ROOT / "README.md", *ROOT.glob("[deb]*/**/*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            linked = page.parent / (target or page.name)
            assert linked.exists(), f"{page.name}: {target}"
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8")) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings], page.name
