"""Input past each stated limit is refused with one message, under a cap on memory and on processor time."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import polars as pl
import pytest
from backports import zstd
from corpus_samples import build_text, conllu, themed

import lexspace

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")

MEMORY, SECONDS = 2 << 30, 60  # the libraries alone reserve about a third of that memory
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({memory}, {memory}))
resource.setrlimit(resource.RLIMIT_CPU, ({seconds}, {seconds}))
{setup}
from lexspace.cli import main
sys.exit(main(sys.argv[1:]))
"""
SENTENCE = conllu("feed/VERB/0/root cat/NOUN/1/obj").encode()


def refusal(folder, command, setup=""):
    script = CAPPED.format(memory=MEMORY, seconds=SECONDS, setup=setup)
    few_threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"], "2")  # each reserves its own memory
    done = subprocess.run(
        [sys.executable, "-c", script, *command.split()],
        cwd=folder,
        env=os.environ | few_threads,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr[-2000:]
    (message,) = [line for line in done.stderr.splitlines() if line.startswith("error: ")]
    return message


def repeated(block, times, start=b""):
    """A small zstd file that unpacks to a great deal."""
    return zstd.compress(start) + zstd.compress(block) * times


def swollen_workbook():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
        with book.open("xl/sharedStrings.xml", "w", force_zip64=True) as part:
            for _ in range(130):
                part.write(bytes(1 << 24))
    return packed.getvalue()


def swollen_parquet():
    packed = io.BytesIO()
    rows = pl.concat([pl.DataFrame({"word": [True] * 1_000_000})] * 6, rechunk=False)
    rows.select(pl.col("word").alias(f"c{number}") for number in range(100)).write_parquet(packed)
    return packed.getvalue()


def many_labels():
    return "".join(conllu(f"cat/NOUN/0/root dog/NOUN/1/label{number}") for number in range(33_000))


def long_table():
    names = pl.int_range(250_000, eager=True)
    rows = pl.DataFrame({"entity": "e" + names.cast(pl.String), "attribute": "a" + (names % 1000).cast(pl.String)})
    return rows.with_columns(value=names).write_csv()


BUILD = "build {} -o s"
WITH_CONTEXTS = "build corpus.conllu -o s --contexts {}"
LIMITS = {
    # name: the file, its content, the command, and what the message says
    "table": ("a.csv.zst", lambda: repeated(b"a,b\n" * (1 << 22), 250), "cluster starter {}", "more than 2 GB"),
    "table in one frame": ("a.zst", lambda: zstd.compress(bytes(2100 << 20), 1), "fill {} -o f.csv", "more than 2 GB"),
    "workbook": ("a.xlsx", swollen_workbook, "cluster starter {}", "more than 2 GB"),
    "workbook of texts": ("a.xlsx", swollen_workbook, "parse {} -o p", "more than 2 GB"),
    "parquet": ("a.parquet", swollen_parquet, "fill {} -o f.csv", "500,000,000 cells"),
    "columns": ("a.csv", lambda: ("a," * 100_001 + "a\n") * 3, "fill {} -o f.csv", "100,000 columns"),
    "cells": ("a.csv", lambda: "a," * 9000 + "a\n" + "b,c\n" * 60_000, "fill {} -o f.csv", "500,000,000 cells"),
    "sparse matrix": ("a.mat.zst", lambda: repeated(b"1 1\n" * (1 << 22), 250, b"9 9 9\n"), "info {}", "more than 2 GB"),
    "rows of vectors": ("a.txt", lambda: "1000000001 2\na 1 2\n", "info {}", "1,000,000,000 rows"),
    "dimensions": ("a.txt", lambda: "1 1000001\na 1 2\n", "info {}", "1,000,000 dimensions"),
    "sparse columns": ("a.mat", lambda: "1 100000001 1\n1 1\n", "info {}", "100,000,000 dimensions"),
    "line of vectors": ("a.zst", lambda: repeated(b" 1" * (1 << 22), 500, b"30 2\n" + b"a 1 2\n" * 25), "info {}", "32 MB"),
    "binary key": ("a.bin", lambda: b"2 2\n" + b"k" * 10_001 + b" " + bytes(8), "info {}", "10,000 bytes"),
    "dense export": ("a.mat", lambda: "20 100000000 20\n" + "1 1\n" * 20, "export {} v.bin", "too many for dense"),
    "corpus line": ("a.conllu", lambda: SENTENCE + b"x" * 1_000_001, BUILD, "1,000,000 bytes"),
    "endless line": ("a.conllu.zst", lambda: repeated(b"x" * (1 << 24), 250, SENTENCE * 2000), BUILD, "no sentence ends"),
    "sentence": ("a.vrt", lambda: "<s>\n" + "cat\tNN\tcat\n" * 10_001, BUILD + " --contexts window", "10,000 words"),
    "corpus columns": ("a.conll", lambda: SENTENCE.replace(b"_\n", b"_\t" * 60 + b"_\n"), BUILD, "64 columns"),
    "relations": ("a.conllu", many_labels, BUILD + " --contexts edges", "65,536 relations"),
    "relations, cut small": ("a.conllu", many_labels, BUILD + " --contexts edges --memory 450MB", "65,536 relations"),
    "line of text": ("a.txt.zst", lambda: repeated(b"word " * (1 << 22), 200), BUILD, "250,000,000 characters"),
    "one JSON value": ("a.json.zst", lambda: repeated(b'"text",\n' * (1 << 21), 250, b"[\n"), BUILD, "250,000,000 characters"),
    "contexts file": ("a.paths", lambda: "#" * (1 << 20) + "\n", WITH_CONTEXTS, "1 MB"),
    "path": ("a.paths", lambda: "a: NOUN" + " >conj NOUN" * 7, WITH_CONTEXTS, "6 steps"),
    "pattern": ("a.paths", lambda: "a: [NOUN] NOUN" + ' "a"' * 11, WITH_CONTEXTS, "12 in all"),
    "window": ("a.paths", lambda: "a: OPEN ~51 OPEN", WITH_CONTEXTS, "~50"),
    "definitions": ("a.paths", lambda: "".join(f"a{n}: OPEN ~1 OPEN\n" for n in range(1001)), WITH_CONTEXTS, "1,000"),
    "walks": ("a.paths", lambda: "a: NOUN" + " >conj NOUN" * 6, "build list.conllu -o s --contexts {}", "more often"),
    "words to cluster": ("a.txt", lambda: "".join(f"w{n}x\n" for n in range(500_001)), "cluster starter {}", "500,000"),
    "clusters": ("a.txt", lambda: "".join(f"w{n} {n}.5 1.5\n" for n in range(6000)), "cluster {} -k 5001", "5,000"),
    "entities by attributes": ("a.csv", long_table, "fill {} -o f.csv", "200,000,000"),
}  # fmt: skip


@pytest.mark.parametrize("limit", LIMITS)
def test_input_past_a_limit_is_refused(tmp_path, limit):
    name, make, command, cause = LIMITS[limit]
    content = make()
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    (tmp_path / "corpus.conllu").write_bytes(SENTENCE)
    (tmp_path / "list.conllu").write_text(conllu("cat/NOUN/0/root " + "dog/NOUN/1/conj " * 200))
    assert cause in refusal(tmp_path, command.format(name))


@pytest.mark.parametrize(("limit", "cause"), [("numbering.MOST_WORDS", "words"), ("merging.MOST_CONTEXTS", "contexts")])
def test_the_limits_that_no_test_can_reach_are_checked(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(f"lexspace.building.{limit}", 20)
    with pytest.raises(lexspace.LexspaceError, match=f"a space holds 20 (distinct )?{cause} at most"):
        build_text(tmp_path, conllu(*themed(50)))


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.parquet", "a.xlsx"])
def test_a_full_disk_is_named_and_the_earlier_file_stays(tmp_path, name):
    (tmp_path / name).write_text("earlier")
    full = "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    message = refusal(tmp_path, f"sketch starter tea -n 50 --csv {name}", full)
    assert "the disk is full" in message and name in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_read_only_install_without_a_home_compiles_once(tmp_path):
    package = tmp_path / "site" / "lexspace"
    subprocess.run(["cp", "-r", Path(lexspace.__file__).parent, package.parent.mkdir() or package], check=True)
    for folder in {path.parent for path in package.rglob("*.py")}:
        subprocess.run(["rm", "-rf", folder / "__pycache__"], check=True)
        (folder / "__pycache__").touch()  # unlike a folder's mode, a file in its place stops root as well
    (tmp_path / "home").touch()
    (tmp_path / "tmp").mkdir()
    (tmp_path / "v.txt").write_text("cat 1 0.5\ndog 0.5 1\n")
    places = {"PYTHONPATH": "site", "HOME": "home", "XDG_CACHE_HOME": "home/cache", "TMPDIR": "tmp"}
    environment = os.environ | {name: str(tmp_path / place) for name, place in places.items()}
    command = [sys.executable, "-m", "lexspace", "similar", "v.txt", "cat"]
    runs = [subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True) for _ in range(2)]
    assert [(run.returncode, "Compiling" in run.stderr) for run in runs] == [(0, True), (0, False)]
