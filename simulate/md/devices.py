"""Choosing a back end."""

from collections.abc import Sequence

from ..checks import check_range
from . import cuda
from .backend import Backend, Replica
from .cpu import CpuBackend


def open_backend(replicas: Sequence[Replica], device: str, threads: int | None = None) -> Backend:
    """`device` is "cpu", "cuda", or "auto" for a GPU when one is usable. `threads` limits the CPU's cores."""
    if device not in ("auto", "cpu", "cuda"):
        raise ValueError(f"device must be 'auto', 'cpu' or 'cuda', not {device!r}")
    if threads is not None:
        check_range("threads", threads, 1, 4096, whole=True)
    if device != "cpu":
        obstacle = cuda.why_unusable()
        if obstacle is None:
            return cuda.CudaBackend(replicas)
        if device == "cuda":
            raise RuntimeError(f"device='cuda' cannot be used: {obstacle}")
    return CpuBackend(replicas, threads)
