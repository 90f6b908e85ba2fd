"""The CPU back end: vectorised cluster-pair kernels, one thread per replica."""

from .replicas import CpuBackend, step_seconds

__all__ = ["CpuBackend", "step_seconds"]
