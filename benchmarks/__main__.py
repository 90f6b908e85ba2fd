"""Every speed benchmark, each in a fresh process: `python -m benchmarks [NAME ...]`."""

import argparse
import compileall
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import SEED

# The GPU's benchmark needs one, and is run by itself.
RUNS = ("first_use", "equations", "fluid", "tube", "tables", "fitting", "md", "bgk", "particles", "dashboard")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(RUNS)} (default: all)")
    names = parser.parse_args().names or list(RUNS)
    if unknown := set(names) - set(RUNS):
        parser.error(f"there is no benchmark {min(unknown)}")
    # As pip leaves a package, and with one thread for ours and for the peers.
    for package in ("equations", "simulate", "fitting", "fluxforms"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    os.environ.update(FLUXFORMS_SEED=str(SEED), OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    print(f"FLUXFORMS_SEED={SEED} repeats these inputs")
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
            failed.append(name)
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
