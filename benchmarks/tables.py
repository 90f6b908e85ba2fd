"""`fluxforms eval` and `fluid` on CSV files, beside the pandas scripts that a user would write instead.

Each runs in a fresh process, from start-up to the written file.
Run: python -m benchmarks.tables [real] [reduced]
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import fresh_random, python_process, run_parts

_PANDAS = """
import sys, pandas, equations
table = pandas.read_csv(sys.argv[1])
equation = equations.catalog["diffusion_bulk"]
table["D"], table["low"], table["high"] = equation.with_interval(table["rho"], table["T"], outside="nan")
table["status"] = "ok"
table.to_csv(sys.argv[2], index=False)
"""
_COOLPROP = """
import sys, pandas
from CoolProp.CoolProp import PropsSI
table = pandas.read_csv(sys.argv[1])
T, P = table["T (K)"].to_numpy(), table["P (Pa)"].to_numpy()
table[["eta", "kappa"]] = PropsSI(["V", "L"], "T", T, "P", P, "Toluene")
table.to_csv(sys.argv[2], index=False)
"""


def write_states(path: Path, rows: int, outside: float) -> None:
    """Two inputs and two columns of the user's own; the share `outside` is too dense for the equation."""
    rng = fresh_random()
    columns = {
        "case": np.arange(rows),
        "fluid": pa.array(["argon", "krypton", "xenon, pure"]).take(rng.integers(3, size=rows)),
        "rho": (rng.uniform(0.7, 0.8, rows) + 5 * (rng.random(rows) < outside)).round(8),
        "T": rng.uniform(1.0, 1.3, rows).round(8),
    }
    pyarrow.csv.write_csv(pa.table(columns), path)


def compare(
    label: str, write: Callable[[Path], None], command: list[str], peer: str, status: int = 0
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        states, results = Path(folder, "states.csv"), Path(folder, "results.csv")
        write(states)
        seconds, memory = python_process(
            "-m", "fluxforms", *command, "-i", states, "-o", results, statuses=[status]
        )
        peer_seconds, peer_memory = python_process("-c", peer, states, results)
    print(
        f"{label:34}{seconds:7.2f} s{memory:6.0f} MB   pandas{peer_seconds:7.2f} s{peer_memory:6.0f} MB"
        f"   ratio {peer_seconds / seconds:.1f}",
        flush=True,
    )


def reduced() -> None:
    """The largest comes last, since a child's peak memory counts from its parent's."""
    for rows, outside in [(1000, 0.0), (100_000, 0.0), (1_000_000, 0.0), (1_000_000, 0.5), (10_000_000, 0.0)]:
        write = partial(write_states, rows=rows, outside=outside)
        label = f"eval, {rows:,} rows" + ", half refused" * bool(outside)
        compare(label, write, ["eval", "diffusion_bulk"], _PANDAS, status=int(outside > 0))


def real() -> None:
    """The peer gives two of our three properties, and no bands."""
    for rows in (1000, 100_000, 1_000_000):
        T, P = fresh_random().uniform([250, 1e5], [370, 1e7], (rows, 2)).round(3).T
        write = partial(pyarrow.csv.write_csv, pa.table({"T (K)": T, "P (Pa)": P}))
        compare(f"fluid, {rows:,} rows", write, ["fluid", "toluene"], _COOLPROP)


if __name__ == "__main__":
    run_parts(__doc__, real, reduced)
