"""Fluid's calls beside the CoolProp calls that they need: `python -m benchmarks.fluid`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import CoolProp
import numpy as np
from CoolProp.CoolProp import PropsSI

from benchmarks.timing import best_seconds, fresh_random
from equations.si.fluid import Fluid

# Name, CoolProp's name, range of T in K, and P in Pa.
CASES = (
    ("toluene", "Toluene", (250.0, 380.0), 101325.0),
    ("n-hexane", "n-Hexane", (220.0, 335.0), 101325.0),
    ("nitrogen", "Nitrogen", (250.0, 600.0), 1e5),
    ("carbon dioxide", "CO2", (315.0, 400.0), 2e7),
)
SIZES = (1_000, 10_000)


def state_loop(name: str, T: np.ndarray, P: float, with_viscosity: bool) -> None:
    """The fastest way to call CoolProp from Python."""
    state, inputs, values = CoolProp.AbstractState("HEOS", name), CoolProp.PT_INPUTS, []
    read = state.viscosity if with_viscosity else state.rhomolar
    for temperature in T.tolist():
        state.update(inputs, P, temperature)
        values.append(read())


def microseconds(job: Callable[[], Any], states: int = 1) -> float:
    return 1e6 * best_seconds(job, calls=max(1, 300 // states), repeats=7) / states


def main() -> None:
    print("CPU time per state in µs; a ratio is Fluid's time over the peer's")
    print(f"{'':28}{'states':>8}{'Fluid':>8}{'PropsSI':>9}{'ratio':>7}{'AbstractState':>15}{'ratio':>7}")
    for name, own_name, (coldest, hottest), P in CASES:
        fluid = Fluid(name)
        for quantity, output in (("diffusion", "Dmolar"), ("viscosity", "V")):
            for size in (1, *SIZES):
                T: Any = fresh_random().uniform(coldest, hottest, size if size > 1 else None)
                ours = microseconds(partial(getattr(fluid, quantity), T=T, P=P), size)
                peer = microseconds(partial(PropsSI, output, "T", T, "P", P, own_name), size)
                line = f"{name + ' ' + quantity:28}{size:8,}{ours:8.2f}{peer:9.2f}{ours / peer:7.2f}"
                if size > 1:
                    bare = microseconds(partial(state_loop, own_name, T, P, output == "V"), size)
                    line += f"{bare:15.2f}{ours / bare:7.2f}"
                print(line)


if __name__ == "__main__":
    main()
