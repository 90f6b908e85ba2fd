"""Keeps `@njit(cache=True)` from running the coefficients of a record that has changed since.

numba looks only at the source of the cached function. So the code of each equation carries a stamp, which is
pickled with it. If no equation of the program has that stamp, unpickling raises the OSError that numba takes
for a missing cache file, and the function is compiled anew.
"""

import hashlib
from dataclasses import dataclass
from typing import Any, Self

from equations.runtime.kernel import Kernel


@dataclass(frozen=True)
class Stamp:
    name: str
    digest: str

    @classmethod
    def of(cls, kernel: Kernel) -> Self:
        # With the origin, a copy of the earlier fit that is loaded beside the new one does not pass for it.
        text = kernel.origin + kernel.record.dumps()
        return cls(kernel.name, hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32])

    def __reduce__(self) -> tuple[Any, ...]:
        return _current, (self.name, self.digest)


def stamped_kernel(name: str, digest: str) -> Kernel:
    for kernel in list(Kernel.alive):
        if kernel.name == name and Stamp.of(kernel).digest == digest:
            return kernel
    raise FileNotFoundError(f"numba's cache holds an earlier {name}: delete its *.nbi and *.nbc files")


def _current(name: str, digest: str) -> Stamp:
    return Stamp.of(stamped_kernel(name, digest))
