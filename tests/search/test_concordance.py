"""Orders, context and saved tables of lines; and that a sentence is quoted as it was written."""

import json

import polars as pl
import pytest
from corpus_samples import build_text, conllu

import lexspace
from lexspace.cli import main


@pytest.mark.parametrize("side", ["left", "right"])
def test_sorting_by_a_context(drawn, side):
    everything = lexspace.lines(drawn.space, "the bank", limit=10**6).lines.to_dicts()
    expected = sorted(everything, key=lambda line: line[side].lower().split()[:: -1 if side == "left" else 1])
    assert lexspace.lines(drawn.space, "the bank", sort=side, limit=10**6).lines.to_dicts() == expected
    assert lexspace.lines(drawn.space, "the bank", sort=side, limit=5, offset=30).lines.to_dicts() == expected[30:35]


def test_a_random_sample_is_seeded_and_can_be_paged(drawn):
    def sample(**options):
        return lexspace.lines(drawn.space, "bank", sort="random", **options).lines.to_dicts()

    assert sample(limit=30, seed=1) == sample(limit=10, seed=1) + sample(offset=10, seed=1) != sample(limit=30, seed=2)
    assert sorted(map(str, sample(limit=10**6))) == sorted(
        map(str, lexspace.lines(drawn.space, "bank", limit=10**6).lines.to_dicts())
    )


def test_the_best_examples_come_first(tmp_path):
    good = "The crane waded slowly through the marsh in search of fish ."
    texts = [
        "crane",
        "See crane ( 1999 ) , p. 12 : Smith and Jones .",
        good,
        good,
        "A crane flew by .",
        good.lower()[:-2],
    ]
    space = build_text(
        tmp_path, conllu(*(" ".join(f"{w}/NOUN/_/_" for w in t.split()) for t in texts)), contexts="window"
    )
    found = lexspace.lines(space, "crane", sort="good").lines["text"].to_list()
    assert found[:2] == [good, "A crane flew by ."] and found[-2:] == ["crane", good]


def test_wider_context_stays_within_the_document(drawn):
    expected = []
    for at, sentence in enumerate(drawn.sentences):
        near = [own.text for own in drawn.sentences[max(at - 2, 0) : at + 3] if own.metadata is sentence.metadata]
        expected += [(" ".join(near), sentence.text)] * sum(word.word == "old" for word in sentence.words)
    lines = lexspace.lines(drawn.space, "old", context=2, limit=10**6).lines
    assert lines.select(pl.concat_str("left", "node", "right"), "text").rows() == expected


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "json"])
def test_a_long_concordance_is_saved_batch_by_batch(drawn, tmp_path, monkeypatch, kind):
    expected = lexspace.lines(drawn.space, "bank", sort="left", limit=10**6).lines
    monkeypatch.setattr("lexspace.lexicon.concordance._LINES_AT_A_TIME", 100)
    found = lexspace.lines(drawn.space, "bank", sort="left", limit=10**6)
    found.save(path := tmp_path / f"lines.{kind}")
    assert max(batch.height for batch in found.batches) == 100 < found.total
    if kind == "json":
        assert json.loads(path.read_text("utf-8"))["lines"] == expected.to_dicts()
    else:
        saved = {"csv": pl.read_csv, "xlsx": pl.read_excel, "parquet": pl.read_parquet}[kind](path)
        assert saved.columns[:3] == ["left", "node", "right"]
        assert saved.select("node", "text", "genre", "year").equals(
            expected.unnest("metadata").select("node", "text", "genre", "year")
        )


def test_the_command_prints_every_line(drawn, capsys, monkeypatch):
    monkeypatch.setattr("lexspace.views.terminal._LINES_AT_A_TIME", 50)
    assert main(["lines", drawn.space.name, "old", "--all"]) == 0
    assert capsys.readouterr().out.count("[old]") == lexspace.lines(drawn.space, "old").total > 100


def row(number, form, head="_", misc="_"):
    label, pos = ("_", "_") if head == "_" else ("dep", "NOUN")
    return f"{number}\t{form}\t{'_' if head == '_' else form}\t{pos}\t_\t_\t{head}\t{label}\t_\t{misc}\n"


WRITTEN = {
    "chat du voisin": [(1, "chat", 0), ("2-3", "du"), (2, "de", 1), (3, "le", 1), (4, "voisin", 1)],
    "chat degli": [(1, "chat", 0), ("2-3", "degli"), (2, "di", 1), (3, "gli", 1)],  # as long as its parts
    "chat\u00a0: a  b": [(1, "chat", 0), (2, ":", 1), (3, "a", 1), (4, "b", 1)],
    "chat, (x)": [(1, "chat", 0), (2, ",", 1), (3, "(", 1), (4, "x", 1), (5, ")", 1)],  # without SpaceAfter
    "e\u0301cole chat": [(1, "e\u0301cole", 0), (2, "chat", 1)],
    "Au\u202fchat": [("1-2", "Au"), (1, "À", 0), (2, "le", 1), (3, "chat", 1)],
}


def test_a_sentence_is_quoted_as_its_text_line_has_it(tmp_path):
    text = "".join(f"# text = {line}\n" + "".join(row(*own) for own in rows) + "\n" for line, rows in WRITTEN.items())
    text += "# text = something else altogether\n" + row(1, "chat", 0, "SpaceAfter=No") + row(2, "!", 1)
    space = build_text(tmp_path, text, contexts="edges")
    found = lexspace.lines(space, "chat").lines
    assert found["text"].to_list() == [*WRITTEN, "chat!"] and set(found["node"]) == {"chat"}
    nodes = {query: lexspace.lines(space, query).lines["node"].to_list() for query in ("du voisin", '"le"', "école")}
    assert nodes == {"du voisin": ["du voisin"], '"le"': ["du", "Au"], "école": ["e\u0301cole"]}
