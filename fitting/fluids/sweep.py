"""Looks for faults in what `auto` gives for every shipped fluid, and lists where CoolProp is not trusted."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Given
from equations.si.fluid import PROPERTIES, Fluid, library
from equations.si.fluid.eos import eos_of
from equations.si.fluid.samples import SIDES
from equations.si.substances import find_substance

_POINTS, _STRIDE = 151, 3  # Slopes are taken over several steps, so that a small jump counts as none.
_JUMP = 0.05  # How far a step in the logarithm may differ from the mean of its neighbours.
_ANY = (-np.inf, np.inf)


class Path(NamedTuple):
    """A line of states along the input `along`, with each property's limits of d ln(value) / d ln(input)."""

    title: str
    along: str
    state: dict[str, Given]
    slopes: dict[str, tuple[float, float]]


def paths(fluid: Fluid) -> Iterator[Path]:
    eos, constants = eos_of(fluid.constants), fluid.constants
    Tc, classical = constants.Tc, constants.mapping_T < 1.1 * constants.Tc
    T = np.geomspace(max(eos.coldest_gas, 0.3 * Tc) if classical else 20, eos.hottest, _POINTS)
    P = np.minimum([eos.condensing_pressure(x) / 2 for x in T], 100.0)
    in_gas = {"viscosity": (0.3, 1.5), "thermal_conductivity": (0.2, 3.0)}
    yield Path("the dilute gas", "T", {"T": T, "P": P}, in_gas)
    if not classical:
        return
    T = np.geomspace(eos.coldest, 0.9 * Tc, _POINTS)
    in_liquid = {"viscosity": (-np.inf, 0.0), "diffusion": (0.0, np.inf), "thermal_conductivity": (-6.0, 2.5)}
    yield Path("the saturated liquid", "T", {"T": T, "saturated": "liquid"}, in_liquid)
    # Cold water gets thinner under pressure.
    pressed = {
        "viscosity": (-0.05, np.inf),
        "diffusion": (-np.inf, 0.05),
        "thermal_conductivity": (-0.05, np.inf),
    }
    for share in (0.5, 0.65, 0.8):
        P = np.geomspace(max(constants.Pc, 1e6), min(eos.max_pressure, 1e9), _POINTS)
        yield Path(f"the liquid at {share * Tc:.0f} K", "P", {"T": share * Tc, "P": P}, pressed)
    density = np.geomspace(0.01, 2.4, _POINTS) * eos.critical_density
    dense = {"viscosity": (-0.1, np.inf), "diffusion": (-np.inf, 0.0), "thermal_conductivity": _ANY}
    yield Path(
        f"the fluid at {1.2 * Tc:.0f} K", "molar_density", {"T": 1.2 * Tc, "molar_density": density}, dense
    )


def faults(fluid: Fluid) -> Iterator[str]:
    """Slopes that no fluid has, and jumps."""
    for path in paths(fluid):
        x = path.state[path.along]
        for name, found in fluid.transport(*path.slopes, **path.state, outside="nan").items():
            steps, (low, high) = np.diff(np.log(found.value)), path.slopes[name]
            slopes = np.diff(np.log(found.value[::_STRIDE])) / np.diff(np.log(x[::_STRIDE]))
            jumps = np.abs(steps[1:-1] - (steps[:-2] + steps[2:]) / 2)
            what = f"{fluid.name}: the {PROPERTIES[name].title} of {path.title}"
            if (wrong := (slopes < low) | (slopes > high)).any():
                first = np.argmax(wrong)
                yield f"{what} has a slope of {slopes[first]:.2f} at {path.along} = {x[first * _STRIDE]:.4g}"
            if (jumps > _JUMP).any():
                worst = np.nanargmax(jumps)
                yield f"{what} jumps by {jumps[worst]:.0%} at {path.along} = {x[worst + 1]:.4g}"


def distrusted(name: str) -> Iterator[str]:
    """Where, inside the range of its equation of state, CoolProp's correlation has no weight."""
    entry = library.entry_of(find_substance(name))
    eos = eos_of(entry.constants)
    for quantity, trust in entry.trusts.items():
        places = []
        for side in SIDES:
            table = getattr(trust, side)
            T: Floats = np.geomspace(table.coldest, table.hottest, len(weights := table.columns["weight"]))
            nodes = np.flatnonzero((weights == 0) & (eos.coldest <= T + 1e-3) & (eos.trusted_T >= T))
            for run in np.split(nodes, np.flatnonzero(np.diff(nodes) > 1) + 1) if len(nodes) else ():
                places.append(f"in the {side} from {T[run[0]]:.0f} to {T[run[-1]]:.0f} K")
        if trust.max_pressure < eos.max_pressure:
            places.append(f"above {trust.max_pressure / 1e6:g} MPa")
        if places:
            yield f"{name}: CoolProp's {PROPERTIES[quantity].title} is not used {', '.join(places)}"


def main(say: Callable[[str], None]) -> int:
    """The exit status is 1 if there is a fault."""
    for name in Fluid.names():
        for line in distrusted(name):
            say(line)
    found = [line for name in Fluid.names() for line in faults(Fluid(name))]
    say("\n".join([*found, f"{len(found)} faults in {len(Fluid.names())} fluids"]))
    return int(bool(found))
