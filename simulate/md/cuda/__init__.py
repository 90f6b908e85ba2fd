"""The MD engine's back end for NVIDIA GPUs. Importing this package needs neither a GPU nor numba-cuda."""

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec

from ..backend import Backend, Replica


def is_simulated() -> bool:
    """Whether numba runs kernels in its simulator, which is for tests: it is far slower than the CPU."""
    return os.environ.get("NUMBA_ENABLE_CUDASIM", "0") not in ("", "0")


def why_unusable() -> str | None:
    """What stands in the way of `device="cuda"` on this machine, or None if nothing does."""
    if find_spec("numba_cuda") is None:
        return "numba-cuda is not installed; install fluxforms with its cuda extra"
    try:
        from numba import cuda

        if not cuda.is_available():
            return "no NVIDIA GPU with a working driver was found"
        from .probe import obstacle

        return None if is_simulated() else obstacle()
    except Exception as error:  # A broken installation fails in many ways, none of which may stop a CPU run.
        return f"numba-cuda does not work here ({type(error).__name__}: {error})"


def CudaBackend(replicas: Sequence[Replica]) -> Backend:
    """Put replicas on the GPU. Raises `RuntimeError` if it disagrees with the CPU."""
    from .replicas import GpuReplicas  # Needs numba-cuda.

    return GpuReplicas(replicas)


def seconds(replicas: Sequence[Replica], steps: Sequence[float], is_best_case: bool) -> float:
    """The modelled time of these steps, compilation included: on this GPU, or on the largest that is made."""
    from . import tuning

    compiling = 0 if f"{__name__}.kernels" in sys.modules else tuning.COMPILE_SECONDS
    if is_best_case:
        return compiling + tuning.run_seconds(replicas, steps, tuning.MOST_MULTIPROCESSORS)
    from .probe import multiprocessors

    return compiling + tuning.run_seconds(replicas, steps, multiprocessors())
