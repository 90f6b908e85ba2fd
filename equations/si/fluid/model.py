"""One property of one fluid by the Mie forms: its parameters, where they hold, and their error."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from equations import generated
from equations.si.call import Call, domain_reason
from equations.si.elementwise import Json, Values, any_of, element
from equations.si.fluid import mapping
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN, PLANCK, Constants
from equations.si.fluid.eos import EquationOfState
from equations.si.fluid.mapping import Parameters, positive
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.state import State

# States with a smaller dense share count as dilute gas, and those with a larger as liquid.
GAS_SHARE, LIQUID_SHARE = 0.02, 0.85
WIDEST_SPREAD = math.log(3)
# h / (σ √(mkT)): hydrogen passes it at about 70 K and helium at about 45 K.
_MOST_QUANTUM = 1.25


class Support(NamedTuple):
    """The temperatures, pressures and dense shares of the data behind the dense parameters."""

    coldest: float
    hottest: float
    max_pressure: float
    least_share: float

    def distances(self, constants: Constants, T: Values, P: Values) -> tuple[Values, Values]:
        """How far a state lies outside, in Tc / T and in units of 100 MPa."""
        beyond = positive(1 / T - 1 / self.coldest) + positive(1 / self.hottest - 1 / T)
        return constants.mapping_T * beyond, positive(P - self.max_pressure) / 1e8


class Errors(NamedTuple):
    """Half-widths of the 95 % band in the logarithm: by zone, and per unit of `Support.distances`."""

    gas: float
    middle: float
    liquid: float
    per_T: float = 0.0
    per_P: float = 0.0

    def by_zone(self, share: Values) -> Values:
        """`gas` in the dilute gas, `middle` around the critical density and `liquid` in the liquid."""
        gas, liquid = positive(1 - share / 0.2), positive((share - 0.7) / 0.3)
        return self.middle + gas * (self.gas - self.middle) + liquid * (self.liquid - self.middle)

    def widened(self, spread: Values, share: Values, colder: Values, harder: Values) -> Values:
        """The half-width at these distances from the data."""
        return (spread**2 + share**2 * ((self.per_T * colder) ** 2 + (self.per_P * harder) ** 2)) ** 0.5


@dataclass(frozen=True, slots=True)
class Model:
    """`route` is "fitted", "correlated" or "predicted"; `basis` says the same to a reader.

    The band widens outside `support`. A dense fluid with hydrogen bonds is refused outside `limits`.
    """

    quantity: str
    route: str
    basis: str
    parameters: Parameters
    errors: Errors
    support: Support
    limits: Support | None

    @property
    def method(self) -> str:
        return f"{self.route}: Mie forms with parameters {self.basis}"

    def evaluate(self, call: Call, eos: EquationOfState, state: State) -> tuple[Values, Values]:
        """The value at each of the located states, and the half-width of its 95 % band in the logarithm."""
        constants, p, T = eos.constants, self.parameters, state.T
        share = mapping.dense_share(constants, state.molar_density)
        self._check_physics(call, eos, state, share)
        reduced = mapping.mie_state(p, T, state.molar_density, share)
        value = reduced_value(call, PROPERTIES[self.quantity].equation, reduced)
        value = value * mapping.si_unit(self.quantity, p, constants, T, state.molar_density, share)
        if self.quantity == "thermal_conductivity":
            value = value + mapping.internal_conductivity(p, constants, T, eos.internal_heat(T))
        errors = self.errors
        spread = errors.widened(errors.by_zone(share), share, *self.support.distances(constants, T, state.P))
        call.refuse(
            spread > WIDEST_SPREAD,
            lambda i: (
                f"{element(T, i):g} K and {element(state.P, i):.4g} Pa are too far from the data behind its "
                f"parameters ({_describe(self.support)}): the answer could be off by a factor of 3"
            ),
        )
        return value, spread

    def _check_physics(self, call: Call, eos: EquationOfState, state: State, share: Values) -> None:
        constants, T, P, limits = eos.constants, state.T, state.P, self.limits
        if constants.hydrogen_bonds:
            beyond = limits is None or (
                (limits.coldest > T)
                | (limits.hottest < T)
                | (limits.max_pressure < P)
                | (limits.least_share > share)
            )
            call.refuse(
                (share > GAS_SHARE) & beyond,
                lambda i: (
                    f"it forms hydrogen bonds, so its {self.quantity.replace('_', ' ')} is given only for "
                    f"the dilute gas and near data ({_describe(limits)}), "
                    f"not at {element(T, i):g} K and {element(P, i):.4g} Pa"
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
        fields = {name: getattr(self, name) for name in self.__slots__}
        return {name: x._asdict() if hasattr(x, "_asdict") else x for name, x in fields.items()}

    @classmethod
    def from_json(cls, fields: Mapping[str, Json]) -> Self:
        quantity, route, basis = (str(fields[name]) for name in ("quantity", "route", "basis"))
        parameters, support = (
            Parameters(**numbers(fields["parameters"])),
            Support(**numbers(fields["support"])),
        )
        scales = [x for name, x in parameters._asdict().items() if name not in mapping.SIGNED]
        if quantity not in PROPERTIES or 0 in (*scales, support.coldest, support.hottest):
            raise ValueError("a model needs a known quantity, and parameters and temperatures above 0")
        limits = None if fields["limits"] is None else Support(**numbers(fields["limits"]))
        return cls(quantity, route, basis, parameters, Errors(**numbers(fields["errors"])), support, limits)


def numbers(fields: Mapping[str, Json]) -> dict[str, float]:
    for name, x in fields.items():
        if not math.isfinite(x) or (x < 0 and name not in mapping.SIGNED):
            raise ValueError(f"a model's {name} must be finite and not negative")
    return {name: float(x) for name, x in fields.items()}


def _describe(support: Support | None) -> str:
    if support is None:
        return "there are none; see Fluid.fit"
    return f"{support.coldest:.4g} to {support.hottest:.4g} K, up to {support.max_pressure / 1e6:.3g} MPa"


def reduced_value(call: Call, equation: str, state: tuple[Values, ...]) -> Values:
    """A reduced-unit equation's value. The states outside its domain are refused."""
    value = getattr(generated, equation)(*state, "nan")
    if any_of(outside := value != value):
        why = domain_reason(equation, state, value)
        call.refuse(outside, lambda i: f"the state maps outside the domain of {equation}, where {why(i)}")
    return value
