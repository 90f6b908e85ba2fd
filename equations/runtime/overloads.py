"""Makes equations known to numba, so that users can call them inside their own `@njit` code."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core.registry import cpu_target
from numba.extending import overload, typeof_impl

from equations.runtime.equation import Equation, kernel_of


@cache
def register(function: Callable[..., Any]) -> None:
    @overload(function, strict=False, prefer_literal=True, jit_options={"forceinline": True})
    def choose(*args: Any, **kwargs: Any) -> Any:
        from equations.runtime.in_numba import implementation

        return implementation(function, kernel_of(function), args, kwargs)


@typeof_impl.register(Equation)
def _type_of(equation: Equation, _: Any) -> Any:
    """An `Equation` is, to numba, its function. One that a user has loaded becomes known at first use."""
    return _type_of_function(equation.function)


@cache
def _type_of_function(function: Callable[..., Any]) -> Any:
    register(function)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(function)
