"""The CPU back end: vectorised cluster-pair kernels, one thread per replica."""

from .replicas import CpuBackend

__all__ = ["CpuBackend"]
