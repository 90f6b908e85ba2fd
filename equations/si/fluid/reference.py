"""CoolProp's correlations, each only where it has been found sound, and the way from it to the Mie forms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from equations.si.call import Call
from equations.si.elementwise import Json, Values, any_of, element, ramp, where
from equations.si.fluid import mapping
from equations.si.fluid.eos import EquationOfState
from equations.si.fluid.model import Model, by_zone
from equations.si.fluid.state import State
from equations.si.table import TemperatureTable

RAMP = 0.5  # The share of `max_pressure` over which the weight falls to 0.
_PER_P = 0.03  # What the band gains for each 100 MPa.


class Answer(NamedTuple):
    """`spread` is the half-width of the 95 % band in the logarithm."""

    value: Values
    spread: Values
    method: str


@dataclass(frozen=True, slots=True)
class Trust:
    """The correlation's `weight` along the gas and the liquid, from 0 to 1, and where it ends in pressure.

    The gas's weight has passed into the liquid's by the dense share `gas_share`.
    """

    gas: TemperatureTable
    liquid: TemperatureTable
    max_pressure: float
    gas_share: float

    def weight(self, state: State, share: Values) -> Values:
        (gas,), (liquid,) = self.gas.at(state.T), self.liquid.at(state.T)
        dilute = ramp((1 - share / self.gas_share) / 0.75)
        pressed = ramp((self.max_pressure - state.P) / (RAMP * self.max_pressure))
        return (liquid + dilute * (gas - liquid)) * pressed

    def to_json(self) -> dict[str, Json]:
        limits = {"max_pressure": self.max_pressure, "gas_share": self.gas_share}
        return {"gas": self.gas.to_json(), "liquid": self.liquid.to_json(), **limits}

    @classmethod
    def from_json(cls, fields: Mapping[str, Json]) -> Self:
        gas, liquid = (TemperatureTable.from_json(fields[side], "weight") for side in ("gas", "liquid"))
        return cls(gas, liquid, fields["max_pressure"], fields["gas_share"])


@dataclass(frozen=True, slots=True)
class Choice:
    """What a `method` means for one property: a model, or a correlation with or without it to fall back on.

    The correlation takes its band from the model, which was fitted to it and its rivals.
    """

    model: Model
    trust: Trust | None = None
    falls_back: bool = True

    def answer(self, call: Call, eos: EquationOfState, state: State, reading: Values) -> Answer:
        """`reading` is the correlation's value, or NaN where it fails."""
        model = self.model
        if self.trust is None:
            return Answer(*model.evaluate(call, eos, state), f"{model.method}; density from {eos.source}")
        share = mapping.dense_share(eos.constants, state.molar_density)
        weight = self.trust.weight(state, share) * (reading == reading)
        gas, liquid = model.gas.at(state.T)[1], model.liquid.at(state.T)[1]
        spread = by_zone(share, gas, (gas * gas + liquid * liquid) ** 0.5, liquid) + _PER_P * state.P / 1e8
        own = Answer(reading, spread, f"reference: CoolProp's correlation ({eos.reference(model.quantity)})")
        if not self.falls_back:
            call.refuse(
                weight <= 0,
                lambda i: (
                    f"at {element(state.T, i):g} K and {element(state.P, i):.4g} Pa CoolProp's correlation "
                    "fails, is beyond its range or is contradicted by the other sources: leave out the method"
                ),
            )
        elif any_of(weight < 1):
            return self._blended(call, eos, state, own, weight)
        return own

    def _blended(self, call: Call, eos: EquationOfState, state: State, own: Answer, weight: Values) -> Answer:
        trial = call.branch(raises=False)
        mie = replace(self, trust=None).answer(trial, eos, state, math.nan)
        # Where the forms have no answer, a correlation that has most of the weight stands alone.
        call.adopt(trial, weight < 0.5)
        weight = where(trial.refused, 1.0, weight)
        value, spread = (
            where(weight >= 1, sound, where(weight > 0, other + weight * (sound - other), other))
            for sound, other in zip(own[:2], mie[:2], strict=True)
        )
        answered = call.kept(weight)
        if not any_of(answered < 1):
            return own
        joined = f"{own.method}, passing where it is not sound to {mie.method}"
        return Answer(value, spread, joined if any_of(answered > 0) else mie.method)
