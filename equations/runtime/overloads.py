"""Lets users call equations inside their own `@njit` code.

numba calls `register` through its `numba_extensions` entry point before it first compiles anything.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from numba.core.registry import cpu_target
from numba.extending import overload, typeof_impl

from equations import generated
from equations.registry import catalog
from equations.runtime.equation import Equation


@cache
def register() -> None:
    for name in generated.__all__:
        _overload(getattr(generated, name), partial(catalog.__getitem__, name))
    typeof_impl.register(Equation)(lambda equation, _: _type_of(equation))


@cache
def _type_of(equation: Equation) -> Any:
    """An `Equation` is, to numba, its function. One that a user has loaded becomes known at first use."""
    if catalog.get(equation.name) is not equation:
        _overload(equation.function, lambda: equation)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(equation.function)


def _overload(function: Callable[..., Any], equation: Callable[[], Equation]) -> None:
    @overload(function, strict=False, prefer_literal=True, jit_options={"forceinline": True})
    def choose(*args: Any, **kwargs: Any) -> Any:
        from equations.runtime.in_numba import implementation

        return implementation(equation(), args, kwargs)
