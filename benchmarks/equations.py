"""The reduced-unit functions through each interface, with input checks on.

Run: python -m benchmarks.equations [functions] [sizes] [loops]
"""

import timeit
from functools import partial
from time import process_time
from typing import Any

import numpy as np
import sympy as sp
from CoolProp import CoolProp
from numba import njit

from benchmarks.timing import best_seconds, fresh_random, run_parts
from equations import Equation, catalog, diffusion_bulk
from equations.model.symbolic import to_sympy
from equations.model.tree import Floats, substitute

POINTS = 1_000_000


def states_inside(equation: Equation, count: int) -> list[Any]:
    """Random states of the domain, an array per input; a choice stays that of the example."""
    random = fresh_random()
    columns: list[Any] = []
    for variable in equation.inputs:
        example = equation.record.example[variable.name]
        if variable.choices:
            columns.append(variable.argument(example))
        else:
            low, high = equation.domain.bounds(variable.name)
            columns.append(random.uniform(low, min(high, 10 * example), 20_000))
    rows = random.choice(np.flatnonzero(~np.isnan(equation(*columns, outside="nan"))), count)
    return [column if isinstance(column, str) else column[rows] for column in columns]


def call_seconds(statement: str, calls: int, **names: Any) -> float:
    return min(timeit.repeat(statement, timer=process_time, number=calls, repeat=25, globals=names)) / calls


def lambdified(equation: Equation, shared: bool, module: str = "numpy") -> Any:
    symbols, record = [sp.Symbol(variable.name) for variable in equation.inputs], equation.record
    if not record.form.is_large:
        return sp.lambdify(symbols, equation.expr, module, cse=shared)
    *steps, result = (to_sympy(substitute(tree, record.coefficients)) for tree in record.form.trees)
    named = [(sp.Symbol(name), step) for (name, _), step in zip(record.form.steps, steps, strict=True)]
    return sp.lambdify(symbols, result, module, cse=lambda expression: (named, expression))


def compare(name: str, coolprop: float) -> None:
    equation = catalog[name]
    large = equation.record.form.is_large
    columns = states_inside(equation, POINTS)
    state = [column if isinstance(column, str) else float(column[0]) for column in columns]
    scalar = partial(
        call_seconds, f"f({', '.join(map(repr, state))})", 20 if large else 1000, f=equation.function
    )
    first = scalar()
    equation.kernel.compile()
    later, ours = scalar(), best_seconds(lambda: equation(*columns), repeats=20)
    numbers = [
        equation.record.example[v.name] if v.choices else column
        for v, column in zip(equation.inputs, columns, strict=True)
    ]
    with np.errstate(all="ignore"):
        peers = [best_seconds(partial(lambdified(equation, True), *numbers), repeats=20)]
        peers += (
            peers if large else [best_seconds(partial(lambdified(equation, False), *numbers), repeats=20)]
        )
    print(
        f"{name:24}{1e6 * first:9.2f}{1e6 * later:9.2f}{coolprop / later:12.1f}{1e9 * ours / POINTS:10.1f}"
        f"{peers[1] / ours:12.1f}{peers[0] / ours:12.1f}",
        flush=True,
    )


def functions() -> None:
    argon = CoolProp.AbstractState("HEOS", "Argon")
    coolprop = call_seconds("s.update(PT, 1e7, 300.0); s.viscosity()", 2000, s=argon, PT=CoolProp.PT_INPUTS)
    print(f"CoolProp, low-level viscosity of argon at T and P: {1e6 * coolprop:.2f} µs")
    print(
        f"{'scalar µs':>33}{'later':>9}{'× CoolProp':>12}{'array ns':>10}{'× lambdify':>12}{'× with cse':>12}"
    )
    for name in catalog:
        compare(name, coolprop)


def sizes() -> None:
    equation = catalog["diffusion_bulk"]
    peer = lambdified(equation, True)
    print(
        f"\n{'diffusion_bulk, ns a point':28}{'value':>9}{'with band':>11}{'lambdify, cse':>15}{'ratio':>7}"
    )
    for count in (10, 1000, POINTS, 10 * POINTS):
        columns = states_inside(equation, count)
        value, band, other = (
            1e9 / count * best_seconds(partial(job, *columns), max(1, min(500, 100_000 // count)), 5)
            for job in (diffusion_bulk, equation.with_interval, peer)
        )
        print(f"{count:>21,} points{value:9.1f}{band:11.1f}{other:15.1f}{other / value:7.1f}", flush=True)
    print(
        f"one state with its band: {1e6 * call_seconds('f(0.8, 1.0)', 1000, f=equation.with_interval):.1f} µs"
    )


def _point_by_point(function: Any) -> Any:
    @njit
    def fill(rho: Floats, T: Floats, out: Floats) -> None:
        for i in range(out.size):
            out[i] = function(rho[i], T[i])

    return fill


def loops() -> None:
    bare = njit(lambdified(catalog["diffusion_bulk"], True, "math"), error_model="numpy")
    inlined = njit(forceinline=True)

    @inlined
    def raising(rho: float, T: float) -> float:
        value: float = bare(rho, T, 12.0)
        if not value >= 0:
            raise ValueError("no value")
        return value

    jobs = {
        "lambdify under njit, unchecked": _point_by_point(inlined(lambda rho, T: bare(rho, T, 12.0))),
        "the same, raising on NaN": _point_by_point(raising),
        "point by point": _point_by_point(inlined(lambda rho, T: diffusion_bulk(rho, T))),
        'point by point, outside="nan"': _point_by_point(
            inlined(lambda rho, T: diffusion_bulk(rho, T, outside="nan"))
        ),
        "whole arrays": njit(lambda rho, T, out: diffusion_bulk(rho, T)),
    }
    rho, T = fresh_random().uniform([0.05, 1.5], [0.9, 5], (POINTS, 2)).T.copy()
    times = {name: best_seconds(partial(job, rho, T, np.empty(POINTS))) for name, job in jobs.items()}
    print(f"\n{'diffusion_bulk in @njit code':34}{'ns a point':>11}{'ratio':>7}")
    for name, seconds in times.items():
        print(f"{name:34}{1e9 * seconds / POINTS:11.1f}{next(iter(times.values())) / seconds:7.1f}")


if __name__ == "__main__":
    run_parts(__doc__, functions, sizes, loops)
