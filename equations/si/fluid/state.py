"""The state of a real fluid, and how a call's inputs lead to it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from equations.model.tree import Floats
from equations.si.call import Call
from equations.si.elementwise import Flags, Shaped, Values, element
from equations.si.fluid.eos import MELTING_SLACK, EquationOfState
from equations.si.fluid.patches import fill_smooth

_QUALITIES = {"liquid": 0.0, "vapor": 1.0, "vapour": 1.0, "gas": 1.0}
PHASES = ("gas", "liquid", "supercritical", "")

Solver: TypeAlias = Callable[[float, float], tuple[float, ...]]


@dataclass(slots=True)
class State:
    """In K, Pa, mol/m³ and kg/m³. `composition` holds each substance's mole fraction, by name.

    `Fluid.state` adds the `phase`, the `reason` for a refusal, the source of the density as `method`, and
    the fluid's `name` and `cas` number.
    """

    T: Shaped
    P: Shaped
    molar_density: Shaped
    mass_density: Shaped
    composition: Mapping[str, Shaped]
    phase: Shaped = ""
    reason: Shaped = ""
    method: str = ""
    name: str = ""
    cas: str = ""

    @classmethod
    def of(cls, eos: EquationOfState, T: Values, P: Values, molar_density: Values) -> "State":
        return cls(T, P, molar_density, molar_density * eos.molar_mass, eos.composition)


def phase_of(eos: EquationOfState, state: State) -> Values:
    """An index into PHASES."""
    Tc, Pc = eos.constants.Tc, eos.constants.Pc
    return 2 * ((Tc <= state.T) & (Pc <= state.P)) + (Tc > state.T) * (
        state.molar_density > eos.critical_density
    )


def locate(
    call: Call, eos: EquationOfState, saturated: str | None = None, references: Sequence[str] = ()
) -> tuple[State, list[Values]]:
    """The call's states, NaN where refused, and the values there of CoolProp's `references`."""
    values, Tc = call.values, eos.constants.Tc
    T, P, density = values["T"], values.get("P"), values.get("molar_density")
    if (P is not None) + (density is not None) + ("mass_density" in values) + (saturated is not None) != 1:
        raise TypeError("give T with exactly one of P, mass_density, molar_density and saturated")
    coldest = eos.coldest_gas if saturated is None else eos.coldest
    call.refuse(coldest - MELTING_SLACK > T, lambda i: _too_cold(eos, element(T, i), coldest))
    call.refuse(
        eos.hottest < T, lambda i: f"T = {element(T, i):g} K is above {eos.hottest:g} K, where its data end"
    )
    solve: Solver
    dense: Flags = True
    if P is not None:
        solve, second = eos.at_pressure, P
        _check_pressure(call, eos, P)
    elif saturated is None:
        density = values["mass_density"] / eos.molar_mass if density is None else density
        # The top of the two-phase region could otherwise hide between a patch's nodes.
        solve, second, dense = eos.at_density, density, density > eos.critical_density
    elif isinstance(saturated, str) and saturated.lower() in _QUALITIES:
        solve, second = eos.saturated, _QUALITIES[saturated.lower()]
        call.refuse(Tc <= T, lambda i: f"it does not boil at {element(T, i):g} K, above its Tc of {Tc:.5g} K")
    else:
        raise ValueError(f"saturated must be 'liquid' or 'vapor', not {saturated!r}")
    function = (lambda T, x: (*solve(T, x), *map(eos.read, references))) if references else solve
    found_P, found_density, *readings = _solved(call, function, second, 2 + len(references), dense)
    # What was given stays exact.
    if P is None:
        _check_pressure(call, eos, P := found_P)
    density = found_density if density is None else density
    return State.of(eos, call.kept(T), call.kept(P), call.kept(density)), readings


def _solved(call: Call, function: Solver, second: Values, width: int, sides: Flags) -> Sequence[Values]:
    """The `width` results of function(T, second) for every state. A ValueError refuses that state.

    Many states are interpolated, but never across states that differ in `sides`.
    """
    if not call.is_array:
        try:
            return [math.nan] * width if call.refused else function(call.values["T"], second)
        except ValueError as error:
            message = str(error)
        call.refuse(True, lambda _: message)
        return [math.nan] * width
    T, seconds = (np.broadcast_to(x, call.size) for x in (call.values["T"], second))
    columns = np.full((width, call.size), np.nan)

    def exact(T: Floats, x: Floats) -> Floats:
        return _one_by_one(function, T, x, width)[0]

    groups = (np.flatnonzero(~call.refused & side) for side in (sides, np.logical_not(sides)))
    rows = np.concatenate([fill_smooth(columns, exact, T, seconds, group) for group in groups])
    columns[:, rows], messages = _one_by_one(function, T[rows], seconds[rows], width)
    errors = dict(zip(rows[list(messages)].tolist(), messages.values(), strict=True))
    call.refuse(np.isnan(columns[0]), lambda i: errors.get(i, "the equation of state has no solution"))
    return list(columns)


def _one_by_one(function: Solver, T: Floats, second: Floats, width: int) -> tuple[Floats, dict[int, str]]:
    """A row per result, and the message for each position at which the function raised."""
    results: list[float] = []
    errors = {}
    for temperature, x in zip(T.tolist(), second.tolist(), strict=True):
        try:
            results += function(temperature, x)
        except ValueError as error:
            errors[len(results) // width] = str(error)
            results += (math.nan,) * width
    return np.array(results).reshape(-1, width).T, errors


def _check_pressure(call: Call, eos: EquationOfState, P: Values) -> None:
    T, melting = call.values["T"], eos.melting_T(P)
    call.refuse(
        (melting - MELTING_SLACK > T) & (eos.coldest - MELTING_SLACK <= T),
        lambda i: (
            f"it is solid at {element(T, i):g} K and {element(P, i):.4g} Pa: "
            f"at that pressure it melts at about {element(melting, i):.4g} K"
        ),
    )
    call.refuse(
        eos.max_pressure < P,
        lambda i: f"P = {element(P, i):.4g} Pa is above {eos.max_pressure:.4g} Pa, where its data end",
    )


def _too_cold(eos: EquationOfState, T: float, coldest: float) -> str:
    melting = eos.constants.melting_T
    if melting > T:
        return f"T = {T:g} K is below its melting point, {melting:.5g} K" + (
            f", and its vapor is covered only from {coldest:.4g} K" * (coldest < eos.coldest)
        )
    return f"T = {T:g} K is below {coldest:.5g} K, where CoolProp's equation of state ends"
