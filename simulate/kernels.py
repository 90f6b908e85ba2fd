"""How the solvers compile their loops."""

from collections.abc import Callable
from typing import Any

from numba import njit

# For functions that only compiled code calls, and that allocate nothing: reference counting would be pure
# cost.
_INNER = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
kernel, inlined = njit(**_INNER), njit(**_INNER, forceinline=True)


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit(cache=True)`, which alone would refuse to load where neither package nor home is writable."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            return njit(**options)(function)

    return decorate
