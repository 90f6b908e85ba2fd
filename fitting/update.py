"""Everything that rests on the shipped records."""

import subprocess
import sys

from equations import generate
from fitting.defaults.data import FOLDER


def bring_up_to_date() -> None:
    """After the defaults' records are rewritten in a checkout: kernels, fluids and the manual's tables."""
    generate.update()
    # This process has loaded the earlier equations, so each step needs a fresh one.
    for module in ("fitting.fluids", "benchmarks.accuracy"):
        if subprocess.run([sys.executable, "-m", module], cwd=FOLDER.parent).returncode:
            raise RuntimeError(f"the records are rewritten, but `python -m {module}` failed")
