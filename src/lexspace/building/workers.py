"""One way to map a pure function over tasks: on threads, on processes or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from lexspace.errors import LexspaceError, import_extra

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Pool = tuple[Callable[..., Any], Callable[[], int]]  # how to submit a task, and how many to keep in flight

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_RESUME = "Finished work is kept: run the same command again to go on."


def worker_count(workers: int | None) -> int:
    """The number asked for, or the cores that this process may use."""
    if workers is None:
        from loky import cpu_count

        return cpu_count()
    if workers < 1:
        raise LexspaceError(f"--workers must be at least 1, not {workers}.")
    return workers


def run(
    function: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    workers: int,
    *,
    scheduler: Any = None,
    processes: bool = False,
) -> Iterator[Outcome]:
    """Yield the outcomes in the tasks' order, drawing only a few tasks ahead so that memory stays bounded.

    `scheduler` is a Dask address or `Client`. Threads suit compiled loops; `processes` suits work that holds the GIL.
    """
    pool = _cluster(scheduler) if scheduler is not None else _local(workers, processes)
    pending: deque[Any] = deque()
    with pool as (submit, ahead):
        try:
            for task in tasks:
                pending.append(submit(function, task))
                while len(pending) >= ahead():
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


@contextmanager
def _local(workers: int, processes: bool) -> Iterator[Pool]:
    if not processes:
        with ThreadPoolExecutor(workers) as threads:
            yield threads.submit, lambda: 2 * workers
        return

    from loky import ProcessPoolExecutor  # unlike multiprocessing, it needs no __main__ guard

    pool = ProcessPoolExecutor(workers, env=_ONE_THREAD)
    try:
        yield pool.submit, lambda: 2 * workers
    except BrokenExecutor:
        raise LexspaceError(f"a worker died, perhaps for lack of memory. {_RESUME}") from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(scheduler: Any) -> Iterator[Pool]:
    distributed = import_extra("distributed", "dask")
    ours = isinstance(scheduler, str)
    try:
        client = distributed.Client(scheduler, timeout=10, set_as_default=False) if ours else scheduler
    except (OSError, ValueError) as error:
        raise LexspaceError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    try:
        yield partial(client.submit, pure=False), lambda: 2 * max(1, sum(client.nthreads().values()))
    except distributed.KilledWorker:
        raise LexspaceError(f"one task killed several workers, perhaps for lack of memory. {_RESUME}") from None
    finally:
        if ours:
            client.close()
