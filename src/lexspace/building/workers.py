"""One way to map a pure function over tasks: on threads, on processes or on a Dask cluster."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

import psutil

from lexspace.building.dask_pool import dask_pool
from lexspace.errors import RESUME, LexspaceError, check_at_least

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
# A parser's memory levels off some 200 MB above its start, and more with long paragraphs. That is no leak.
_ROOM_TO_GROW = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}
_TASKS_PER_WORKER = 2  # one in work and one waiting


class WorkerPool(Protocol):
    def submit(self, function: Callable[[Any], Any], task: Any) -> Any:
        """Start a task, and return its future."""

    def result(self, future: Any) -> Any: ...

    def workers(self) -> int: ...


def worker_count(workers: int | None) -> int:
    """The number asked for, or the cores that this process may use."""
    if workers is None:
        from loky import cpu_count

        return cpu_count()
    check_at_least(1, workers, "--workers")
    return workers


def run(
    function: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    workers: int,
    *,
    scheduler: Any = None,
    shared: Sequence[Path] = (),
    processes: bool = False,
) -> Iterator[Outcome]:
    """Yield the outcomes in the tasks' order, drawing only a few tasks ahead so that memory stays bounded.

    `scheduler` is a Dask address, `Client` or cluster, whose workers must see the paths in `shared`. Otherwise
    threads suit compiled loops, and `processes` suits work that holds the GIL.
    """
    opened: AbstractContextManager[WorkerPool]
    if scheduler is not None:
        opened = dask_pool(scheduler, shared)
    else:
        opened = _process_pool(workers) if processes else _thread_pool(workers)
    pending: deque[Any] = deque()
    with opened as pool:
        try:
            for task in tasks:
                pending.append(pool.submit(function, task))
                while len(pending) >= _TASKS_PER_WORKER * pool.workers():
                    yield pool.result(pending.popleft())
            while pending:
                yield pool.result(pending.popleft())
        finally:
            for future in pending:
                future.cancel()


class _LocalPool:
    def __init__(self, executor: Executor, size: int) -> None:
        self._executor = executor
        self._size = size

    def submit(self, function: Callable[[Any], Any], task: Any) -> Any:
        return self._executor.submit(function, task)

    def result(self, future: Any) -> Any:
        return future.result()

    def workers(self) -> int:
        return self._size


@contextmanager
def _thread_pool(workers: int) -> Iterator[WorkerPool]:
    with ThreadPoolExecutor(workers) as threads:
        yield _LocalPool(threads, workers)


@contextmanager
def _process_pool(workers: int) -> Iterator[WorkerPool]:
    from loky import ProcessPoolExecutor  # unlike multiprocessing, it needs no __main__ guard

    environment = _ONE_THREAD | _ROOM_TO_GROW
    processes = ProcessPoolExecutor(workers, env=environment, initializer=_end_with, initargs=(os.getpid(),))
    try:
        yield _LocalPool(processes, workers)
    except BrokenExecutor:
        raise LexspaceError(f"a worker died, perhaps for lack of memory. {RESUME}") from None
    finally:
        processes.shutdown(kill_workers=True)


def _end_with(parent: int) -> None:
    """Make this worker end when its parent does. A parent that is killed cannot stop its workers."""

    def watch() -> None:
        try:
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        except psutil.NoSuchProcess:
            pass
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
