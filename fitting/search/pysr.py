"""Runs of PySR, in a process of its own so that it may live in another environment."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from equations.extras import missing
from equations.model.tree import Tree
from fitting.search.formula import parse
from fitting.search.pysr_worker import MARK
from fitting.search.settings import CUSTOM_OPERATORS, Job, Settings

_BINARY = ("pow", "exp1")
_COSTLY = ("pow", "exp", "log", "ln1", "ln2", "exp1")
_LOSSES = {"relative": "abs(x / y - 1)", "max": "(x / y - 1)^4", "squared": "(x - y)^2"}
_MACROS = {name: parse(text) for name, text in (CUSTOM_OPERATORS | {"square": "a^2"}).items()}


def options(settings: Settings) -> dict[str, Any]:
    """Arguments of `PySRRegressor` under their current names."""
    spelled = {name: "^" if name == "pow" else name for name in settings.operators}
    unary: list[str] = []
    binary = ["+", "-", "*", "/"]
    for name, symbol in spelled.items():
        if name in CUSTOM_OPERATORS and name != "cube":
            symbol = f"{name}({'a, b' if name in _BINARY else 'a'}) = {CUSTOM_OPERATORS[name]}"
        (binary if name in _BINARY else unary).append(symbol)
    limit = settings.nesting_limit
    chosen: dict[str, Any] = {
        "unary_operators": unary,
        "binary_operators": binary,
        "elementwise_loss": f"loss(x, y) = {_LOSSES[settings.loss]}",
        "complexity_of_operators": {spelled[name]: 2 for name in spelled if name in _COSTLY},
        "maxsize": max(settings.max_complexity, 7),  # the least that PySR takes
        "niterations": settings.generations or 10**6,
        "timeout_in_seconds": None if settings.generations else settings.seconds / settings.run_count,
    }
    if limit:
        chosen["constraints"] = {spelled[n]: [limit, limit] if n in _BINARY else limit for n in spelled}
        chosen["nested_constraints"] = {symbol: {symbol: 0} for symbol in spelled.values()}
    return chosen


def run_pysr(jobs: Iterable[Job], settings: Settings) -> Generator[list[Tree], None, None]:
    """Each run's Pareto front. Starting Julia takes minutes, which `settings.seconds` does not count."""
    if not settings.python and not find_spec("pysr"):
        raise missing("pysr", "pysr")
    request = {
        "options": options(settings),
        "jobs": [[job.inputs.tolist(), job.target.tolist(), job.seed] for job in jobs],
    }
    # The worker runs from a copy: beside this module, `import pysr` would find the wrong one.
    worker = Path(__file__).with_name("pysr_worker.py")
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "worker.py")
        script.write_bytes(worker.read_bytes())
        Path(folder, "request.json").write_text(json.dumps(request))
        for line in _marked_lines([*(settings.python or [sys.executable]), str(script)]):
            yield list(_trees(json.loads(line)))


def _trees(formulas: list[str]) -> Iterator[Tree]:
    for formula in formulas:
        # A constant that overflowed prints as Inf or NaN.
        if "Inf" not in formula and "NaN" not in formula:
            yield parse(formula, _MACROS)


def _marked_lines(command: list[str]) -> Iterator[str]:
    others: deque[str] = deque(maxlen=8)
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            for line in process.stdout or ():
                if MARK in line:
                    yield line.partition(MARK)[2]
                else:
                    others.append(line)
        except BaseException:
            # A launcher such as `micromamba run` would leave Julia behind if it alone were ended.
            with suppress(ProcessLookupError):
                process.kill() if sys.platform == "win32" else os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode:
        raise RuntimeError(f"PySR ended with status {process.returncode}:\n{''.join(others).rstrip()}")
