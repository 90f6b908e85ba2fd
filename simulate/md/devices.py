"""Choosing a back end."""

import warnings
from collections.abc import Sequence

from ..checks import check_range
from ..cores import cores
from . import cuda
from .backend import Backend, Replica
from .cpu import CpuBackend, step_seconds

_MARGIN = 1.5  # the GPU's cost model is rough, so it must win clearly


def _gpu_is_faster(replicas: Sequence[Replica], steps: Sequence[float], threads: int | None) -> bool:
    each = [count * step_seconds(replica.setup) for replica, count in zip(replicas, steps, strict=True)]
    allowed = max(*each, sum(each) / min(threads or cores(), cores())) / _MARGIN
    # A job that no GPU would speed up does not wait for the driver to load.
    return (
        cuda.seconds(replicas, steps, is_best_case=True) < allowed
        and cuda.why_unusable() is None
        and cuda.seconds(replicas, steps, is_best_case=False) < allowed
    )


def open_backend(
    replicas: Sequence[Replica], steps: Sequence[float], device: str, threads: int | None = None
) -> Backend:
    """`device` is "cpu", "cuda", or "auto" for the one that should take the replicas' `steps` sooner.

    `threads` limits the CPU's cores.
    """
    if device not in ("auto", "cpu", "cuda"):
        raise ValueError(f"device must be 'auto', 'cpu' or 'cuda', not {device!r}")
    if threads is not None:
        check_range("threads", threads, 1, 4096, whole=True)
    if device == "cuda":
        if obstacle := cuda.why_unusable():
            raise RuntimeError(f"device='cuda' cannot be used: {obstacle}")
        return cuda.CudaBackend(replicas)
    if device == "auto" and _gpu_is_faster(replicas, steps, threads):
        try:
            return cuda.CudaBackend(replicas)
        except (
            Exception
        ) as error:  # Drivers and compilers fail in many ways, and the CPU gives the same answer.
            warnings.warn(f"the GPU failed, so this runs on the CPU: {error}", RuntimeWarning, stacklevel=3)
    return CpuBackend(replicas, threads)
