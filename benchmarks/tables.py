"""`fluxforms eval` on a CSV file, beside the pandas script that a user would write instead.

Each runs in a fresh process, from start-up to the written file. Run: python -m benchmarks.tables
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import fresh_random, python_process

_PANDAS = """
import sys, pandas, equations
table = pandas.read_csv(sys.argv[1])
equation = equations.catalog["diffusion_bulk"]
table["D"], table["low"], table["high"] = equation.with_interval(table["rho"], table["T"], outside="nan")
table["status"] = "ok"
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 100_000, 1_000_000, 10_000_000])
    sizes = parser.parse_args().rows
    print(f"{'rows':>10} {'outside':>8} {'eval s':>7} {'MB':>5} {'pandas s':>9} {'MB':>5} {'ratio':>6}")
    with tempfile.TemporaryDirectory() as folder:
        states, results = Path(folder, "states.csv"), Path(folder, "results.csv")
        for rows, outside in [*((rows, 0.0) for rows in sizes), (min(sizes[-1], 1_000_000), 0.5)]:
            write_states(states, rows, outside)
            seconds, memory = python_process(
                "-m",
                "fluxforms",
                "eval",
                "diffusion_bulk",
                "-i",
                states,
                "-o",
                results,
                statuses=[int(outside > 0)],
            )
            peer_seconds, peer_memory = python_process("-c", _PANDAS, states, results)
            print(
                f"{rows:>10,} {outside:>8.0%} {seconds:>7.2f} {memory:>5.0f} {peer_seconds:>9.2f} "
                f"{peer_memory:>5.0f} {peer_seconds / seconds:>6.1f}"
            )


if __name__ == "__main__":
    main()
