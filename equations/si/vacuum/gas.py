"""The viscosity and heat-capacity ratio of a dilute gas, and the pressure up to which it is ideal.

Each gas is a short table against temperature, made from its `Fluid`. Those of the common gases are stored
in gases.json, since CoolProp takes seconds to load; `python -m fitting.fluids` writes that file again.
"""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from equations.si.elementwise import Json, Values, larger, where
from equations.si.fluid import Fluid, FluidEstimate
from equations.si.fluid.constants import GAS_CONSTANT
from equations.si.fluid.eos import eos_of
from equations.si.substances import find_substance
from equations.si.table import TemperatureTable

MAX_PRESSURE = 1e6  # Above it the viscosity is no longer that of the dilute gas.
MAX_NON_IDEALITY = 0.03

COMMON_GASES = (
    *("air", "nitrogen", "oxygen", "hydrogen", "deuterium", "helium", "neon", "argon", "krypton", "xenon"),
    *("water", "carbon dioxide", "carbon monoxide", "methane", "ammonia", "sulfur hexafluoride"),
)
STORED = Path(__file__).with_name("gases.json")
_NODES = 96
_SOURCES = {"reference": "CoolProp", "correlated": "handbooks", "predicted": "the critical point"}
_HOTTEST = 1500.0
_LEAST_VISCOSITY_ERROR = 0.03
_COLUMNS = ("ln_viscosity", "viscosity_error", "gamma", "ln_non_ideality", "ln_max_pressure")
# Judged for technical surfaces, from which light gases rebound more often like from a mirror.
_LOWEST_ACCOMMODATION = dict.fromkeys(("hydrogen", "deuterium", "helium", "neon"), 0.92)


class GasState(NamedTuple):
    """`speed` is the most probable one, √(2RT/M). `non_ideality` is |Z − 1| per pascal.

    `wall_gain` is what specular reflection may add to the molecular flow through a long tube.
    """

    speed: Values
    viscosity: Values
    viscosity_error: Values
    gamma: Values
    non_ideality: Values
    max_pressure: Values
    wall_gain: float


@dataclass(frozen=True, eq=False)
class Gas:
    name: str
    cas: str
    molar_mass: float
    viscosity_source: str
    table: TemperatureTable

    def at(self, T: Values) -> GasState:
        """The properties at temperatures in kelvin; the viscosity is NaN outside the table."""
        ln_viscosity, error, gamma, ln_non_ideality, ln_max_pressure = self.table.at(T)
        return GasState(
            speed=np.sqrt(2 * GAS_CONSTANT / self.molar_mass * T),
            viscosity=np.exp(
                where((self.table.coldest <= T) & (self.table.hottest >= T), ln_viscosity, np.nan)
            ),
            viscosity_error=error,
            gamma=gamma,
            non_ideality=np.exp(ln_non_ideality),
            max_pressure=np.exp(ln_max_pressure),
            wall_gain=2 / _LOWEST_ACCOMMODATION.get(self.name, 0.97) - 2,
        )

    def to_json(self) -> dict[str, Json]:
        return vars(self) | {"table": self.table.to_json()}


def find_gas(name: str) -> Gas:
    """Any gas that `Fluid` knows."""
    cas = find_substance(name).cas
    return _stored().get(cas) or tabulate(cas)


@cache
def _stored() -> dict[str, Gas]:
    return {
        fields["cas"]: Gas(**fields | {"table": TemperatureTable.from_json(fields["table"], *_COLUMNS)})
        for fields in json.loads(STORED.read_bytes())["gases"].values()
    }


@lru_cache(maxsize=256)
def tabulate(cas: str) -> Gas:
    fluid = Fluid(cas)
    eos = eos_of(fluid.constants)

    def viscosity_at(T: Values) -> FluidEstimate:
        pressure = np.minimum([eos.condensing_pressure(x) / 2 for x in T], 1.0)
        return fluid.viscosity(T=T, P=pressure, outside="nan")

    T = np.geomspace(eos.coldest_gas, min(eos.hottest, _HOTTEST), _NODES)
    # The range starts after the last temperature at which the fluid has no answer.
    answered = np.logical_and.accumulate(np.isfinite(viscosity_at(T).value)[::-1])[::-1]
    if np.count_nonzero(answered) < 2:
        raise ValueError(f"too little is known of the viscosity of {fluid.name} as a gas")
    T = np.geomspace(T[answered][0], T[-1], _NODES)
    viscosity, heat_capacity = viscosity_at(T), np.array(eos.heat_capacities(T))
    # The floor keeps the logarithm smooth through the Boyle temperature.
    non_ideality = np.maximum(np.abs([eos.second_virial(x) for x in T]), 5e-6) / (GAS_CONSTANT * T)
    highest = np.minimum([eos.condensing_pressure(x) for x in T], MAX_NON_IDEALITY / non_ideality)
    table = TemperatureTable(
        T[0],
        T[-1],
        ln_viscosity=np.log(viscosity.value),
        viscosity_error=larger(1 - viscosity.low / viscosity.value, _LEAST_VISCOSITY_ERROR),
        gamma=heat_capacity / (heat_capacity - GAS_CONSTANT),
        ln_non_ideality=np.log(non_ideality),
        ln_max_pressure=np.log(np.minimum(highest, MAX_PRESSURE)),
    )
    source = _SOURCES[viscosity.method.partition(":")[0]]
    return Gas(fluid.name, fluid.cas, fluid.molar_mass, source, table)
