"""CoNLL and vertical files as people save them."""

import bz2
import gzip
import lzma
import random
import re
from contextlib import suppress

import pytest
from corpus_samples import build_text, conllu, documents, themed, triples

import lexspace
from lexspace import LexspaceError
from lexspace.inputs.files import zstd

CLEAN = documents([*themed(40), "crème/NOUN/2/nsubj brûle/VERB/0/root"])
SAME = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "joined files": lambda text: text.replace("# newdoc", "\ufeff# newdoc"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no end": str.rstrip,
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "many blank lines": lambda text: text.replace("\n\n", "\n \n\t\n\n"),
    "trailing tabs": lambda text: text.replace("_\n", "_\t \n"),
    "bare comments": lambda text: text.replace("\n\n", "\n\n# a remark\n#\n"),
    "ranges": lambda text: text.replace("\n2\t", "\n2-2\tx" + "\t_" * 8 + "\n2\t"),
    "ranges first": lambda text: text.replace("\n1\t", "\n1-2\tx" + "\t_" * 8 + "\n1\t"),
    "empty nodes": lambda text: text.replace("\n2\t", "\n1.1\tx\tx\tVERB" + "\t_" * 6 + "\n2\t"),
    "UD v1": lambda text: text.replace("\tobj\t", "\tdobj\t").replace("\tobl\t", "\tnmod\t").replace("CCONJ", "CONJ"),
    "subtypes": lambda text: text.replace("\tamod\t", "\tamod:att\t"),
    "decomposed accents": lambda text: text.replace("è", "e\u0300"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zstd, in two frames": lambda text: zstd.compress(text[:99].encode()) + zstd.compress(text[99:].encode()),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    space = build_text(tmp_path_factory.mktemp("clean"), CLEAN)
    return triples(space), space.info().tokens, space.info().sentences


@pytest.mark.parametrize("cut", [False, True])
@pytest.mark.parametrize("form", SAME)
def test_ordinary_forms_give_the_clean_result(tmp_path, request, clean, form, cut):
    if cut:
        request.getfixturevalue("small_parts")
    space = build_text(tmp_path, SAME[form](CLEAN), "mon corpus é.CONLLU")
    assert (triples(space), space.info().tokens, space.info().sentences) == clean


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "utf-16-be"])
def test_another_encoding_is_found_or_named(tmp_path, clean, small_parts, encoding):
    assert triples(build_text(tmp_path, CLEAN.encode(encoding))) == clean[0]
    assert triples(build_text(tmp_path, CLEAN.encode(encoding), encoding=encoding)) == clean[0]


@pytest.mark.parametrize("word", ["#", "_", '"', "NA", "null", "<", "ice cream", "=cmd()"])
def test_any_word_is_a_word(tmp_path, word):
    space = build_text(tmp_path, conllu("see/VERB/0/root W/NOUN/1/obj").replace("\tW", f"\t{word}"))
    assert triples(space)[word, "object_of:see"] == 1
    assert lexspace.lines(space, word).lines["text"].to_list() == [f"see {word}"]


def test_forms_stand_in_for_lemmas(tmp_path, caplog):
    space = build_text(tmp_path, conllu("sees=_/VERB/0/root cats=_/NOUN/1/obj"))
    assert ("cats", "object_of:sees") in triples(space)
    assert "no lemmas" in caplog.text


BROKEN = {
    "a/NOUN/0/root b/NOUN/17/obj": (2, "head 17 is outside its 2-word sentence"),
    "a/VERB/0/root b/NOUN/3/obj c/NOUN/2/obj": (2, "cycle"),
    "a/NOUN/1/obj": (1, "cycle"),
    "a/VERB/0/root b/NOUN/x/obj": (2, "head is missing or not a number"),
    "a/VERB/0/root b/NOUN/_/obj": (2, "head is missing"),
    "a/VERB/0/root b/NOUN/99999999999999999999999/obj": (2, "head is missing or not a number"),
    "a/VERB/0/root SHORT/NOUN/1/obj": (2, "8 tab-separated columns, not 10"),
    "a/VERB/0/root SKIP/NOUN/1/obj": (2, "id is 5, where 2 should follow"),
}


@pytest.mark.parametrize("sentence", BROKEN)
def test_a_malformed_sentence_is_named_or_skipped(tmp_path, clean, small_parts, caplog, sentence):
    text = CLEAN + conllu(sentence).replace("SHORT\tSHORT\t", "").replace("2\tSKIP", "5\tSKIP")
    line, cause = BROKEN[sentence]
    line += CLEAN.count("\n")
    with pytest.raises(LexspaceError, match=rf"corpus\.conllu, line {line}: .*{cause}.*--skip-bad"):
        build_text(tmp_path, text)
    assert triples(build_text(tmp_path, text, skip_bad=True)) == clean[0]
    assert "Skipped 1 malformed sentence." in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty.*corpus.conllu"),
        (CLEAN.replace("\n", "\r"), "carriage return alone"),
        ("<!DOCTYPE html><html>Not found</html>", "web page"),
        (gzip.compress(CLEAN.encode())[:-40], "truncated"),
        (zstd.compress(CLEAN.encode())[:-20], "truncated"),
        (CLEAN.replace("\t", "  "), "not separated by tabs"),
        (conllu("a/NOUN/_/_ b/VERB/_/_"), "--contexts window still works"),
        (conllu("a/NOUN/2/Atr b/VERB/0/Pred c/ADP/2/AuxP"), "'Atr'.*--contexts edges"),
        (conllu("a/Nc/2/nsubj b/Vm/0/root"), "no known tag set: .*'Nc'"),
        (conllu("the/DET/0/root"), "none of the contexts occurs"),
        (conllu("a/NOUN/0/root " + "b/NOUN/1/dep " * 10_000), "limit of 10,000 words"),
        (CLEAN + "# " + "x" * 1_100_000, "limit of 1,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_counted_is_refused(tmp_path, text, cause):
    with pytest.raises(LexspaceError, match=cause):
        build_text(tmp_path, text)
    assert not (tmp_path / "built.space").exists()


def test_a_treebanks_folder_is_counted_once(tmp_path, clean, caplog):
    folder = tmp_path / "treebank"
    folder.mkdir()
    for name, text in {
        "a.conllu": CLEAN,
        "a.txt": "We feed the cat.",
        "README.md": "x",
        ".DS_Store": "\0",
        "b.conllu": "",
    }.items():
        (folder / name).write_text(text)
    assert triples(lexspace.build([folder, folder / "a.conllu"], tmp_path / "s")) == clean[0]
    assert "a.txt" in caplog.text


def test_linked_files_and_folders_are_followed_once(tmp_path, clean):
    for name in ("corpus", "store"):
        (tmp_path / name).mkdir()
    (tmp_path / "blob").write_text(CLEAN)
    (tmp_path / "store" / "named.conllu").symlink_to(tmp_path / "blob")
    (tmp_path / "corpus" / "linked").symlink_to(tmp_path / "store")
    (tmp_path / "corpus" / "loop").symlink_to(tmp_path / "corpus")
    assert triples(lexspace.build(tmp_path / "corpus", tmp_path / "s", where="file=named")) == clean[0]


VERTICAL = """<doc id="one" genre='R&amp;D'>
<p>
<s n="1">
Big\tJJ\tbig
dogs\tNNS\t<unknown>
<g/>
,\t,\t,
<\tSYM\t<
#\t#\t#
bark\tVVP\tbark
</s>
</p>
</doc>
<doc id="two" genre="news">
<s>
Cats\tNNS\tcat
purr\tVVP\tpurr
</s>
</doc>
"""


def test_vertical_files(tmp_path):
    space = build_text(tmp_path, VERTICAL, "corpus.vert", contexts="window")
    assert lexspace.lines(space, "dogs").lines.select("text", "document").row(0) == ("Big dogs, < # bark", "one")
    expected = triples(space)
    assert ("cat", "near:purr") in expected and ("cat", "near:bark") not in expected
    swapped = re.sub(r"(?m)^(.+)\t(.+)\t(.+)$", r"\3\t\2\t\1", VERTICAL)
    assert (
        triples(build_text(tmp_path, swapped, "corpus.vert", contexts="window", columns="lemma,pos,word")) == expected
    )
    lempos = re.sub(r"(?m)^(.+\t.+\t.+)$", r"\1-x", VERTICAL)
    assert triples(build_text(tmp_path, lempos, "corpus.vert", contexts="window")) == expected
    assert "cat" not in build_text(tmp_path, VERTICAL, "corpus.vert", contexts="window", where="genre=R&D")


def test_tagger_output_without_sentence_marks(tmp_path, small_parts):
    space = build_text(tmp_path, "Cats\tNNS\tcat\npurr\tVVP\tpurr\n.\tSENT\t.\n" * 400, "tagged.txt", contexts="window")
    assert triples(space) == {("cat", "near:purr"): 400, ("purr", "near:cat"): 400}


def test_a_contraction_is_quoted_as_it_was_written(tmp_path):
    text = conllu("do/AUX/3/aux n't/PART/3/advmod feed/VERB/0/root cats/NOUN/3/obj")
    space = build_text(tmp_path, "1-2\tdon't" + "\t_" * 8 + "\n" + text)
    assert lexspace.lines(space, "cats").lines["text"].to_list() == ["don't feed cats"]


@pytest.mark.parametrize("vertical", [False, True])
def test_damaged_bytes_are_counted_consistently_or_refused(tmp_path, vertical):
    draw, built = random.Random(1), 0
    source = (VERTICAL * 3 if vertical else documents(themed(8), 3)).encode()
    for _ in range(120):
        data = bytearray(source)
        for _ in range(draw.randrange(1, 6)):
            at = draw.randrange(len(data))
            data[at : at + draw.choice([0, 1, 1, 9])] = draw.choice(
                [b"", b"\t", b"\n", b"\r", b"\0", b"-", b"1", b"7", b"<", b"#", b"\xff"]
            )
        with suppress(LexspaceError):
            contexts = "window" if vertical else "syntax,edges,window"
            space = build_text(
                tmp_path, bytes(data), "f.vrt" if vertical else "f.conllu", skip_bad=True, contexts=contexts
            )
            built += 1
            assert sum(triples(space).values()) == space.info().relations["count"].sum()
            assert space.counts.vocabulary.frequencies.sum() <= space.info().tokens
    assert built > 40


def test_a_byte_order_mark_inside_a_column_makes_no_other_word(tmp_path):
    space = build_text(tmp_path, conllu("cat/NOUN/2/nsubj run/VERB/0/root", "\ufeffcat/NOUN/2/nsubj run/VERB/0/root"))
    assert triples(space)["cat", "subject_of:run"] == 2


def test_a_contraction_is_quoted_as_it_is_written(tmp_path):
    plain = conllu("chat/NOUN/0/root de/ADP/4/case le/DET/4/det voisin/NOUN/1/nmod")
    contracted = plain.replace("2\tde\t", "2-3\tdu" + "\t_" * 8 + "\n2\tde\t")
    other, broken = contracted.replace("\tdu\t", "\tau\t"), contracted.replace("\t1\tnmod", "\t9\tnmod")
    documents = [("b", other), ("a", broken), ("a", plain), ("a", contracted)]
    text = "".join(f"# newdoc\n# kind = {kind}\n{sentence}" for kind, sentence in documents)
    expected = triples(build_text(tmp_path, plain * 2))
    space = build_text(tmp_path, text, skip_bad=True, where="kind=a")
    assert triples(space) == expected
    found = lexspace.lines(space, "le").lines
    assert found["text", "word_spans"].rows() == [("chat de le voisin", [[8, 10]]), ("chat du voisin", [[5, 7]])]
