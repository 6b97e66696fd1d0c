"""What the benchmarks share: their options, whole-process measurements, and Markdown tables."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    cpu: float
    peak: int  # bytes, of the process and its children together


def options(description, corpus=True):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder that benchmarks/README.md describes")
    parser.add_argument("--corpus", type=Path, required=corpus, help="the Wikipedia corpus, as CoNLL-U files")
    parser.add_argument("--quick", action="store_true", help="a small run, to see that it works")
    return parser.parse_args()


def corpus_files(given):
    return sorted(given.corpus.glob("*.conllu"))[: 2 if given.quick else None]


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def command(*arguments):
    """Run lexspace as a process of its own."""
    with tempfile.TemporaryFile("w+") as errors:
        start, peak, cpu = time.perf_counter(), 0, psutil.Process().cpu_times()
        process = psutil.Popen(
            [sys.executable, "-m", "lexspace", *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *(process.children(recursive=True) if arguments[0] == "parse" else [])]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.01)
        seconds, now = time.perf_counter() - start, psutil.Process().cpu_times()
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(errors.read())
    return Cost(seconds, now.children_user + now.children_system - cpu.children_user - cpu.children_system, peak)


def build(inputs, space, *arguments):
    """A build from nothing."""
    for folder in (space, space.with_name(f"{space.name}.work")):
        shutil.rmtree(folder, ignore_errors=True)
    return command("build", *inputs, "-o", space, *arguments)


def timed(job, *arguments, **keywords):
    start = time.perf_counter()
    result = job(*arguments, **keywords)
    return time.perf_counter() - start, result


def disk(*folders):
    """Bytes, with linked files counted once."""
    found = (path.stat() for folder in folders for path in folder.rglob("*") if path.is_file())
    return sum({status.st_ino: status.st_size for status in found}.values())


def _cell(value):
    if isinstance(value, float):
        return "" if value != value else f"{value:.3f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in lines) + "\n"
