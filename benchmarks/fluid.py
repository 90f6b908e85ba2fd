"""Fluid's calls beside the CoolProp calls that they need: `python -m benchmarks.fluid`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import CoolProp
import numpy as np
from CoolProp.CoolProp import PropsSI

from benchmarks.timing import best_seconds, fresh_random
from equations.si.fluid import Fluid

# A label, CoolProp's name, and the ranges of T in K and of P in Pa.
CASES = (
    ("toluene, isobar", "Toluene", (250.0, 380.0), (101325.0, 101325.0)),
    ("CO2, isobar", "CO2", (315.0, 400.0), (2e7, 2e7)),
    ("nitrogen, one phase", "Nitrogen", (250.0, 600.0), (1e5, 1e7)),
    ("n-hexane, boiling", "n-Hexane", (300.0, 480.0), (1e5, 2e6)),
    ("CO2, critical", "CO2", (290.0, 330.0), (5e6, 1e7)),
)
SIZES = (100, 1_000, 10_000, 100_000)


def state_loop(name: str, T: np.ndarray, P: np.ndarray, with_viscosity: bool) -> None:
    """The fastest way to call CoolProp from Python."""
    state, inputs, values = CoolProp.AbstractState("HEOS", name), CoolProp.PT_INPUTS, []
    read = state.viscosity if with_viscosity else state.rhomolar
    for temperature, pressure in zip(T.tolist(), P.tolist(), strict=True):
        try:
            state.update(inputs, pressure, temperature)
        except ValueError:  # It boils.
            continue
        values.append(read())


def microseconds(job: Callable[[], Any], states: int = 1) -> float:
    return 1e6 * best_seconds(job, calls=max(1, 300 // states), repeats=7 if states < 10_000 else 2) / states


def main() -> None:
    print("CPU time per state in µs; a ratio is the peer's time over Fluid's")
    print(f"{'':32}{'states':>8}{'Fluid':>8}{'PropsSI':>9}{'ratio':>7}{'AbstractState':>15}{'ratio':>7}")
    for name, own_name, temperatures, pressures in CASES:
        fluid = Fluid(own_name)
        for quantity, output in (("diffusion", "Dmolar"), ("viscosity", "V")):
            for size in (1, *SIZES):
                random, shape = fresh_random(), size if size > 1 else None
                T: Any = random.uniform(*temperatures, shape)
                P: Any = random.uniform(*pressures, shape)
                ours = microseconds(partial(getattr(fluid, quantity), T=T, P=P, outside="nan"), size)
                peer = microseconds(partial(PropsSI, output, "T", T, "P", P, own_name), size)
                line = f"{name + ' ' + quantity:32}{size:8,}{ours:8.2f}{peer:9.2f}{peer / ours:7.2f}"
                if size > 1:
                    bare = microseconds(partial(state_loop, own_name, T, P, output == "V"), size)
                    line += f"{bare:15.2f}{bare / ours:7.2f}"
                print(line)


if __name__ == "__main__":
    main()
