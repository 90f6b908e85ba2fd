"""Gas flow through circular tubes in SI units, from molecular to laminar and choked flow.

Every method takes keywords only: `gas` by name, `T` in K, pressures in Pa, throughput in Pa·m³/s at T,
mass flow in kg/s, and conductances and pumping speeds in m³/s. Numbers, arrays and Series broadcast.
A state that the model does not cover raises DomainError, or gives NaN with outside="nan".
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, NotRequired, TypedDict, Unpack

import numpy as np

from equations.si.call import Outside, checked, one_of
from equations.si.elementwise import Given, Shaped, Values, element, larger, where
from equations.si.estimate import Estimate
from equations.si.vacuum.conductance import Chain, Cylinder, Shape, TubePassage, knudsen_number
from equations.si.vacuum.solving import LineCall

MOLECULAR_KNUDSEN = 0.5
VISCOUS_KNUDSEN = 0.01

_REGIMES = ("viscous", "transitional", "molecular", "refused")
_LN_RADII = (np.log(1e-9), np.log(50.0))
_LN_DROPS = (np.log(1e-25), np.log(1e8))
_LN_RATIOS = (-40.0, 40.0)


class Conditions(TypedDict):
    """Every method's keywords. Unless given, T is 293.15 K, the level 0.95, and a refusal raises."""

    gas: str
    T: NotRequired[Given]
    level: NotRequired[float]
    outside: NotRequired[Outside]


class Reduced(NamedTuple):
    """A tube's state as the inputs of `flow_rate`, and its Knudsen number."""

    p: Shaped
    l: Shaped
    delta: Shaped
    knudsen: Shaped


@dataclass(frozen=True)
class Pump:
    """A pump of constant `speed`, in m³/s."""

    speed: Given

    def inlet_pressure(self, throughput: Given) -> Shaped:
        """The pressure at which it takes this throughput."""
        return checked("throughput", throughput, may_be_zero=True) / checked("pump_speed", self.speed)


@dataclass(frozen=True, slots=True)
class Flow:
    """The flow from end 1 to end 2; `mass_flow` and `throughput` are negative where it runs the other way.

    In a line of tubes, `knudsen` and `regime` are those of the tube that resists most, `reynolds` is the
    highest, and `joint_pressures` lists the pressure at each change of diameter.
    """

    mass_flow: Estimate
    throughput: Estimate
    conductance: Estimate
    knudsen: Shaped
    reynolds: Shaped
    regime: Shaped
    joint_pressures: tuple[Shaped, ...]
    reason: Shaped
    name: str
    cas: str


class Line:
    """Tubes joined end to end, from end 1 to end 2. `tube + tube` makes one too."""

    def __init__(self, tubes: Iterable["Line"]) -> None:
        self.shapes: list[Shape] = []
        for tube in tubes:
            if not isinstance(tube, Line):
                raise TypeError(f"a line is made of tubes, not of {tube!r:.60}")
            for length, radius in tube.shapes:
                # Two tubes of one bore are one tube, for which the kinetic data needs no joint.
                if self.shapes and np.all(abs(self.shapes[-1].radius / radius - 1) <= 1e-9):
                    length = length + self.shapes.pop().length
                self.shapes.append(Cylinder(length, radius))
        if not self.shapes:
            raise ValueError("a line needs at least one tube")

    def __add__(self, other: "Line") -> "Line":
        return Line([self, other])

    def __repr__(self) -> str:
        return " + ".join(f"Tube(length={length}, radius={radius})" for length, radius in self.shapes)

    @np.errstate(all="ignore")
    def flow(self, *, P1: Given, P2: Given, **conditions: Unpack[Conditions]) -> Flow:
        """The flow between the pressures in the vessels at the two ends. Either may be the higher, or 0."""
        call = LineCall(self.shapes, {"P1": P1, "P2": P2}, **conditions)
        P1, P2 = call.values["P1"], call.values["P2"]
        chain = call.chain(P1, P2)
        call.check(chain)
        conductances = [chain.conductance * factor for factor in (1.0, *call.factors(chain))]
        drop, density = P1 - P2, 2 / call.state.speed**2
        knudsen, reynolds, resistance = knudsen_number(chain.passages[0]), chain.passages[0].reynolds, 0.0
        for passage, own in zip(chain.passages, chain.resistances, strict=True):
            knudsen = where(own > resistance, knudsen_number(passage), knudsen)
            reynolds, resistance = larger(reynolds, passage.reynolds), larger(resistance, own)
        regime, reason = 1 * (knudsen >= VISCOUS_KNUDSEN) + (knudsen > MOLECULAR_KNUDSEN), call.reasons()
        return Flow(
            mass_flow=call.estimate(
                "mass_flow", "kg/s", (c * (drop * density) for c in conductances), reason
            ),
            throughput=call.estimate("throughput", "Pa·m³/s", (c * drop for c in conductances), reason),
            conductance=call.estimate("conductance", "m³/s", conductances, reason),
            knudsen=call.shaped(knudsen, "knudsen"),
            reynolds=call.shaped(reynolds, "reynolds"),
            regime=call.labelled(regime, _REGIMES, "regime"),
            joint_pressures=tuple(call.shaped(P, "pressure") for P in chain.pressures[1:-1]),
            reason=reason,
            name=call.gas.name,
            cas=call.gas.cas,
        )

    @np.errstate(all="ignore")
    def upstream_pressure(
        self,
        *,
        P2: Given,
        throughput: Given = None,
        mass_flow: Given = None,
        **conditions: Unpack[Conditions],
    ) -> Estimate:
        """The pressure P1 that drives this throughput or mass flow to P2."""
        given = one_of(throughput=throughput, mass_flow=mass_flow)
        call = LineCall(self.shapes, {"P2": P2, **given}, **conditions)
        P2, flow = call.values["P2"], call.throughput()

        def trial(ln_drop: Values) -> tuple[Chain, Values]:
            return call.chain(P2 + np.exp(ln_drop), P2), flow / np.exp(ln_drop)

        roots = call.solve(trial, _LN_DROPS, lambda _: "no upstream pressure gives this flow")
        return call.estimate("P1", "Pa", (P2 + np.exp(x) for x in roots))

    @np.errstate(all="ignore")
    def downstream_pressure(
        self,
        *,
        P1: Given,
        throughput: Given = None,
        mass_flow: Given = None,
        **conditions: Unpack[Conditions],
    ) -> Estimate:
        """The pressure P2 that draws this flow from P1. Near choking the band reaches down to 0."""
        given = one_of(throughput=throughput, mass_flow=mass_flow)
        call = LineCall(self.shapes, {"P1": P1, **given}, **conditions)
        P1, flow = call.values["P1"], call.throughput()

        choked = cache(lambda: P1 * call.chain(P1, 0 * P1).conductance)

        def unreachable(i: int) -> str:
            most = element(choked(), i)
            return (
                f"from P1 = {element(P1, i):.4g} Pa at most {most:.4g} Pa·m³/s can flow, even into a perfect "
                f"vacuum; the flow asked for is {element(flow, i):.4g} Pa·m³/s"
            )

        call.refuse(P1 == 0, unreachable)
        roots = call.solve(
            lambda x: (call.chain(P1, P1 * _share(-x)), flow / (P1 * _share(x))), _LN_RATIOS, unreachable
        )
        return call.estimate("P2", "Pa", (P1 * _share(-x) for x in roots))

    @np.errstate(all="ignore")
    def effective_speed(self, *, pump_speed: Given, P1: Given, **conditions: Unpack[Conditions]) -> Estimate:
        """The pumping speed left at a chamber at P1, when a pump of this speed stands at end 2."""
        call = LineCall(self.shapes, {"pump_speed": pump_speed, "P1": P1}, **conditions)
        P1, speed = call.values["P1"], call.values["pump_speed"]
        # x is ln(pump speed / conductance), which sets the pressure at the pump.
        roots = call.solve(
            lambda x: (call.chain(P1, P1 * _share(-x)), speed * np.exp(-x)),
            _LN_RATIOS,
            lambda _: "the pump's speed and the line's conductance are too far apart",
        )
        return call.estimate("effective_speed", "m³/s", (speed * _share(-x) for x in roots))


class Tube(Line):
    """A circular tube of this length and inner radius or diameter, in metres. Length 0 is an orifice."""

    def __init__(self, *, length: Given, radius: Given = None, diameter: Given = None) -> None:
        ((name, bore),) = one_of(radius=radius, diameter=diameter).items()
        self.length = checked("length", length, may_be_zero=True)
        self.radius = checked(name, bore) / (2 if radius is None else 1)
        self.diameter = 2 * self.radius
        self.shapes = [Cylinder(self.length, self.radius)]

    @np.errstate(all="ignore")
    def reduced(self, *, P1: Given, P2: Given, **conditions: Unpack[Conditions]) -> Reduced:
        """The state in reduced units, whether or not `flow` covers it."""
        call = LineCall(self.shapes, {"P1": P1, "P2": P2}, **conditions)
        passage = TubePassage(call.shapes[0], call.state, call.values["P1"], call.values["P2"])
        call.reasons()
        return Reduced(
            *map(call.shaped, (passage.p, passage.l, passage.delta, knudsen_number(passage)), Reduced._fields)
        )

    @staticmethod
    @np.errstate(all="ignore")
    def diameter_for(
        *,
        length: Given,
        P1: Given,
        P2: Given = None,
        throughput: Given = None,
        mass_flow: Given = None,
        conductance: Given = None,
        pump_speed: Given = None,
        effective_speed: Given = None,
        **conditions: Unpack[Conditions],
    ) -> Estimate:
        """The inner diameter that gives a throughput, mass flow or conductance between P1 and P2.

        Or, without P2, the one that leaves `effective_speed` of a pump's `pump_speed` at a chamber at P1.
        """
        goal = one_of(
            throughput=throughput,
            mass_flow=mass_flow,
            conductance=conductance,
            effective_speed=effective_speed,
        )
        far_end = one_of(P2=P2, pump_speed=pump_speed)
        if (pump_speed is None) != (effective_speed is None):
            raise TypeError("pump_speed and effective_speed go together")
        call = LineCall([], {"length": length, "P1": P1, **far_end, **goal}, **conditions)
        values, P1 = call.values, call.values["P1"]
        if pump_speed is not None:
            kept = values["effective_speed"] / values["pump_speed"]
            call.refuse(kept >= 1, lambda _: "the effective speed must be below the pump's own")
            P2, needed = kept * P1, values["effective_speed"] / (1 - kept)
        elif conductance is not None:
            P2, needed = values["P2"], values["conductance"]
        else:
            P2 = values["P2"]
            call.refuse(P1 <= P2, lambda _: "P1 must be above P2 for gas to flow from end 1 to end 2")
            needed = call.throughput() / (P1 - P2)
        roots = call.solve(
            lambda x: (call.chain(P1, P2, [Cylinder(values["length"], np.exp(x))]), needed),
            _LN_RADII,
            lambda _: "no diameter between 2 nm and 100 m gives this flow",
        )
        return call.estimate("diameter", "m", (2 * np.exp(x) for x in roots))


def _share(x: Values) -> Values:
    """Maps all numbers onto 0 to 1, so that a solver resolves pressure ratios near either end."""
    return 1 / (1 + np.exp(-x))
