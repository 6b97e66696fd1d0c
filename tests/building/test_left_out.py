"""What a build leaves out: sentences without a trace, and files never without a word."""

import random

import numpy as np
import polars as pl
import pytest
from corpus_samples import build_text, conllu, themed
from text_samples import needs

import lexspace

SECRET = "Zyxxa=zyxx/PROPN/2/nsubj qwopped=qwop/VERB/0/root despyte/ADP/4/case Vrill/NOUN/2/obl:secret"
BROKEN = conllu(SECRET).replace("\t0\troot", "\t9\troot")


def everything_stored(folder):
    """The bytes of the space and of its work, with Parquet unpacked."""
    paths = [path for path in folder.glob("built.space*/**/*") if path.is_file()]
    tables = [str(pl.read_parquet(path).to_dicts()).encode() for path in paths if path.suffix == ".parquet"]
    return b"".join([*(path.read_bytes() for path in paths), *tables]).lower()


def text_arrays(space):
    return {path.name: np.load(path).tobytes() for path in space.store.folder.glob("text/0/*.npy")}


def mixed(seed, unwanted):
    """Documents that give consent, with and without some unwanted text between them."""
    draw, wanted, both = random.Random(seed), [], []
    for at, sentence in enumerate(themed(40, seed)):
        both += [unwanted] * draw.choice([0, 0, 1, 3])
        wanted.append(f"# newdoc id = d{at}\n# consent = yes\n{conllu(sentence)}")
        both.append(wanted[-1])
    return "".join(wanted), "".join([unwanted, *both, unwanted])


UNWANTED = {
    "excluded": (f"# newdoc id = hush\n# consent = no\n# patient = Mrrk\n{conllu(SECRET)}", {"where": "consent=yes"}),
    "skipped": (f"# newdoc id = hush\n# patient = Mrrk\n{BROKEN}", {"skip_bad": True}),
    "empty": ("# newdoc id = hush\n# patient = Mrrk\n\n", {}),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", UNWANTED)
def test_a_space_is_what_it_would_be_without_the_sentences_left_out(tmp_path, request, kind, seed):
    unwanted, options = UNWANTED[kind]
    wanted, both = mixed(seed, unwanted)
    options = options | {"contexts": "syntax,edges"}
    expected = text_arrays(build_text(tmp_path, wanted, **options))
    assert text_arrays(build_text(tmp_path, both, **options)) == expected

    request.getfixturevalue("small_parts")
    space = build_text(tmp_path, unwanted * 60 + both, **options)
    stored = everything_stored(tmp_path)
    assert [
        word for word in ("zyxx", "qwop", "despyte", "vrill", "secret", "hush", "mrrk") if word.encode() in stored
    ] == []
    assert lexspace.lines(space, "the", limit=99).lines["document"].to_list() == [f"d{at}" for at in range(40)]


def test_a_skipped_sentences_comments_do_not_pass_to_the_next(tmp_path):
    first, second, third = (conllu(sentence) for sentence in themed(3))
    text = f"{first}# consent = yes\n# patient = Mrrk\n{BROKEN}{second}# consent = yes\n{third}"
    space = build_text(tmp_path, text, where="consent=yes", skip_bad=True)
    assert space.info().sentences == 1 and b"mrrk" not in everything_stored(tmp_path)


def test_nothing_of_an_excluded_vertical_document_is_stored(tmp_path):
    text = '<doc consent="no" patient="Mrrk">\nZyxx\tNN\tzyxx\nqwops\tVBZ\tqwop\n</doc>\n'
    text += '<doc consent="yes">\nCats\tNNS\tcat\npurr\tVBP\tpurr\n</doc>\n'
    assert "cat" in build_text(tmp_path, text, "corpus.vrt", where="consent=yes", contexts="window")
    assert b"zyxx" not in everything_stored(tmp_path) and b"mrrk" not in everything_stored(tmp_path)


READ = ["license-plates.txt", "changelog_2020.txt", "readme-first-draft.txt", "LICENSE-PLATES.TXT", "copying.cats.txt"]
ABOUT = ["README", "readme.md", "README.de.md", "LICENSE.txt", "LICENSE-MIT", ".DS_Store", ".notes.txt", "Thumbs.db"]


@needs("en_core_web_sm")
def test_every_file_of_a_folder_is_read_or_listed(tmp_path, caplog):
    texts = tmp_path / "texts"
    for name in [*READ, *ABOUT, ".git/config", "project/space.json", "project/work.lock"]:
        (texts / name).parent.mkdir(parents=True, exist_ok=True)
        (texts / name).write_text('{"text": "Cats purr."}' if name.endswith("json") else "Cats purr.")
    (texts / "empty.txt").touch()
    assert lexspace.parse(texts, tmp_path / "parsed").documents == len(READ) + 2
    passed_over = [message for message in caplog.messages if message.startswith("Passed over")]
    listed = {name.strip(".") for message in passed_over for name in message.rpartition(": ")[2].split(", ")}
    assert listed == {str(texts / name) for name in [*ABOUT, ".git", "empty.txt"]}


def test_all_files_beside_annotated_ones_are_listed(tmp_path, caplog):
    (tmp_path / "license-plates.conllu").write_text(conllu(*themed(5)))
    names = [f"text-{number}.txt" for number in range(30)]
    for name in names:
        (tmp_path / name).write_text("Cats purr.")
    assert lexspace.build(tmp_path, tmp_path / "s").info().sentences == 5
    assert all(name in caplog.text for name in names)
