"""The viscosity and heat-capacity ratio of a dilute gas, and the pressure up to which it is ideal.

Each gas is a short table against temperature, made from CoolProp. Those of the common gases are stored in
gases.json, since CoolProp takes seconds to load; `python -m equations.si.vacuum.gas` writes that file again.
"""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from equations.si.elementwise import Values, where
from equations.si.fluid.constants import GAS_CONSTANT, Constants
from equations.si.fluid.library import find_entry

MAX_PRESSURE = 1e6  # Above it the viscosity is no longer that of the dilute gas.
MAX_NON_IDEALITY = 0.03

COMMON_GASES = (
    *("air", "nitrogen", "oxygen", "hydrogen", "deuterium", "helium", "neon", "argon", "krypton", "xenon"),
    *("water", "carbon dioxide", "carbon monoxide", "methane", "ammonia", "sulfur hexafluoride"),
)
_STORED = Path(__file__).with_name("gases.json")
_NODES = 64
_HOTTEST = 1500.0
# Judged for technical surfaces, from which light gases rebound more often like from a mirror.
_LOWEST_ACCOMMODATION = dict.fromkeys(("hydrogen", "deuterium", "helium", "neon"), 0.92)


class GasState(NamedTuple):
    """`speed` is the most probable one, √(2RT/M). `non_ideality` is |Z − 1| per pascal.

    `wall_gain` is what specular reflection may add to the molecular flow through a long tube.
    """

    speed: Values
    viscosity: Values
    gamma: Values
    non_ideality: Values
    max_pressure: Values
    wall_gain: float


@dataclass(frozen=True, eq=False)
class Gas:
    """The lists hold a value for each temperature, evenly spaced in ln T from `coldest` to `hottest`."""

    name: str
    molar_mass: float
    viscosity_source: str
    coldest: float
    hottest: float
    ln_viscosity: list[float]
    gamma: list[float]
    ln_non_ideality: list[float]
    ln_max_pressure: list[float]

    def at(self, T: Values) -> GasState:
        """The properties at temperatures in kelvin; NaN outside the table."""
        position = np.log(T / self.coldest) * ((_NODES - 1) / np.log(self.hottest / self.coldest))
        position = where((self.coldest <= T) & (self.hottest >= T), position, np.nan)
        node = np.fmin(position, _NODES - 2).astype(np.intp)
        share = position - node
        columns = _columns(self)
        ln_viscosity, gamma, ln_non_ideality, ln_max_pressure = (
            values[node] + share * slopes[node] for values, slopes in columns
        )
        speed = np.sqrt(2 * GAS_CONSTANT / self.molar_mass * T)
        accommodation = _LOWEST_ACCOMMODATION.get(self.name, 0.97)
        limits = np.exp(ln_non_ideality), np.exp(ln_max_pressure)
        return GasState(speed, np.exp(ln_viscosity), gamma, *limits, wall_gain=2 / accommodation - 2)


@lru_cache(maxsize=256)
def _columns(gas: Gas) -> list[tuple[np.ndarray, np.ndarray]]:
    lists = (gas.ln_viscosity, gas.gamma, gas.ln_non_ideality, gas.ln_max_pressure)
    return [(np.array(values), np.diff(values)) for values in lists]


def find_gas(name: str) -> Gas:
    """Air, or a pure gas by name, formula or CAS number."""
    constants = find_entry(name).constants
    return _stored().get(constants.name) or tabulate(constants)


@cache
def _stored() -> dict[str, Gas]:
    return {fields["name"]: Gas(**fields) for fields in json.loads(_STORED.read_bytes())["gases"]}


@cache
def tabulate(substance: Constants) -> Gas:
    """The table of one gas. Where CoolProp has no viscosity, the DIPPR fit in `chemicals` gives it."""
    import CoolProp

    if not substance.coolprop:
        raise ValueError(f"there are no gas properties for {substance.name}; use a fluid that CoolProp knows")
    state = CoolProp.AbstractState("HEOS", substance.coolprop)
    coldest, hottest, fit = state.Tmin(), min(state.Tmax(), _HOTTEST), None
    if not state.fluid_param_string("BibTeX-VISCOSITY"):
        from chemicals.dippr import EQ102
        from chemicals.viscosity import mu_data_Perrys_8E_2_312 as fits

        if substance.cas not in fits.index:
            raise ValueError(f"neither CoolProp nor chemicals has the gas viscosity of {substance.name}")
        fit = fits.loc[substance.cas]
        coldest, hottest = max(coldest, fit.Tmin), min(hottest, fit.Tmax)
    rows = []
    for T in np.geomspace(coldest, hottest, _NODES):
        condenses = MAX_PRESSURE
        if state.T_critical() > T:
            state.update(CoolProp.QT_INPUTS, 1, T)
            condenses = state.p()
        state.specify_phase(CoolProp.iphase_gas)
        state.update(CoolProp.DmolarT_INPUTS, 1e-6, T)
        viscosity = state.viscosity() if fit is None else EQ102(T, fit.C1, fit.C2, fit.C3, fit.C4)
        heat_capacity = state.cp0molar()
        # The floor keeps the logarithm smooth through the Boyle temperature.
        non_ideality = max(abs(state.Bvirial()), 5e-6) / (GAS_CONSTANT * T)
        state.unspecify_phase()
        highest = min(condenses, MAX_PRESSURE, MAX_NON_IDEALITY / non_ideality)
        gamma = heat_capacity / (heat_capacity - GAS_CONSTANT)
        rows.append((np.log(viscosity), gamma, np.log(non_ideality), np.log(highest)))
    source = "CoolProp" if fit is None else "DIPPR"
    columns = np.round(rows, 5).T.tolist()
    return Gas(substance.name, state.molar_mass(), source, float(coldest), float(hottest), *columns)


def write_common_gases() -> None:
    gases = ",\n".join(json.dumps(vars(tabulate(find_entry(name).constants))) for name in COMMON_GASES)
    source = "Computed with CoolProp and chemicals (both MIT); DIPPR fits from Perry's Handbook, 8th edition"
    _STORED.write_text(f'{{"source": "{source}", "gases": [\n{gases}\n]}}\n')


if __name__ == "__main__":
    write_common_gases()
