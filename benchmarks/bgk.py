"""The tube solver: `python -m benchmarks.bgk [speed] [limits] [meshes] [published] [data]`.

With no argument it runs `speed`. `published` and `data` need FLUXFORMS_REFERENCE.
"""

import itertools
import math
import resource
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.interpolate import RegularGridInterpolator

from benchmarks.timing import fresh_random, run_parts
from fitting.papers import reference
from simulate import bgk

# An untuned SPARTA run of (0.5, 1, 1) to 0.8 %, on one core. It is not repeated here.
DSMC_SECONDS = 154
NODES = (0, 0.1, 0.3, 0.5, 0.7, 0.9), (0, 0.1, 0.5, 1, 2, 5), (0, 0.1, 0.5, 1, 2, 5, 10, 20)


def timed(*case: float, **options: Any) -> tuple[bgk.Result, float]:
    start = time.process_time()
    result = bgk.solve(*case, **options)
    return result, time.process_time() - start


def speed() -> None:
    bgk.solve(0.5, 0, 1, level=3)
    print("CPU seconds to an estimated error of 1 %, from scratch and from a case with 20 % less delta")
    print(f"{'p':>6}{'l':>6}{'delta':>7}{'W':>11}{'error':>8}{'mesh':>6}{'anew':>7}{'near':>7}")
    shapes = [(0.5, 1), (0, 0), (0, 20), (0.99, 5)]
    cases = [(p, l, delta) for delta in (0.1, 1, 10, 100, 1000) for p, l in shapes]
    # Random states, each also in a tube ten times as long.
    for p, l, power in fresh_random().uniform([0, 0.2, -1], [0.95, 2, 2.9], (3, 3)).round(2).tolist():
        cases += [(p, length, round(10**power, 2)) for length in (l, round(10 * l, 1))]
    for p, l, delta in cases:
        result, cold = timed(p, l, delta)
        _, warm = timed(p, l, delta, start=bgk.solve(p, l, 0.8 * delta, level=3))
        note = f"  {DSMC_SECONDS / cold:.0f} times the recorded DSMC run" * ((p, l, delta) == (0.5, 1, 1))
        print(
            f"{p:6}{l:6}{delta:7}{result.W:11.5g}{result.error / result.W:8.2%}{max(result.levels):6}"
            f"{cold:7.2f}{warm:7.2f}{note}"
        )
    print(f"long-tube theory, (0.5, 1000, 10): {timed(0.5, 1000, 10)[1]:.2f} s")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB (on Linux)")


def limits() -> None:
    def show(name: str, value: float, expected: float) -> None:
        print(f"{name:52}{value:11.5g}{expected:11.5g}{value / expected - 1:+9.2%}", flush=True)

    l: float
    delta: float
    for l in (0, 0.1, 1, 5, 10, 20):
        show(f"Clausing, l = {l}", bgk.solve(0, l, 0).W, bgk.clausing_factor(l))
    for l in (0, 1, 5, 20):
        creeping = math.sqrt(math.pi) * 200 / (4 * l + 1.5 * math.pi)
        show(f"creeping flow, delta = 200, l = {l}", bgk.solve(1 - 1e-5, l, 200).W * 1e5, creeping)
    for delta in (100, 300, 1000):
        show(f"choked orifice, delta = {delta}", bgk.solve(0, 0, delta).W, 1.53)
    show("incompressible estimate, (0.9, 5, 1000)", bgk.solve(0.9, 5, 1000).W, 0.79)
    for l, (p, delta) in itertools.product((20, 40), [(0, 0.1), (0, 3), (0.5, 1), (0.5, 10), (0.999, 100)]):
        theory, full = (bgk.solve(p, l, delta, method=method).W for method in ("long-tube", "kinetic"))
        show(f"long-tube against kinetic, {p, l, delta}", theory, full)
    for delta, (p, l) in itertools.product((200, 1000), [(0, 0), (0.5, 1), (0.9, 5), (0.9999, 0)]):
        alone, full = (bgk.solve(p, l, delta, method=m, level=6).W for m in ("navier-stokes", "kinetic"))
        show(f"Navier-Stokes against kinetic, {p, l, delta}", alone, full)


def meshes() -> None:
    print("The order of convergence on meshes 3, 6 and 12, and the default result against the finest")
    print(f"{'case':24}{'order':>6}{'W':>11}{'finest':>11}{'change':>9}{'estimate':>9}")
    for case in [(0.5, 1, 1), (0, 5, 10), (0.9999, 0, 200), (0.3, 0.5, 100), (0.7, 1, 1000), (0.9, 5, 1000)]:
        default, finest = bgk.solve(*case), bgk.solve(*case, level=12)
        W = finest.levels
        order = math.log2(abs((W[6] - W[3]) / (W[12] - W[6])))
        print(
            f"{case!s:24}{order:6.2f}{default.W:11.5g}{finest.W:11.5g}{default.W / finest.W - 1:+9.2%}"
            f"{default.error / default.W:9.2%}",
            flush=True,
        )
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB (on Linux)")


def _compare(rows: pd.DataFrame, regimes: dict[str, str]) -> None:
    """Print W over the table of Sofos et al., which is interpolated between its points."""
    table = reference.tube().sort_values(["p", "l", "delta"])
    axes = [table[name].unique() for name in ("p", "l", "delta")]
    lookup = RegularGridInterpolator(axes, table.W.to_numpy().reshape(*map(len, axes)), bounds_error=False)
    rows = rows.assign(off=rows.W / lookup(rows[["p", "l", "delta"]].to_numpy()) - 1).dropna(subset="off")
    print(f"{'regime':34}{'cases':>6}{'mean |off|':>11}{'lowest':>8}{'highest':>8}  worst at")
    for name, query in regimes.items():
        off = rows.query(query).off
        worst = rows.loc[off.abs().idxmax(), ["p", "l", "delta"]].tolist()
        print(f"{name:34}{len(off):6}{np.abs(off).mean():11.2%}{off.min():+8.1%}{off.max():+8.1%}  {worst}")


def published() -> None:
    rows, last = [], None
    for case in itertools.product(*NODES):
        last = bgk.solve(*case, start=last if case[2] else None)
        rows.append((*case, last.W))
    regimes = {"all nodes, delta <= 20": "delta <= 20", "p = 0": "p == 0", "p > 0": "p > 0"}
    _compare(pd.DataFrame(rows, columns=["p", "l", "delta", "W"]), regimes)


def data() -> None:
    rows = pd.read_csv(Path(__file__).parents[1] / "data" / "tube.csv").query("status == 'ok'")
    error = rows.W_error / rows.W
    print(f"{len(rows)} rows; estimated error: median {error.median():.2%}, largest {error.max():.2%}")
    regimes = {"delta <= 1": "delta <= 1", "1 < delta <= 20": "1 < delta <= 20"}
    for deltas, pressures in itertools.product(["20 < delta <= 100", "delta > 100"], ["p <= 0.5", "p > 0.5"]):
        regimes[f"{deltas}, {pressures}"] = f"({deltas}) and {pressures}"
    _compare(rows, regimes)


if __name__ == "__main__":
    run_parts(__doc__, speed, limits, meshes, published, data, default=["speed"])
