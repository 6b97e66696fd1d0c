"""Builds that are killed, run out of disk, collide or lose a worker."""

import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from corpus_samples import conllu, stored_counts, themed

import lexspace
from lexspace import LexspaceError
from lexspace.building.journal import Journal

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

# The command line, in a script without a __main__ guard, with parts small enough that there are hundreds.
SCRIPT = """
import sys, lexspace.building.settings, lexspace.cli
lexspace.building.settings.LARGEST_PART = 3000
{setup}
sys.exit(lexspace.cli.main(["build", "corpus.conllu", "-o", "s"]))
"""


@pytest.fixture
def expected(tmp_path):
    (tmp_path / "corpus.conllu").write_text(conllu(*themed(2000)))
    return stored_counts(lexspace.build(tmp_path / "corpus.conllu", tmp_path / "plain"))


def start(folder, setup=""):
    command = [sys.executable, "-c", SCRIPT.format(setup=setup)]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)


def finished_shards(folder, at_least):
    deadline = time.monotonic() + 120
    while len(records := set(Journal(folder / "s.work/parts/shards.jsonl").entries)) < at_least:
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return records


@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_build_goes_on_where_it_was(tmp_path, expected, stop, status):
    build = start(tmp_path, "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)")
    done = finished_shards(tmp_path, 10)
    build.send_signal(getattr(signal, stop))
    assert "Traceback" not in build.communicate()[1]
    assert build.returncode == status and not (tmp_path / "s").exists()
    assert "Reused the counts" in start(tmp_path).communicate()[1]
    assert done <= finished_shards(tmp_path, 0)
    assert stored_counts(lexspace.load(tmp_path / "s")) == expected


def test_a_full_disk_is_named_and_nothing_is_lost(tmp_path, expected):
    build = start(tmp_path, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))")
    assert "the disk is full" in build.communicate()[1]
    assert build.returncode == 2
    assert "Reused the counts" in start(tmp_path).communicate()[1]
    assert stored_counts(lexspace.load(tmp_path / "s")) == expected


def test_a_second_build_into_one_place_is_turned_away(tmp_path, expected):
    build = start(tmp_path)
    finished_shards(tmp_path, 1)
    build.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(LexspaceError, match="another build is writing"):
            lexspace.build(tmp_path / "corpus.conllu", tmp_path / "s")
    finally:
        build.send_signal(signal.SIGCONT)
    build.communicate()
    assert stored_counts(lexspace.load(tmp_path / "s")) == expected


def test_a_dask_cluster_that_loses_a_worker(tmp_path, expected, small_parts):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        victim, progress = next(iter(client.run(os.getpid).values())), []

        def kill():
            progress.append(len(finished_shards(tmp_path, 10)))
            os.kill(victim, signal.SIGKILL)

        killer = threading.Thread(target=kill)
        killer.start()
        space = lexspace.build(tmp_path / "corpus.conllu", tmp_path / "s", scheduler=cluster.scheduler_address)
        killer.join()
        assert progress[0] < len(finished_shards(tmp_path, 0))
        assert stored_counts(space) == expected
        assert stored_counts(lexspace.build(tmp_path / "corpus.conllu", tmp_path / "t", scheduler=client)) == expected
