"""Exit status, messages, and what only a whole process shows."""

import errno
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import typer

import lexspace
from lexspace.cli.app import app

PYTHON = [sys.executable, "-m", "lexspace"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("skech", "No such command"),
        ("sketch {space}", "Missing argument 'QUERY'. See: lexspace sketch --help"),
        ("sketch {space} cat -n many", "--top"),
        ("sketch {space} cat -n 0", "at least 1"),
        ("sketch {space} violn", "Did you mean: violin"),
        ("sketch {vectors} place1", "needs named contexts"),
        ("info nowhere\x1b[2J", r"nowhere\x1b[2J does not exist"),
        ("info {vectors} --csv info.csv", "no table"),
        ("lines {space} cat --all -n 3", "contradict"),
        ("cluster {space} nowhere.txt", "nowhere.txt"),
        ("cluster {space} {words} --report report.pdf", ".html"),
        ("cluster {space} {words} --csv table.doc", "cannot tell the format"),
        ("cluster {space} {words} --csv {words}/table.csv", "words.tsv"),
        ("probe {vectors} {table} --kind size", "COLUMN=KIND"),
        ("fill a b c -o out.csv", "not 3 arguments"),
        ("fill {table} -o out.csv --csv out.csv", "the same name"),
        ("explore {space} --port 70000", "65535"),
    ],
)
def test_a_mistake_gets_one_message(run, samples, command, cause):
    result = run(*(part.format(**vars(samples)) for part in command.split()), status=2)
    assert result.out == ""
    assert re.fullmatch(r"error: .*\n", result.err)
    assert cause in result.err


@pytest.mark.parametrize(
    "command",
    [
        "cluster {space} {words} --csv {words}",
        "evaluate {space} {pairs} --csv {pairs}",
        "sketch {space} cat --report {space}/report.html",
        "compare {space} {other} --csv {other}/changes.csv",
        "probe {vectors} {table} --csv {vectors}",
        "fill {vectors} {table} -o {table}",
        "export {vectors} {vectors}",
        "build {corpus} -o {corpus}",
    ],
)
def test_no_output_overwrites_an_input(run, samples, command):
    before = {path: path.read_bytes() for path in vars(samples).values() if path.is_file()}
    said = run(*(part.format(**vars(samples)) for part in command.split()), status=2).err
    assert "would overwrite" in said or "would lie inside the space" in said
    assert all(path.read_bytes() == content for path, content in before.items())


def test_running_out_of_memory_gets_a_message(run, monkeypatch):
    monkeypatch.setattr("lexspace.formats.loading.load", lambda name, **options: bytes(sys.maxsize // 2))
    assert "not enough memory" in run("info", "any.space", status=2).err


def test_another_broken_pipe_is_an_error(run, monkeypatch):
    def load(name, **options):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    monkeypatch.setattr("lexspace.formats.loading.load", load)
    assert run("info", "any.space", status=2).err == "error: Broken pipe.\n"


def test_version(run):
    assert run("--version").out == f"lexspace {lexspace.__version__}\n"


def test_the_manual_names_every_command_and_option():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    for name, command in typer.main.get_command(app).commands.items():
        assert f"lexspace {name}" in manual
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("-")]
        assert [option for option in options if not re.search(rf"[` ]{option}\b", manual)] == []


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [("--help", "numpy polars rich jinja2"), ("sketch {space} cat", "numba scipy sklearn spacy jinja2")],
)
def test_a_command_loads_only_what_it_needs(samples, command, unwanted):
    arguments = [part.format(**vars(samples)) for part in command.split()]
    script = "import sys, lexspace.cli; assert not lexspace.cli.main(); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    assert set(unwanted.split()).isdisjoint(loaded.stderr.split())


def test_a_closed_pipe_is_no_error(samples):
    process = subprocess.Popen([*PYTHON, "lines", samples.space, "cat"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    with process:
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_a_console_that_is_not_utf8(samples):
    def output(*options):
        command = [*PYTHON, "sketch", samples.space, "peel", *options]
        return subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp437"}).decode("cp437")

    text = output()
    assert "açaí" in text
    assert r"\u8354\u679d" in text
    assert r"\u2026" not in text
    assert "荔枝" in [row["collocate"] for row in json.loads(output("--json"))["relations"]["object"]]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_explore_prints_its_address_and_stops_on_ctrl_c(samples):
    command = [*PYTHON, "explore", samples.space, "--port", "0", "--no-open"]

    def heed_ctrl_c():  # a test run in the background would pass on that it ignores it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stdout=-1, stderr=-1, text=True, preexec_fn=heed_ctrl_c) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            assert b"violin" in build_opener(ProxyHandler({})).open(f"{url}sketch?word=tune", timeout=20).read()
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()
