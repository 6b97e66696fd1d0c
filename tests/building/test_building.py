import gzip
import json
import logging
import shutil

import numpy as np
import pytest
from corpus_samples import CLASSES, build_text, conllu, documents, stored_counts, themed, triples
from polars.testing import assert_frame_equal

import lexspace
from lexspace import LexspaceError

SENTENCES = themed(300)
CONTEXTS = "syntax,window"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return build_text(tmp_path_factory.mktemp("plain"), documents(SENTENCES, 25), contexts=CONTEXTS, workers=1)


def write_files(folder, size, sentences=SENTENCES):
    folder.mkdir(exist_ok=True)
    for at in range(0, len(sentences), size):
        data = conllu(*sentences[at : at + size]).encode()
        (folder / f"{at:04}.conllu").write_bytes(gzip.compress(data) if at % 3 == 1 else data)
    return folder


@pytest.mark.parametrize(("workers", "size"), [(1, 1), (2, 7), (5, 100), (3, 300)])
def test_any_workers_and_any_split_give_the_same_bytes(tmp_path, plain, small_parts, workers, size):
    space = lexspace.build(write_files(tmp_path / "c", size), tmp_path / "s", contexts=CONTEXTS, workers=workers)
    assert stored_counts(space) == stored_counts(plain)
    assert (
        lexspace.lines(space, "cat", limit=999)
        .lines["text"]
        .equals(lexspace.lines(plain, "cat", limit=999).lines["text"])
    )


@pytest.mark.parametrize("named", [True, False])
def test_documents_reach_across_the_pieces_of_a_large_file(tmp_path, request, named):
    text = documents(SENTENCES, 25) if named else documents(SENTENCES, 25).replace("newdoc id = d", "newdoc\n# n = ")
    whole = build_text(tmp_path, text, where="genre=news")
    expected = triples(whole), lexspace.lines(whole, "cat", limit=999).lines, lexspace.sketch(whole, "cat").collocates
    assert expected[1]["document"][0] == ("d1" if named else "corpus.conllu #2")
    request.getfixturevalue("small_parts")
    cut = build_text(tmp_path, text, where="genre=news")
    assert len(cut.facts["text"]["segments"]) > 5
    assert triples(cut) == expected[0]
    assert_frame_equal(lexspace.lines(cut, "cat", limit=999).lines, expected[1])
    assert_frame_equal(lexspace.sketch(cut, "cat").collocates, expected[2])


def test_where_builds_from_a_part(tmp_path):
    news = [sentence for at, sentence in enumerate(SENTENCES) if at // 10 % 2]
    expected = triples(build_text(tmp_path, conllu(*news)))
    assert triples(build_text(tmp_path, documents(SENTENCES), where={"genre": "news", "file": "corpus"})) == expected
    assert build_text(tmp_path, documents(SENTENCES), where=["id=d1", "id=d2"]).info().sentences == 20
    with pytest.raises(LexspaceError, match=r"no sentence meets --where.*genre=blog"):
        build_text(tmp_path, documents(SENTENCES), where="genre=poem")


def test_a_comment_without_newdoc_describes_its_own_sentence(tmp_path):
    text = "".join(
        f"# speaker = {name}\n" * bool(name) + conllu(s)
        for name, s in zip(["A", "B", "", "B"], SENTENCES, strict=False)
    )
    assert build_text(tmp_path, text, where="speaker=B").info().sentences == 2


def test_counts_past_what_one_partial_count_holds(tmp_path):
    space = build_text(tmp_path, conllu("see/VERB/0/root cat/NOUN/1/obj") * 70_000, sentences=False)
    assert triples(space) == {("cat", "object_of:see"): 70_000, ("see", "object:cat"): 70_000}


@pytest.mark.parametrize("weight", ["t+", "g", "ppmi"])
def test_targets_have_the_vectors_of_the_full_space(tmp_path, plain, weight):
    words, recipe = ["cat", "Pear", "saw-n"], lexspace.Recipe(weight=weight, kin=0, dimensions=0)
    space = build_text(tmp_path, conllu(*SENTENCES), contexts=CONTEXTS, targets=words)
    assert len(space) == 3 and "dog" not in space
    assert np.array_equal(space.vectors(words, recipe).matrix.toarray(), plain.vectors(words, recipe).matrix.toarray())


def test_no_sentences_leaves_no_text(tmp_path):
    space = build_text(tmp_path, conllu("Saw=see/VERB/0/root Quokkas=quokka/NOUN/1/obj"), sentences=False)
    assert not any(b"Quokkas" in path.read_bytes() for path in tmp_path.glob("built.space*/**/*.*"))
    with pytest.raises(LexspaceError, match="keeps no sentences"):
        lexspace.lines(space, "quokka")


def test_only_new_and_changed_files_are_counted(tmp_path, plain, caplog):
    caplog.set_level(logging.INFO, "lexspace")
    folder = write_files(tmp_path / "c", 50)
    held = shutil.move(folder / "0100.conllu", tmp_path)
    before = lexspace.build(folder, tmp_path / "s", contexts=CONTEXTS).info().tokens
    shutil.move(held, folder)
    space = lexspace.build(folder, tmp_path / "s", contexts=CONTEXTS)
    assert f"Reused the counts of {before:,} tokens" in caplog.text
    assert stored_counts(space) == stored_counts(plain)
    assert (
        lexspace.lines(space, "cat", limit=999)
        .lines["text"]
        .equals(lexspace.lines(plain, "cat", limit=999).lines["text"])
    )

    (folder / "0000.conllu").write_text((folder / "0000.conllu").read_text().replace("cat", "cow"))
    assert "cow" in lexspace.build(folder, tmp_path / "s", contexts=CONTEXTS)
    (folder / "0000.conllu").unlink()
    assert "cow" not in lexspace.build(folder, tmp_path / "s", contexts=CONTEXTS)
    assert "feed" not in lexspace.build(folder, tmp_path / "s", contexts="paper")


def test_a_failed_build_leaves_the_earlier_space(tmp_path):
    before = stored_counts(build_text(tmp_path, conllu(*SENTENCES)))
    with pytest.raises(LexspaceError):
        build_text(tmp_path, conllu("a/NOUN/9/obj"))
    assert stored_counts(lexspace.load(tmp_path / "built.space")) == before
    assert lexspace.lines(tmp_path / "built.space", "cat").total > 0


def test_only_a_space_is_replaced(tmp_path):
    folder = write_files(tmp_path / "c", 100)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "space.json").write_text("{}")
    for output, cause in (
        (tmp_path / "notes", "is not a space"),
        (folder, "overwrite the input"),
        (tmp_path, "overwrite"),
    ):
        with pytest.raises(LexspaceError, match=cause):
            lexspace.build(folder, output)
    assert (tmp_path / "notes" / "space.json").read_text() == "{}"
    inside = [stored_counts(lexspace.build(folder, folder / "s")) for _ in range(2)]
    assert inside[0] == inside[1]


def test_a_damaged_or_newer_space_is_refused(tmp_path, plain):
    def copy(name):
        return shutil.copytree(plain.store.folder, tmp_path / name, ignore=shutil.ignore_patterns("cache"))

    for at, file in enumerate(["counts.npy", "space.json", "text/0/arc_ends.npy"]):
        folder = copy(f"cut{at}")
        (folder / file).write_bytes((folder / file).read_bytes()[:-9])
        with pytest.raises(LexspaceError, match="is damaged"):
            lexspace.load(folder)
    for at, file in enumerate(sorted(path.name for path in plain.store.folder.glob("*.npy"))):
        folder = copy(f"flipped{at}")
        (folder / file).write_bytes((folder / file).read_bytes()[:-40] + b"\x7f" * 40)
        with pytest.raises(LexspaceError, match="is damaged"):
            lexspace.sketch(folder, "cat")
    folder = copy("newer")
    (folder / "space.json").write_text(json.dumps(plain.facts | {"version": 99}))
    with pytest.raises(LexspaceError, match=r"format version 99.*Upgrade"):
        lexspace.load(folder)


def test_a_space_that_cannot_be_written_to_still_answers(tmp_path, plain):
    folder = shutil.copytree(plain.store.folder, tmp_path / "s", ignore=shutil.ignore_patterns("cache"))
    (folder / "cache").write_text("")  # unlike a folder's mode, this stops root as well
    for _ in range(2):
        assert CLASSES[lexspace.load(folder).most_similar("cat")[0][0]] == "animal"


def test_raw_text_is_parsed_once(tmp_path, monkeypatch):
    pytest.importorskip("en_core_web_sm", reason="the spaCy model en_core_web_sm is not installed")
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "farm.txt").write_text("The farmer feeds the hungry goats. She sells ripe plums.")
    space = lexspace.build(tmp_path / "texts", tmp_path / "s")
    assert ("goat", "adjective:hungry") in triples(space)
    assert lexspace.lines(space, "goat").lines["document"][0].startswith("farm")
    assert triples(
        lexspace.build(["The farmer feeds the hungry goats. She sells ripe plums."], tmp_path / "t")
    ) == triples(space)
    monkeypatch.setattr("lexspace.building.parse.run_task", pytest.fail)
    assert ("goat", "near:feed") in triples(lexspace.build(tmp_path / "texts", tmp_path / "s", contexts="window"))
