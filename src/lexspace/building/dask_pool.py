"""A Dask cluster as a pool of workers, with one message for each way in which a cluster can fail."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lexspace.errors import RESUME, LexspaceError, import_extra
from lexspace.installation import source_digest
from lexspace.progress import log

PATIENCE = 15
"""Seconds to wait for a scheduler to answer, or for a worker when there is none."""


@contextmanager
def dask_pool(scheduler: Any, shared: Sequence[Path]) -> Iterator["DaskPool"]:
    """`scheduler` is an address, a `Client`, or a cluster such as a `LocalCluster`."""
    distributed = import_extra("distributed", "dask")
    is_given = isinstance(scheduler, distributed.Client)
    try:
        client = scheduler if is_given else distributed.Client(scheduler, timeout=PATIENCE, set_as_default=False)
    except TypeError:
        raise LexspaceError(f"a scheduler is an address, a Client or a cluster, not {scheduler!r}.") from None
    except (OSError, ValueError, RuntimeError) as error:
        raise LexspaceError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    try:
        yield DaskPool(client, shared)
    except distributed.KilledWorker:
        raise LexspaceError(f"one task killed several workers, perhaps for lack of memory. {RESUME}") from None
    except (CancelledError, distributed.comm.CommClosedError, distributed.client.ClosedClientError):
        raise _lost() from None
    finally:
        if not is_given:
            with suppress(OSError):
                client.close(timeout=2)


class DaskPool:
    def __init__(self, client: Any, shared: Sequence[Path]) -> None:
        self._client = client
        self._shared = list(map(str, shared))
        self._threads: dict[str, int] = {}  # by the address of each worker that has been examined
        self._look_at_workers()
        self._check_examination("the scheduler", client.run_on_scheduler(_examination([])))

    def submit(self, function: Callable[[Any], Any], task: Any) -> Any:
        return self._client.submit(function, task, pure=False)

    def workers(self) -> int:
        return max(1, sum(self._threads.values()))

    def result(self, future: Any) -> Any:
        """Wait for a task. Workers come and go, and each must be fit before any result of its is used."""
        last_staffed = time.monotonic()
        announced = False
        while True:
            with suppress(TimeoutError):
                future.exception(timeout=1)
            is_done = future.done()
            self._look_at_workers()
            if is_done:
                return future.result()
            if self._threads:
                last_staffed = time.monotonic()
            elif self._expects_workers():
                if not announced:
                    log.info("Waiting for the cluster to start its workers…")
                announced = True
            elif time.monotonic() - last_staffed > PATIENCE:
                raise LexspaceError(
                    f"the Dask scheduler has had no workers for {PATIENCE} s. Start some, as in: "
                    f"dask worker {self._client.scheduler.address}. {RESUME}"
                )

    def _expects_workers(self) -> bool:
        """A cluster that has asked for workers may have to wait hours for them, as in Slurm's queue."""
        return bool(getattr(self._client.cluster, "plan", None))

    def _look_at_workers(self) -> None:
        if self._client.status != "running":
            raise _lost()
        try:
            threads = self._client.nthreads()
        except OSError:
            raise _lost() from None
        newcomers = sorted(threads.keys() - self._threads.keys())
        if newcomers:
            answers = self._client.run(_examination(self._shared), workers=newcomers, on_error="ignore")
            for address, answer in answers.items():
                self._check_examination(f"the worker {address}", answer)
            silent = set(newcomers) - answers.keys()
            threads = {address: count for address, count in threads.items() if address not in silent}
        self._threads = threads

    def _check_examination(self, who: str, answer: tuple[str | None, list[str]]) -> None:
        digest, unseen = answer
        if digest != source_digest():
            raise LexspaceError(
                f"{who} runs another version of lexspace, or none. Install this one there too, and restart it."
            )
        if unseen:
            raise LexspaceError(
                f"{who} cannot see {unseen[0]}. Workers must see the corpus and the output under the same paths."
            )


def _examination(paths: list[str]) -> Callable[[], tuple[str | None, list[str]]]:
    """A function that tells another process's version of lexspace, and which of these paths it lacks."""

    # A nested function is sent whole, so it also runs where lexspace is older or missing.
    def examine() -> tuple[str | None, list[str]]:
        unseen = [path for path in paths if not os.path.exists(path)]  # noqa: PTH110
        try:
            from lexspace.installation import source_digest
        except ImportError:
            return None, unseen
        return source_digest(), unseen

    return examine


def _lost() -> LexspaceError:
    return LexspaceError(f"the connection to the Dask scheduler was lost. {RESUME}")
