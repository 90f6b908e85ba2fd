"""One property of one fluid by the Mie forms: its parameters, where they hold, and their error."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from equations import generated
from equations.si.call import Call, domain_reason
from equations.si.elementwise import Json, Values, any_of, element, ramp
from equations.si.fluid import mapping
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN, PLANCK
from equations.si.fluid.eos import EquationOfState
from equations.si.fluid.mapping import Parameters, positive
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.state import State
from equations.si.table import TemperatureTable

# States with a smaller dense share count as dilute gas, and those with a larger as liquid.
GAS_SHARE, LIQUID_SHARE = 0.02, 0.85
WIDEST_SPREAD = math.log(3)
# h / (σ √(mkT)): hydrogen passes it at about 70 K and helium at about 45 K.
_MOST_QUANTUM = 1.25
# A liquid with hydrogen bonds responds to pressure unlike any Mie fluid.
_BONDED_PRESSURE = 1e7
# Below this share of Tc, pressure drives a liquid towards a glass faster than the forms follow. The band
# gains so much for each 100 MPa and each unit of that temperature over T.
GLASSY, _GLASSY_PER_P = 0.45, 2.5


class Reach(NamedTuple):
    """What is known away from the dilute gas and the saturated liquid.

    Data reach up to `max_pressure` and down to the dense share `least_share`. The 95 % band's half-width in
    the logarithm is `middle` around the critical density, and gains `per_P` for each 100 MPa beyond the data.
    """

    middle: float
    per_P: float
    max_pressure: float = 0.0
    least_share: float = LIQUID_SHARE


def by_zone(share: Values, gas: Values, middle: Values, liquid: Values) -> Values:
    """`gas` in the dilute gas, `middle` around the critical density and `liquid` in the liquid."""
    return (
        middle + positive(1 - share / 0.2) * (gas - middle) + positive(share - 0.7) / 0.3 * (liquid - middle)
    )


@dataclass(frozen=True, slots=True)
class Model:
    """`route` is "fitted", "correlated" or "predicted"; `basis` says the same to a reader.

    The tables hold, for the dilute gas and the saturated liquid, the `shift` in the logarithm that takes the
    Mie forms onto what is known of the fluid, and the `spread`: the half-width of the 95 % band there.
    """

    quantity: str
    route: str
    basis: str
    parameters: Parameters
    gas: TemperatureTable
    liquid: TemperatureTable
    reach: Reach

    @property
    def method(self) -> str:
        return f"{self.route}: Mie forms with parameters {self.basis}"

    def correction(self, T: Values, P: Values, share: Values) -> tuple[Values, Values]:
        """The shift and the spread at any state."""
        (gas_shift, gas_spread), (shift, spread), reach = self.gas.at(T), self.liquid.at(T), self.reach
        # From Tc up, where the liquid's table ends, the dense fluid is known no better than the middle.
        supercritical = ramp(10 * T / self.liquid.hottest - 9)
        spread = by_zone(
            share, gas_spread, reach.middle, spread + supercritical * positive(reach.middle - spread)
        )
        glassy = _GLASSY_PER_P * positive(GLASSY * self.liquid.hottest / T - 1)
        squeezed = share * (reach.per_P * positive(P - reach.max_pressure) + glassy * P) / 1e8
        return gas_shift + share * (shift - gas_shift), (spread * spread + squeezed * squeezed) ** 0.5

    def evaluate(self, call: Call, eos: EquationOfState, state: State) -> tuple[Values, Values]:
        """The value at each state, and the half-width of its 95 % band in the logarithm."""
        constants, p, T, density = eos.constants, self.parameters, state.T, state.molar_density
        share = mapping.dense_share(constants, density)
        self._check_physics(call, eos, state, share)
        shift, spread = self.correction(T, state.P, share)
        call.refuse(
            spread > WIDEST_SPREAD,
            lambda i: (
                f"too little is known of its {PROPERTIES[self.quantity].title} at {element(T, i):g} K and "
                f"{element(state.P, i):.4g} Pa: the answer could be off by a factor of 3. Fluid.fit takes "
                "measurements, and one is enough"
            ),
        )
        value = reduced_value(
            call, PROPERTIES[self.quantity].equation, mapping.mie_state(p, T, density, share)
        )
        value = value * mapping.si_unit(self.quantity, p, constants, T, density, share)
        if self.quantity == "thermal_conductivity":
            value = value + mapping.internal_conductivity(p, constants, T, eos.internal_heat(T))
        return value * math.e**shift, spread

    def _check_physics(self, call: Call, eos: EquationOfState, state: State, share: Values) -> None:
        constants, T, P = eos.constants, state.T, state.P
        if constants.hydrogen_bonds:
            highest = self.reach.max_pressure + _BONDED_PRESSURE
            call.refuse(
                (share > GAS_SHARE) & ((share < self.reach.least_share) | (highest < P)),
                lambda i: (
                    f"it forms hydrogen bonds, so its {PROPERTIES[self.quantity].title} is given only for "
                    "the dilute gas, and for the liquid away from the critical point up to "
                    f"{highest / 1e6:.0f} MPa; not at {element(T, i):g} K and {element(P, i):.4g} Pa"
                ),
            )
        if constants.mapping_T != constants.Tc:
            momentum = PLANCK / (_MOST_QUANTUM * self.parameters.gas_sigma)
            coldest = momentum**2 * AVOGADRO / (constants.molar_mass * BOLTZMANN)
            call.refuse(
                coldest > T, lambda _: f"below {coldest:.0f} K it is a quantum fluid, which no Mie fluid is"
            )
        if self.quantity == "thermal_conductivity":
            call.refuse(
                (abs(T / constants.Tc - 1) < 0.04)
                & (abs(state.molar_density / eos.critical_density - 1) < 0.6),
                lambda _: (
                    "so near the critical point, its conductivity peaks in a way that the Mie forms miss"
                ),
            )

    def to_json(self) -> dict[str, Json]:
        named = {"parameters": self.parameters._asdict(), "reach": self.reach._asdict()}
        tables = {"gas": self.gas.to_json(), "liquid": self.liquid.to_json()}
        return {"quantity": self.quantity, "route": self.route, "basis": self.basis, **named, **tables}

    @classmethod
    def from_json(cls, fields: Mapping[str, Json]) -> Self:
        quantity, route, basis = (str(fields[name]) for name in ("quantity", "route", "basis"))
        parameters, reach = Parameters(**_numbers(fields["parameters"])), Reach(**_numbers(fields["reach"]))
        scales = [x for name, x in parameters._asdict().items() if name not in mapping.SIGNED]
        if quantity not in PROPERTIES or 0 in scales:
            raise ValueError("a model needs a known quantity, and parameters above 0")
        gas, liquid = (TemperatureTable.from_json(fields[x], "shift", "spread") for x in ("gas", "liquid"))
        return cls(quantity, route, basis, parameters, gas, liquid, reach)


def _numbers(fields: Mapping[str, Json]) -> dict[str, float]:
    for name, x in fields.items():
        if not math.isfinite(x) or (x < 0 and name not in mapping.SIGNED):
            raise ValueError(f"a model's {name} must be finite and not negative")
    return {name: float(x) for name, x in fields.items()}


def reduced_value(call: Call, equation: str, state: tuple[Values, ...]) -> Values:
    """A reduced-unit equation's value. The states outside its domain are refused."""
    value = getattr(generated, equation)(*state, "nan")
    if any_of(outside := value != value):
        why = domain_reason(equation, state, value)
        call.refuse(outside, lambda i: f"the state maps outside the domain of {equation}, where {why(i)}")
    return value
