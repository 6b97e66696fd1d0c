"""lexspace deletes or overwrites only what it wrote, or a file named as the output."""

import json
import os
import stat
from pathlib import Path

import pytest
from corpus_samples import build_text, conllu, stored_counts, themed, triples
from text_samples import needs

import lexspace
from lexspace import LexspaceError
from lexspace.cli import main
from lexspace.views.data import save_table

FIRST, SECOND = conllu(*themed(60)), conllu(*themed(200, seed=1))
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"mine: {name}")


def test_a_rebuild_spares_whatever_the_user_put_in_the_space_or_its_work(tmp_path, small_parts):
    build_text(tmp_path, SECOND).most_similar("cat")
    inside = [
        "notes.txt",
        "mine.npy",
        "text/a.txt",
        "text/7/b.txt",
        "cache/c.txt",
        *(f"cache/{n}/d" for n in range(20)),
    ]
    names = [f"built.space/{name}" for name in inside]
    names += [f"built.space.work/{name}" for name in ("e", "parts/f.json", "parts/g/h", "scratch/i", "staged/j")]
    put(tmp_path, *names)
    paths = tmp_path / "built.space" / "own.paths"
    paths.write_text("done_to: NOUN <obj VERB")

    space = build_text(tmp_path, FIRST, contexts=paths, sentences=False)
    space.most_similar("cat")
    assert {context.partition(":")[0] for _, context in triples(space)} == {"done_to"}
    assert all((tmp_path / name).read_text() == f"mine: {name}" for name in names) and paths.exists()
    assert {path.name for path in (tmp_path / "built.space" / "text").rglob("*.*")} == {"a.txt", "b.txt"}


def test_a_rebuild_leaves_nothing_of_the_earlier_space(tmp_path):
    build_text(tmp_path, SECOND).most_similar("cat")
    build_text(tmp_path, FIRST, sentences=False)
    (tmp_path / "fresh").mkdir()
    build_text(tmp_path / "fresh", FIRST, sentences=False)
    rebuilt, fresh = (sorted(folder.glob("built.space/**/*")) for folder in (tmp_path, tmp_path / "fresh"))
    assert [path.name[:9] for path in rebuilt] == [path.name[:9] for path in fresh]


@pytest.mark.parametrize(
    "manifest", ['{"tool": "lexspace", "mine": 1}', '{"format": "lexspace"}', "lexspace notes", '["lexspace"]']
)
def test_a_folder_that_only_mentions_lexspace_is_not_replaced(tmp_path, manifest):
    put(tmp_path, "built.space/counts.npy")
    (tmp_path / "built.space" / "space.json").write_text(manifest)
    before = snapshot(tmp_path / "built.space")
    with pytest.raises(LexspaceError, match="is not a space"):
        build_text(tmp_path, FIRST)
    assert snapshot(tmp_path / "built.space") == before


def test_a_damaged_space_is_built_over_but_a_newer_one_is_not(tmp_path):
    facts = build_text(tmp_path, FIRST).facts
    (tmp_path / "built.space" / "space.json").write_text('{"form')
    assert build_text(tmp_path, FIRST).facts == facts
    (tmp_path / "built.space" / "space.json").write_text(json.dumps(facts | {"version": 99}))
    with pytest.raises(LexspaceError, match="Upgrade lexspace"):
        build_text(tmp_path, FIRST)


@needs("en_core_web_sm")
def test_a_build_does_not_replace_the_parse_that_it_reads(tmp_path):
    lexspace.build(["The farmer feeds the goats."], tmp_path / "raw.space")
    (tmp_path / "more.txt").write_text("She sells ripe plums.")
    parses = tmp_path / "raw.space.work" / "parses"
    before = snapshot(parses)
    with pytest.raises(LexspaceError, match="would replace the input"):
        lexspace.build([parses, tmp_path / "more.txt"], tmp_path / "raw.space")
    assert "goat" in lexspace.build(parses, tmp_path / "raw.space", contexts="window")
    assert snapshot(parses) == before


@pytest.mark.parametrize(
    "command",
    [
        "export starter built.space/counts.npy --format text",
        "export starter built.space/text/new.mat",
        "export starter link/counts.npy --format npz",
        "sketch starter tea --csv built.space/sketch.csv",
        "sketch starter tea --report built.space/cache/sketch.html",
        "fill corpus.conllu -o built.space/filled.csv",
        "build corpus.conllu -o built.space/inner.space",
        "parse corpus.conllu -o built.space/parsed",
        "demo --folder built.space/demo",
    ],
)
@posix
def test_no_command_writes_into_a_space(tmp_path, monkeypatch, capsys, command):
    build_text(tmp_path, FIRST)
    (tmp_path / "link").symlink_to("built.space")
    before = snapshot(tmp_path / "built.space")
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 2
    assert "inside the space" in capsys.readouterr().err
    assert snapshot(tmp_path / "built.space") == before


def test_nor_does_python(tmp_path, themed_space):
    with pytest.raises(LexspaceError, match="inside the space"):
        save_table(lexspace.sketch("starter", "tea"), themed_space.store.folder / "tea.csv")


def test_the_current_folder_is_no_place_for_a_space(tmp_path, monkeypatch):
    (tmp_path / "corpus.conllu").write_text(FIRST)
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    with pytest.raises(LexspaceError, match="the output is the current folder"):
        lexspace.build("../corpus.conllu", ".")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["corpus.conllu", "here"]


def test_labels_are_replaced_only_along_with_their_matrix(tmp_path, themed_space):
    for name in ("m.mat.rlabel", "m.rclass"):
        put(tmp_path, name)
        with pytest.raises(LexspaceError, match=f"{name} is in the way"):
            lexspace.export(themed_space, tmp_path / "m.mat")
        (tmp_path / name).unlink()
    for words in (["cat", "dog"], ["pear", "plum"]):
        lexspace.export(themed_space, tmp_path / "m.mat", words=words)
    assert (tmp_path / "m.mat.rlabel").read_text().split() == ["pear", "plum"]
    with pytest.raises(LexspaceError, match="would overwrite the input"):
        lexspace.export(tmp_path / "m.mat", tmp_path / "m.mat.clabel", format="text")


def test_the_demo_keeps_out_of_a_folder_that_only_has_one_of_its_files(tmp_path):
    put(tmp_path, "sample-nouns.tsv", "probe.html")
    assert main(["demo", "--folder", str(tmp_path)]) == 2
    assert (tmp_path / "probe.html").read_text() == "mine: probe.html"


@posix
def test_what_is_replaced_keeps_its_permissions_and_its_links(tmp_path):
    def mode(name):
        return stat.S_IMODE((tmp_path / name).stat().st_mode)

    space = build_text(tmp_path, FIRST)
    put(tmp_path, "v.txt")
    (tmp_path / "link.txt").symlink_to("v.txt")
    modes = {"v.txt": 0o640, "built.space": 0o700, "built.space/types.parquet": 0o600}
    for name, own in modes.items():
        (tmp_path / name).chmod(own)
    lexspace.export(space, tmp_path / "link.txt")
    build_text(tmp_path, SECOND)
    assert {name: mode(name) for name in modes} == modes
    assert (tmp_path / "link.txt").is_symlink() and "cat" in lexspace.load(tmp_path / "v.txt")


@posix
def test_a_pipe_is_neither_read_nor_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    with pytest.raises(LexspaceError, match="is a pipe"):
        lexspace.export("starter", tmp_path / "pipe.txt", words=["tea"])
    with pytest.raises(LexspaceError, match="is a pipe"):
        lexspace.cluster("starter", tmp_path / "pipe.txt")
    assert (tmp_path / "pipe.txt").is_fifo()


@pytest.mark.parametrize("failing", [1, 2, 12, 23, 24, 30, 44])
def test_an_exchange_that_fails_at_any_file_leaves_the_earlier_space(tmp_path, monkeypatch, failing):
    """As on Windows, which will not move a file that is mapped."""
    before = stored_counts(build_text(tmp_path, FIRST))
    rename, calls = Path.rename, []

    def refusing(path, target):
        calls.append(path)
        if len(calls) == failing:
            raise PermissionError(13, "Access is denied", str(path))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refusing)
    with pytest.raises(LexspaceError, match="If a program has the space open"):
        build_text(tmp_path, SECOND)
    assert stored_counts(lexspace.load(tmp_path / "built.space")) == before
    assert lexspace.lines(tmp_path / "built.space", "the").total == 60
    assert build_text(tmp_path, SECOND).info().sentences == 200
