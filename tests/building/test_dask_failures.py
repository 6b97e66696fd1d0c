"""Each way in which a real Dask cluster can fail a build gives one message."""

import os
import threading

import pytest
from corpus_samples import build_text, conllu, stored_counts, themed

import lexspace
from lexspace import LexspaceError

distributed = pytest.importorskip("distributed")
TEXT = conllu(*themed(1500))


def local_cluster(workers, **options):
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, dashboard_address=None, host="127.0.0.1", **options
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(1) as cluster:
        yield cluster


def test_a_cluster_serves_as_the_scheduler_and_stays_open(tmp_path, cluster):
    expected = stored_counts(build_text(tmp_path, TEXT))
    for name in "ab":
        assert stored_counts(lexspace.build(tmp_path / "corpus.conllu", tmp_path / name, scheduler=cluster)) == expected
    with pytest.raises(LexspaceError, match="a scheduler is an address"):
        lexspace.build(tmp_path / "corpus.conllu", tmp_path / "c", scheduler=3.5)


@pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="needs a path that differs between processes")  # noqa: PTH112
def test_workers_that_cannot_see_the_corpus(tmp_path, cluster, monkeypatch):
    (tmp_path / "corpus.conllu").write_text(TEXT)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LexspaceError, match=r"the worker tcp:\S+ cannot see /proc/self/cwd/corpus.conllu"):
        lexspace.build("/proc/self/cwd/corpus.conllu", tmp_path / "s", scheduler=cluster)


def test_workers_that_cannot_see_the_output(tmp_path):
    def hide_work_folders():
        exists = os.path.exists
        os.path.exists = lambda path: ".work" not in str(path) and exists(path)

    with local_cluster(1) as cluster, distributed.Client(cluster) as client:
        client.run(hide_work_folders)
        with pytest.raises(LexspaceError, match=r"cannot see \S+built.space.work"):
            build_text(tmp_path, TEXT, scheduler=client)


def test_a_worker_with_another_version(tmp_path):
    def become_the_first_release():
        import sys

        sys.modules["lexspace.installation"] = None

    with local_cluster(1) as cluster, distributed.Client(cluster) as client:
        client.run(become_the_first_release)
        with pytest.raises(LexspaceError, match="runs another version of lexspace"):
            build_text(tmp_path, TEXT, scheduler=client)


def test_no_workers(tmp_path, monkeypatch):
    monkeypatch.setattr("lexspace.building.dask_pool.PATIENCE", 1)
    with local_cluster(0) as cluster, pytest.raises(LexspaceError, match="has had no workers"):
        build_text(tmp_path, TEXT, scheduler=cluster.scheduler_address)


def test_a_cluster_that_has_asked_for_workers_is_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr("lexspace.building.dask_pool.PATIENCE", 1)
    with local_cluster(0, preload="import time; time.sleep(3)\n") as cluster:
        cluster.scale(1)
        assert build_text(tmp_path, TEXT, scheduler=cluster).info().sentences == 1500


def test_a_scheduler_that_is_lost(tmp_path, small_parts):
    with local_cluster(1) as cluster:

        def stop():
            while len(list(tmp_path.glob("*.work/parts/[!.]*/[0-9]*"))) < 3:
                threading.Event().wait(0.01)
            cluster.sync(cluster.scheduler.close)

        stopper = threading.Thread(target=stop, daemon=True)
        stopper.start()
        with pytest.raises(LexspaceError, match="connection to the Dask scheduler was lost"):
            build_text(tmp_path, TEXT, scheduler=cluster.scheduler_address)
        stopper.join()
    assert build_text(tmp_path, TEXT).info().sentences == 1500
