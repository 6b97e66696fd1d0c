import gzip
import logging
import signal
import subprocess
import sys
import time

import psutil
import pytest
import spacy
from filelock import FileLock
from text_samples import ENGLISH, GERMAN, needs, prose, sentences_of, written

from lexspace import LexspaceError
from lexspace.building.parse import parse

SMALL = "en_core_web_sm"
pytestmark = needs(SMALL)


def times(parsed):
    return {path.name: path.stat().st_mtime_ns for path in parsed.files}


def contents(parsed):
    return [(path.name, path.read_bytes()) for path in parsed.files]


def script(texts, output, *more):
    call = f"parsed = parse({str(texts)!r}, {str(output)!r}, workers=1)"
    return [sys.executable, "-c", "; ".join(["import sys", "from lexspace.building.parse import parse", call, *more])]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """A folder big enough for a pool, and its parse by one worker."""
    folder = tmp_path_factory.mktemp("texts")
    (folder / "long.txt").write_text("\n".join(prose(1000)), "utf-8")
    for number, text in enumerate(prose(300, seed=1)):
        (folder / f"short-{number:03}.txt").write_text(text, "utf-8")
    (folder / "README").write_text("Not a text.")
    (folder / "empty.txt").touch()
    return folder, parse(folder, tmp_path_factory.mktemp("parsed"), workers=1)


def test_a_worked_example(tmp_path):
    (tmp_path / "pets.csv").write_text("text,year\nCats chase mice.,1999\n")
    parsed = parse(tmp_path / "pets.csv", tmp_path / "out")
    assert (parsed.tokens, parsed.sentences, parsed.documents, parsed.reused) == (4, 1, 1, 0)
    assert written(parsed) == (
        "# newdoc id = pets.csv:1\n# year = 1999\n# file = pets.csv\n"
        "# sent_id = pets.csv:1-1-1\n# text = Cats chase mice.\n"
        "1\tCats\tcat\tNOUN\tNNS\tNumber=Plur\t2\tnsubj\t_\t_\n"
        "2\tchase\tchase\tVERB\tVBP\tTense=Pres|VerbForm=Fin\t0\tROOT\t_\t_\n"
        "3\tmice\tmouse\tNOUN\tNNS\tNumber=Plur\t2\tdobj\t_\tSpaceAfter=No\n"
        "4\t.\t.\tPUNCT\t.\tPunctType=Peri\t2\tpunct\t_\t_\n\n"
    )


def test_all_text_is_kept_in_order_and_counted(corpus):
    _, parsed = corpus
    sentences = sentences_of(parsed)
    kept = "".join(token["form"] for sentence in sentences for token in sentence)
    assert kept == "".join(prose(1000) + prose(300, seed=1)).replace(" ", "")
    assert (parsed.tokens, parsed.sentences, parsed.documents) == (sum(map(len, sentences)), len(sentences), 301)
    assert len({sentence.metadata["sent_id"] for sentence in sentences}) == len(sentences)
    assert parsed.files == sorted(parsed.files)
    for path in parsed.files[:3]:
        assert gzip.decompress(path.read_bytes()).startswith(b"# newdoc id = long.txt\n# file = long.txt\n# sent_id")


def test_workers_give_the_same_bytes(corpus, tmp_path):
    assert contents(parse(corpus[0], tmp_path, workers=2)) == contents(corpus[1])


def test_a_dask_cluster_gives_the_same_bytes(corpus, tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
        assert contents(parse(corpus[0], tmp_path, scheduler=client)) == contents(corpus[1])


def test_a_second_run_touches_nothing_and_does_not_load_spacy(corpus):
    folder, parsed = corpus
    before = times(parsed)
    (folder / "long.txt").touch()
    report = "print(parsed.tokens, parsed.reused, 'spacy' in sys.modules)"
    for _ in ("by content", "by the files' times"):
        said = subprocess.check_output(script(folder, parsed.files[0].parent, report), text=True)
        assert said.split() == [str(parsed.tokens), str(len(before)), "False"]
    assert times(parsed) == before


def test_a_killed_run_goes_on_where_it_stopped(corpus, tmp_path):
    with subprocess.Popen(script(corpus[0], tmp_path)) as process:
        while process.poll() is None and not list(tmp_path.glob("0*.gz")):
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    finished = {path.name: path.stat().st_mtime_ns for path in tmp_path.glob("0*.gz")}
    with (tmp_path / ".parse.jsonl").open("a") as journal:
        journal.write('{"torn')
    resumed = parse(corpus[0], tmp_path, workers=1)
    assert 0 < resumed.reused == len(finished) < len(resumed.files)
    assert finished.items() <= times(resumed).items()
    assert contents(resumed) == contents(corpus[1])


def test_only_what_changed_is_parsed_and_only_stale_output_removed(tmp_path):
    output = tmp_path / "parsed"  # inside the input folder
    output.mkdir()
    (output / "mine.conllu.gz").write_text("kept")
    (tmp_path / "b.txt").write_text("Dogs bark.")
    first = times(parse(tmp_path, output))

    (tmp_path / "a.txt").write_text("Cats purr.")
    added = parse(tmp_path, output)
    assert (added.reused, added.tokens) == (1, 6)
    assert first.items() < times(added).items()

    (tmp_path / "b.txt").write_text("Dogs howl.")
    changed = parse(tmp_path, output)
    assert changed.reused == 1
    assert [sentence.metadata["text"] for sentence in sentences_of(changed)] == ["Cats purr.", "Dogs howl."]

    changed.files[0].write_bytes(b"damaged")
    assert len(sentences_of(parse(tmp_path, output))) == 2

    (tmp_path / "a.txt").unlink()
    left = parse(tmp_path, output)
    assert (left.reused, left.tokens) == (1, 3)
    assert set(output.glob("*.gz")) == {*left.files, output / "mine.conllu.gz"}


def test_a_tagger_alone_gives_sentences_without_heads(tmp_path):
    text = "Cats chase mice. Dogs bark at night."
    parse(text, tmp_path / "out")
    spacy.load(SMALL, exclude=["parser", "ner"]).to_disk(tmp_path / "tagger")
    parsed = parse(text, tmp_path / "out", model=tmp_path / "tagger")
    first, second = sentences_of(parsed)
    assert [token["lemma"] for token in first] == ["cat", "chase", "mouse", "."]
    assert {(token["head"], token["deprel"]) for token in first + second} == {(None, "_")}
    assert list((tmp_path / "out").glob("*.gz")) == parsed.files


def test_parsed_docs_are_written_as_they_are(tmp_path):
    nlp = spacy.load(SMALL, exclude=["ner"])
    doc = nlp("Cats  chase mice.\n\nDogs bark.")
    doc[0].lemma_, doc.user_data["genre"] = "feline", "fable"
    parsed = parse(doc, tmp_path, model="not needed")
    first, second = sentences_of(parsed)
    assert (first[0]["lemma"], first.metadata["genre"], second.metadata["text"]) == ("feline", "fable", "Dogs bark.")

    mixed = parse(iter([nlp(ENGLISH[0]), nlp.make_doc(ENGLISH[0]), ENGLISH[0]]), tmp_path)
    first, second, third = map(list, sentences_of(mixed))
    assert first == second == third
    assert mixed.documents == 3


def test_no_text_breaks_the_format(tmp_path):
    texts = ["# text = _\t1\t\x00 \u2028#\r\n\r\n1\tx\x85y \x1b[31m", "\ud800 _ # NA", "!" * 1200, " \n "]
    parsed = parse(texts, tmp_path)
    rows = [line.split("\t") for line in written(parsed).splitlines() if line and not line.startswith("# ")]
    assert len(rows) == parsed.tokens
    assert all(len(row) == 10 and all(cell and cell.isprintable() and " " not in cell for cell in row) for row in rows)
    assert "".join(row[1] for row in rows) == "#text=_1#1xy_#NA" + "!" * 1200


def test_a_refused_run_leaves_the_earlier_parse(tmp_path, caplog):
    with caplog.at_level(logging.INFO, "lexspace"):
        earlier = parse(ENGLISH, tmp_path)
    assert "tokens to parse, in an estimated" in caplog.text

    def refuse(sample):
        raise LexspaceError(gzip.decompress(sample.read_bytes()).decode())

    with pytest.raises(LexspaceError, match="\tnsubj\t"):
        parse(prose(3), tmp_path, check=refuse)
    with pytest.raises(LexspaceError, match="--model de_core_news_sm"):
        parse(GERMAN, tmp_path)
    assert parse(ENGLISH, tmp_path).reused == len(earlier.files)


@needs("de_core_news_sm")
def test_german(tmp_path):
    first = sentences_of(parse(GERMAN, tmp_path, model="de_core_news_sm"))[0]
    assert (first[2]["form"], first[2]["deprel"], first[3]["lemma"]) == ("Geigerin", "sb", "stimmen")


@pytest.fixture
def downloader(tmp_path, monkeypatch):
    """Stands in for `python -m spacy`, which would go to the network. It runs the given code."""

    def set_up(code):
        (tmp_path / "tools" / "spacy").mkdir(parents=True)
        (tmp_path / "tools" / "spacy" / "__init__.py").touch()
        (tmp_path / "tools" / "spacy" / "__main__.py").write_text(code)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "tools"))

    return set_up


def test_a_missing_model_is_fetched_by_this_python(tmp_path, monkeypatch, downloader, capfd):
    package = tmp_path / "ready" / "en_core_test_sm"
    package.mkdir(parents=True)
    (package / "meta.json").write_text("{}")
    (package / "__init__.py").write_text(f"from {SMALL} import load")
    (tmp_path / "ready" / "en_core_test_sm-1.dist-info").mkdir()
    (tmp_path / "ready" / "en_core_test_sm-1.dist-info" / "METADATA").write_text("Name: en_core_test_sm\nVersion: 1\n")
    downloader(
        "import os, shutil, sys\n"
        f"assert sys.argv[1:] == ['download', 'en_core_test_sm'] and sys.prefix == {sys.prefix!r}\n"
        "assert 'PIP_TARGET' not in os.environ\n"
        f"print(shutil.copytree({str(tmp_path / 'ready')!r}, {str(tmp_path / 'site')!r}, dirs_exist_ok=True))"
    )
    (tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PIP_TARGET", "elsewhere")
    assert parse("Cats purr.", tmp_path / "out", model="en_core_test_sm").tokens == 3
    assert capfd.readouterr().out == ""


def test_a_failed_download_names_the_command(tmp_path, downloader):
    downloader("raise ConnectionError")
    with pytest.raises(LexspaceError, match="python -m spacy download en_core_absent_sm"):
        parse("Cats purr.", tmp_path / "out", model="en_core_absent_sm")


def test_without_pip_nothing_is_installed_anywhere(tmp_path, monkeypatch, downloader):
    downloader(f"open({str(tmp_path / 'installed')!r}, 'w')")
    monkeypatch.setitem(sys.modules, "pip", None)
    with pytest.raises(LexspaceError, match="has no pip"):
        parse("Cats purr.", tmp_path / "out", model="en_core_absent_sm")
    assert not (tmp_path / "installed").exists()


def with_encoders_of_their_own(nlp):
    nlp.replace_listeners("tok2vec", "parser", ["model.tok2vec"])
    for layer in nlp.get_pipe("tok2vec").model.walk():  # as further training would, set the two encoders apart
        if layer.name == "maxout":
            layer.set_param("W", layer.get_param("W") * 0.5)


def with_merged_entities(nlp):
    nlp.add_pipe("merge_entities")


def with_a_rule_about_entities(nlp):
    nlp.add_pipe("attribute_ruler", "late").add([[{"ENT_TYPE": "GPE"}]], {"LEMMA": "place"})


def annotations(sentences):
    return [(token["form"], token["lemma"], token["head"], token["deprel"]) for own in sentences for token in own]


def annotations_of_spacy(nlp, texts):
    sentences = (sentence for doc in nlp.pipe(texts) for sentence in doc.sents)
    return [(t.text, t.lemma_, (t.head.i - s.start + 1) * (t.head != t), t.dep_) for s in sentences for t in s]


@pytest.mark.parametrize("change", [with_encoders_of_their_own, with_merged_entities, with_a_rule_about_entities])
def test_a_saved_pipeline_parses_as_spacy_does(tmp_path, caplog, change):
    nlp = spacy.load(SMALL)
    change(nlp)
    nlp.to_disk(tmp_path / "model")
    parsed = parse(ENGLISH, tmp_path / "out", model=tmp_path / "model")
    assert annotations(sentences_of(parsed)) == annotations_of_spacy(spacy.load(tmp_path / "model"), ENGLISH)
    assert "disagrees" not in caplog.text


def test_a_shortcut_that_disagrees_on_the_sample_is_not_used(tmp_path, monkeypatch, caplog):
    spacy.load(SMALL).to_disk(tmp_path / "model")
    monkeypatch.setattr("lexspace.parsing.labelling._assign", lambda *_: None)
    parsed = parse(prose(30), tmp_path / "out", model=tmp_path / "model")
    assert annotations(sentences_of(parsed)) == annotations_of_spacy(spacy.load(SMALL), prose(30))
    assert "so spaCy does the work" in caplog.text


def test_workers_end_when_their_parent_is_killed(corpus, tmp_path):
    command = script(corpus[0], tmp_path)
    with psutil.Popen([*command[:-1], command[-1].replace("workers=1", "workers=2")]) as process:
        while process.poll() is None and not list(tmp_path.glob("0*.gz")):
            time.sleep(0.005)
        family = process.children(recursive=True)
        process.kill()
    assert len(family) >= 2
    _, left = psutil.wait_procs(family, timeout=20)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []


def test_mistakes_get_a_message(tmp_path):
    text, output = tmp_path / "a.txt", tmp_path / "out"
    text.write_text("Cats purr.")
    spacy.blank("en").to_disk(tmp_path / "blank")
    for texts, folder, model, message in [
        ("no-such.txt", output, SMALL, "does not exist"),
        ([" "], output, SMALL, "no text"),
        (["A cat.", None], output, SMALL, "text 2 is None"),
        (text, tmp_path, SMALL, "overwrite the input"),
        ("A cat.", text, SMALL, "is a file"),
        (text, output, "json", "neither a spaCy pipeline"),
        (text, output, tmp_path / "blank", "neither tags nor parses"),
    ]:
        with pytest.raises(LexspaceError, match=message):
            parse(texts, folder, model=model)
    with FileLock(output / ".parse.lock"), pytest.raises(LexspaceError, match="another run"):
        parse(text, output)
