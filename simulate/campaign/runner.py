"""Runs the cases of a campaign that are not finished, and reports on those that are."""

import logging
import math
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass

from simulate.campaign.plan import Campaign, Case
from simulate.campaign.solver import Row
from simulate.campaign.store import Store, allow_many_claims, has_failed, make_record
from simulate.campaign.table import Record
from simulate.campaign.workers import DaskWorkers, LocalWorkers, Workers, solve
from simulate.cores import cores

REFRESH_SECONDS = 30.0
MAX_LOST_WORKERS = 3
GPU_BATCH = 256  # About two systems for each multiprocessor of a large GPU.


@dataclass(frozen=True)
class RegionStatus:
    """Counts of a region's cases, and core-seconds: measured for the finished, estimated for the rest."""

    region: str
    ok: int
    flagged: int
    failed: int
    left: int
    seconds_spent: float
    seconds_left: float


def status(campaign: Campaign) -> list[RegionStatus]:
    """Where each region stands. The solver's estimates are scaled by how its finished CPU cases compared."""
    records = Store(campaign).records()
    report = []
    for region in campaign.regions:
        cases = campaign.select([region])
        finished = [(case, records[case.key]) for case in cases if case.key in records]
        ok = sum(record["status"] == "ok" for _, record in finished)
        failed = sum(has_failed(record) for _, record in finished)
        timed = [(case, record) for case, record in finished if _is_timed(record)]
        estimated = sum(case.cost for case, _ in timed)
        scale = sum(float(record["seconds"]) for _, record in timed) / estimated if estimated else 1.0
        report.append(
            RegionStatus(
                region,
                ok,
                len(finished) - ok - failed,
                failed,
                len(cases) - len(finished),
                sum(float(record.get("seconds") or 0) for _, record in finished),
                scale * sum(case.cost for case in cases if case.key not in records),
            )
        )
    return report


def _is_timed(record: Record) -> bool:
    return record.get("device") == "cpu" and not has_failed(record)


def _gpu_problem() -> str | None:
    from simulate.md.cuda import why_unusable

    return why_unusable()


def _choose_device(campaign: Campaign, device: str, workers: Workers | None) -> str:
    """Asked once and beforehand, so that a missing GPU is one error and not a table of failed cases."""
    if device not in ("auto", "cpu", "cuda"):
        raise ValueError(f"device must be auto, cpu or cuda, not {device!r}")
    if device == "cpu":
        return device
    if campaign.solver.run_batch is None:
        problem: str | None = f"the {campaign.solver_name} solver runs on the CPU only"
    else:
        problem = workers.submit(_gpu_problem).result() if workers else _gpu_problem()
    if problem and device == "cuda":
        raise RuntimeError(f"cannot use device cuda: {problem}")
    return "cpu" if problem else "cuda"


class _Run:
    """The state of one call of `run`: what is waiting, and what is on a worker."""

    def __init__(
        self, store: Store, waiting: list[Case], workers: Workers, device: str, batch: int, retry_failed: bool
    ) -> None:
        self.store, self.workers, self.device, self.batch = store, workers, device, batch
        self.retry_failed = retry_failed
        self.waiting = deque(waiting)
        self.orphans: deque[Case] = deque()
        self.running: dict[Future, list[Case]] = {}
        self.losses: Counter[str] = Counter()
        self.unsaved: list[Record] = []
        self.settled: list[Case] = []
        self.saved = 0
        self.fault: BaseException | None = None

    def stop(self, fault: BaseException | None = None) -> None:
        """Start nothing more. Cases that are running still finish and are stored."""
        self.fault = self.fault or fault
        self.waiting.clear()
        self.orphans.clear()

    def start_cases(self) -> None:
        campaign = self.store.campaign
        while (self.waiting or self.orphans) and len(self.running) < self.workers.capacity():
            # Alone, in case it was this one that killed the worker.
            cases = [self.orphans.popleft()] if self.orphans else self._claim_batch()
            if cases:
                future = self.workers.submit(solve, campaign.solver_name, campaign.solver, cases, self.device)
                self.running[future] = cases

    def _claim_batch(self) -> list[Case]:
        cases: list[Case] = []
        size = min(
            self.batch, math.ceil(len(self.waiting) / (self.workers.capacity() - len(self.running) or 1))
        )
        while self.waiting and len(cases) < size:
            case = self.waiting.popleft()
            if self.store.claim(case.key):
                record = self.store.stored(case.key)
                if record is None or (self.retry_failed and has_failed(record)):
                    cases.append(case)
                    continue
                self.store.release(case.key)
            self.settled.append(case)  # Another run has it, or has finished it.
        return cases

    def finish_cases(self, timeout: float) -> None:
        for future in wait(self.running, timeout, FIRST_COMPLETED).done:
            cases = self.running.pop(future)
            try:
                for case, row in zip(cases, future.result(), strict=True):
                    self._finish(case, row)
            except self.workers.lost:
                for case in cases:
                    self.losses[case.key] += 1
                    if self.losses[case.key] < MAX_LOST_WORKERS:
                        self.orphans.append(case)
                    else:
                        self._finish(case, {"status": f"failed: its worker died {MAX_LOST_WORKERS} times"})
            except CancelledError:
                self.stop(RuntimeError("the scheduler cancelled a case; finished cases are stored"))
            except Exception as fault:
                self.stop(fault)
        self.save()

    def _finish(self, case: Case, row: Row) -> None:
        self.unsaved.append(make_record(self.store.campaign, case, row))
        self.settled.append(case)

    def save(self) -> None:
        for record in list(self.unsaved):
            try:
                self.store.save(record)
            except OSError as fault:
                self.stop(fault)  # Tried again for as long as other cases are running.
            else:
                self.unsaved.remove(record)
                self.store.release(record["case"])
                self.saved += 1


def run(
    campaign: Campaign,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    tls: str | os.PathLike[str] | None = None,
    device: str = "auto",
    batch: int = GPU_BATCH,
    regions: Collection[str] | None = None,
    max_seconds: float = math.inf,
    retry_failed: bool = False,
    progress: Callable[[int, int, float], None] | None = None,
) -> int:
    """Run the unfinished cases, update the table, and return how many cases this call finished.

    Workers are fresh interpreters, so a script must call this under `if __name__ == "__main__":`.

    Args:
        workers: Local processes; by default one for each core, or one for a GPU.
        scheduler: The address of a Dask scheduler, to use in place of local processes.
        tls: A PEM file with the key and certificate that the scheduler and its workers also hold.
        batch: How many cases a GPU worker is given at once.
        max_seconds: No case starts after this time.
        progress: Called with the cases done, the cases to do, and the share of the estimated cost done.
    """
    for name, value in (("workers", workers), ("batch", batch), ("the time limit", max_seconds)):
        if value is not None and not value > 0:
            raise ValueError(f"{name} must be positive, not {value}")
    if workers and scheduler:
        raise ValueError("give workers or a scheduler, not both: a scheduler has its own workers")
    if tls and not (scheduler or "").startswith("tls://"):
        raise ValueError("a TLS file goes with a scheduler whose address starts with tls://")
    deadline = time.monotonic() + max_seconds
    store = Store(campaign)
    records = store.records()
    waiting = [
        case
        for case in campaign.select(regions)
        if case.key not in records or (retry_failed and has_failed(records[case.key]))
    ]
    if not waiting:
        _refresh(store)
        return 0
    allow_many_claims()
    with ExitStack() as cleanup:
        pool: Workers
        if scheduler:
            pool = DaskWorkers(scheduler, tls)
            cleanup.callback(pool.close)
            device = _choose_device(campaign, device, pool)
        else:
            device = _choose_device(campaign, device, None)
            pool = LocalWorkers(workers or (1 if device == "cuda" else cores()))
            cleanup.callback(pool.close)
            _check_workers_start(pool)
        cleanup.callback(_refresh, store)
        cleanup.callback(store.release_all)
        state = _Run(store, waiting, pool, device, batch if device == "cuda" else 1, retry_failed)
        _drive(state, deadline, progress)
    return state.saved


def _refresh(store: Store) -> None:
    """Windows cannot replace a table that is open in Excel. The results are safe in their own files."""
    try:
        store.collect()
    except PermissionError as error:
        logging.getLogger(__name__).warning(
            "%s is not up to date (%s). Close it; the next run or --collect adds the stored results",
            store.table,
            error.strerror,
        )


def _check_workers_start(pool: Workers) -> None:
    try:
        pool.submit(os.getpid).result()
    except pool.lost as error:
        raise RuntimeError('workers cannot start; a script needs `if __name__ == "__main__":`') from error


def _drive(state: _Run, deadline: float, progress: Callable[[int, int, float], None] | None) -> None:
    total, total_cost = len(state.waiting), sum(case.cost for case in state.waiting)
    done, done_cost = 0, 0.0
    collected, collected_at = 0, time.monotonic()
    while state.waiting or state.orphans or state.running:
        if time.monotonic() > deadline or state.fault:
            state.stop()
        try:
            state.start_cases()
            if state.saved > collected and time.monotonic() - collected_at > REFRESH_SECONDS:
                _refresh(state.store)
                collected, collected_at = state.saved, time.monotonic()
        except (OSError, ValueError, RuntimeError) as fault:
            state.stop(fault)
        state.finish_cases(timeout=1.0)
        done += len(state.settled)
        done_cost += sum(case.cost for case in state.settled)
        state.settled.clear()
        if progress:
            progress(done, total, done_cost / total_cost if total_cost else done / total)
    if state.fault:
        raise state.fault
