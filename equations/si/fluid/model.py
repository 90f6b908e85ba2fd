"""One property of one fluid by the Mie forms: its parameters, where they hold, and their error."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from equations import generated
from equations.si.elementwise import element
from equations.si.fluid import mapping
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN, PLANCK, Constants
from equations.si.fluid.mapping import Parameters, positive
from equations.si.fluid.query import Query
from equations.si.fluid.states import States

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

    def distances(self, constants: Constants, T: Any, P: Any) -> tuple[Any, Any]:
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

    def by_zone(self, share: Any) -> Any:
        """`gas` in the dilute gas, `middle` around the critical density and `liquid` in the liquid."""
        gas, liquid = positive(1 - share / 0.2), positive((share - 0.7) / 0.3)
        return self.middle + gas * (self.gas - self.middle) + liquid * (self.liquid - self.middle)

    def widened(self, spread: Any, share: Any, colder: Any, harder: Any) -> Any:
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

    def evaluate(self, query: Query, states: States) -> tuple[Any, Any]:
        """The value at each of the located states, and the half-width of its 95 % band in the logarithm."""
        constants, p, T = states.constants, self.parameters, query.T
        share = mapping.dense_share(constants, query.density)
        self._check_physics(query, states, share)
        sigma, epsilon, state = mapping.mie_state(p, T, query.density, share)
        value = reduced_value(query, mapping.EQUATIONS[self.quantity], state)
        value = value * mapping.si_unit(self.quantity, p, constants, T, query.density, share, sigma, epsilon)
        if self.quantity == "thermal_conductivity":
            value = value + mapping.internal_conductivity(p, constants, T, states.internal_heat(T))
        errors = self.errors
        spread = errors.widened(errors.by_zone(share), share, *self.support.distances(constants, T, query.P))
        query.refuse(
            spread > WIDEST_SPREAD,
            lambda i: (
                f"{element(T, i):g} K and {element(query.P, i):.4g} Pa are too far from the data behind its "
                f"parameters ({_describe(self.support)}): the answer could be off by a factor of 3"
            ),
        )
        return value, spread

    def _check_physics(self, query: Query, states: States, share: Any) -> None:
        constants, T, P, limits = states.constants, query.T, query.P, self.limits
        if constants.hydrogen_bonds:
            beyond = limits is None or (
                (limits.coldest > T)
                | (limits.hottest < T)
                | (limits.max_pressure < P)
                | (limits.least_share > share)
            )
            query.refuse(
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
            query.refuse(
                coldest > T, lambda _: f"below {coldest:.0f} K it is a quantum fluid, which no Mie fluid is"
            )
        if self.quantity == "thermal_conductivity":
            query.refuse(
                (abs(T / constants.Tc - 1) < 0.04) & (abs(query.density / states.critical_density - 1) < 0.6),
                lambda _: (
                    "so near the critical point, its conductivity peaks in a way that the Mie forms miss"
                ),
            )

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        def numbers(name: str) -> list[float]:
            values = [float(x) for x in fields[name]]
            signed = mapping.SIGNED if name == "parameters" else ()
            if not all(math.isfinite(x) and (x >= 0 or k in signed) for k, x in enumerate(values)):
                raise ValueError(f"a model's {name} must be finite and not negative")
            return values

        model = cls(
            str(fields["quantity"]),
            str(fields["route"]),
            str(fields["basis"]),
            Parameters(*numbers("parameters")),
            Errors(*numbers("errors")),
            Support(*numbers("support")),
            None if fields["limits"] is None else Support(*numbers("limits")),
        )
        if model.quantity not in mapping.EQUATIONS or 0 in (
            *model.parameters[:4],
            *model.parameters[8:],
            *model.support[:2],
        ):
            raise ValueError("a model needs a known quantity, and parameters and temperatures above 0")
        return model


def _describe(support: Support | None) -> str:
    if support is None:
        return "there are none; see Fluid.fit"
    return f"{support.coldest:.4g} to {support.hottest:.4g} K, up to {support.max_pressure / 1e6:.3g} MPa"


def reduced_value(query: Query, equation: str, state: tuple[Any, ...]) -> Any:
    """A reduced-unit equation's value. The states outside its domain are refused."""
    value = getattr(generated, equation)(*state, "nan")
    query.refuse(value != value, _explainer(equation, state, value))
    return value


def _explainer(equation: str, state: tuple[Any, ...], value: Any) -> Callable[[int], str]:
    reasons: dict[int, str] = {}

    def reason(row: int) -> str:
        # All at once, and only when the first is asked for: one at a time is a hundred times slower.
        if not reasons:
            rows = np.flatnonzero(np.isnan(value))
            columns = (np.broadcast_to(x, np.size(value))[rows] for x in state)
            reasons.update(zip(rows.tolist(), equation_named(equation).reasons(*columns), strict=True))
        return f"the state maps outside the domain of {equation}, where {reasons[row]}"

    return reason


@cache
def equation_named(name: str) -> Any:
    """The catalog loads only when a record is needed."""
    from equations.registry import catalog

    return catalog[name]
