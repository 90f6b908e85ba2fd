"""The processes that run cases: local ones, or the workers of a Dask scheduler."""

import errno
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Protocol

from simulate.campaign.plan import Case
from simulate.campaign.solver import SOLVERS, Row, Solver, find_solver


def failure(error: BaseException) -> Row:
    """The row of a case that raised. Faults of the machine are raised again: the case is not to blame."""
    if isinstance(error, ImportError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        raise error
    return {"status": f"failed: {type(error).__name__}: {error}"[:300]}


def solve(solver_name: str, solver: Solver, cases: Sequence[Case], device: str) -> list[Row]:
    """Run cases in a worker, and return a row for each."""
    if solver_name in SOLVERS and (installed := find_solver(solver_name).version) != solver.version:
        raise RuntimeError(
            f"a worker has version {installed} of the solver, but the run has {solver.version}"
        )
    # Processor time where that is what a case uses, since it is the same on a busy machine.
    clock = time.process_time if device == "cpu" else time.perf_counter
    start = clock()
    results: Sequence[Row | Exception]
    try:
        if device == "cuda" and solver.run_batch:
            results = solver.run_batch([case.inputs for case in cases], [case.seed for case in cases], device)
        else:
            results = [solver.run(dict(case.inputs), case.seed, device) for case in cases]
    except Exception as error:
        if len(cases) > 1:  # Find the case that is to blame.
            return [row for case in cases for row in solve(solver_name, solver, [case], device)]
        results = [error]
    seconds = round((clock() - start) / len(cases), 3)
    rows = [failure(result) if isinstance(result, Exception) else result for result in results]
    return [{"device": device, **row, "seconds": seconds} for row in rows]


class Workers(Protocol):
    """Somewhere to run functions."""

    lost: type[Exception]
    """What a future raises when its worker died."""

    def capacity(self) -> int:
        """How many functions can run at once, just now."""

    def submit(self, function: Callable[..., Any], *args: Any) -> Future: ...

    def close(self) -> None:
        """Stop at once, abandoning whatever is running."""


def _start_local_worker(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
        os.environ.setdefault(variable, "1")

    def exit_with_parent() -> None:
        # The pipe closes when the parent ends, even by SIGKILL.
        multiprocessing.connection.wait([lifeline])
        os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()


class LocalWorkers:
    """Processes on this machine. Each is a pool of its own, because a death breaks the whole of a pool."""

    lost: type[Exception] = BrokenProcessPool

    def __init__(self, count: int) -> None:
        self._count = count
        self._context = multiprocessing.get_context("spawn")  # CUDA and threads do not survive a fork.
        self._lifeline, self._held_end = self._context.Pipe(duplex=False)
        self._pools: dict[Future, ProcessPoolExecutor] = {}

    def capacity(self) -> int:
        return self._count

    def submit(self, function: Callable[..., Any], *args: Any) -> Future:
        for finished in [future for future in self._pools if future.done()]:
            pool = self._pools.pop(finished)
            try:
                future = pool.submit(function, *args)
                break
            except BrokenProcessPool:
                pool.shutdown()
        else:
            pool = ProcessPoolExecutor(1, self._context, _start_local_worker, (self._lifeline,))
            future = pool.submit(function, *args)
        self._pools[future] = pool
        return future

    def close(self) -> None:
        self._held_end.close()
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)


def _security(address: str, tls: str | os.PathLike[str] | None) -> Any:
    """Each side accepts only holders of the one certificate. Without a file, Dask's settings apply."""
    from distributed import Security

    if tls:
        file = os.fspath(Path(tls).resolve(strict=True))
        return Security(require_encryption=True, tls_ca_file=file, tls_client_cert=file)
    if not address.startswith("tls://"):
        logging.getLogger(__name__).warning(
            "Whoever can reach %s can run code as you. See docs/campaigns.md for a scheduler with TLS",
            address,
        )
    return None


class DaskWorkers:
    """The workers of a Dask scheduler, which may come and go. Only the client needs the campaign's files."""

    def __init__(self, address: str, tls: str | os.PathLike[str] | None = None) -> None:
        try:
            import distributed
        except ImportError as error:
            raise ImportError("a scheduler needs Dask: install fluxforms with its cluster extra") from error
        self.lost: type[Exception] = distributed.KilledWorker
        self._client = distributed.Client(address, set_as_default=False, security=_security(address, tls))
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted_at = 0, -float("inf")

    def capacity(self) -> int:
        if self._client.status != "running":
            raise RuntimeError("the connection to the scheduler was lost; finished cases are stored")
        if time.monotonic() - self._counted_at > 1:
            self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        # With none yet, one task waits in the queue, which also tells an adaptive cluster to grow.
        return max(self._threads, 1)

    def submit(self, function: Callable[..., Any], *args: Any) -> Future:
        return self._executor.submit(function, *args)

    def close(self) -> None:
        self._client.close()
