"""CPU time, which other work on the machine disturbs less than it does the clock, and fresh inputs."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from os import PathLike

import numpy as np

SEED = int(os.environ.get("FLUXFORMS_SEED") or secrets.randbelow(10**6))
_PATIENCE = 2.0  # Seconds of repeats, past which one more would tell little.


def fresh_random() -> np.random.Generator:
    """Inputs that no code can have been tuned on. FLUXFORMS_SEED repeats them."""
    return np.random.default_rng(SEED)


def best_seconds(job: Callable[[], object], calls: int = 1, repeats: int = 7) -> float:
    """The least CPU time per call over up to `repeats` rounds, after one call to warm up."""
    job()
    rounds: list[float] = []
    while len(rounds) < repeats and sum(rounds) < _PATIENCE:
        started = time.process_time()
        for _ in range(calls):
            job()
        rounds.append(time.process_time() - started)
    return min(rounds) / calls


def python_process(
    *arguments: str | PathLike[str], environment: Mapping[str, str] = {}, statuses: Sequence[int] = (0,)
) -> tuple[float, float]:
    """The CPU seconds and the peak memory in MB of one fresh interpreter."""
    process = subprocess.Popen(
        [sys.executable, *arguments],
        env={**os.environ, **environment},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        raise RuntimeError(f"python {' '.join(map(str, arguments))} ended with status {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def run_parts(usage: str, *parts: Callable[[], None], default: Sequence[str] = ()) -> None:
    """Run the parts named on the command line; with none, the `default` ones or else all."""
    named = {part.__name__: part for part in parts}
    if not named.keys() >= set(sys.argv[1:]):
        sys.exit(f"{usage}\nThe parts are {', '.join(named)}.")
    for name in sys.argv[1:] or default or named:
        named[name]()
