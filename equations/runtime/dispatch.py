"""What the generated functions need at start-up. It imports neither numpy nor the records."""

from typing import Any, Literal, TypeAlias

Outside: TypeAlias = Literal["raise", "nan", "extrapolate"]

MODES = ("raise", "nan", "extrapolate")
# The types that take the scalar fast path; `equations.runtime.arrays` adds numpy's when it loads.
REAL: set[type] = {float, int}


class DomainError(ValueError):
    """An input lies outside the region in which an equation holds."""


def evaluate(name: str, arguments: tuple[Any, ...], outside: Outside) -> Any:
    """Everything but a scalar inside the domain: arrays, errors and extrapolation."""
    from equations.registry import catalog

    return catalog[name].evaluate(arguments, outside)


def compile_scalars(name: str) -> None:
    """Called once, by a function that has had so many scalars that machine code will pay."""
    from equations.registry import catalog

    catalog[name].compile_scalars()


def register_with_numba() -> None:
    from equations.runtime.overloads import register

    register()
