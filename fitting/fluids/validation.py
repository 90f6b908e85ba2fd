"""Each route's errors on data that its parameters never saw."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from equations.si.call import Call
from equations.si.fluid import samples
from equations.si.fluid.model import GAS_SHARE, Model
from equations.si.fluid.properties import CORRELATED
from equations.si.fluid.regression import Rows
from equations.si.fluid.routes import Calibration, Routes, family
from equations.si.fluid.state import State
from fitting.fluids.population import Member

BLOCKS = 4


def routes_of(member: Member, calibration: Calibration) -> Routes:
    routes = Routes(member.eos, calibration)
    routes.anchors = member.anchors
    return routes


def errors_table(members: Iterable[Member], by_fold: Sequence[Calibration]) -> pd.DataFrame:
    """A row per test value. `kind` is the band that it sets, and `error` is NaN where it is refused.

    `by_fold[k]` must have been learnt without the fluids of fold k. Its fits' bands are their own scatter.
    """
    parts = []
    for member in members:
        routes = routes_of(member, by_fold[member.fold])
        for kind, model, rows in (*_diffusion_tests(member, routes), *_correlation_tests(member, routes)):
            parts.append(_compare(member, kind, model, rows))
    sizes = [len(part["error"]) for part in parts]
    columns = {
        name: np.concatenate(
            [np.broadcast_to(part[name], size) for part, size in zip(parts, sizes, strict=True)]
        )
        for name in parts[0]
    }
    return pd.DataFrame(columns)


def _diffusion_tests(member: Member, routes: Routes) -> Iterator[tuple[str, Model, Rows]]:
    rows = member.measured
    if not len(rows):
        return
    base = routes.predicted("diffusion")
    yield "diffusion predicted", base, rows
    base = routes.correlated("diffusion", member.published["viscosity"]) or base
    if base.route == "correlated":
        yield "diffusion correlated", base, rows
    # Repeated runs at one temperature stay together, and the end blocks are extrapolated.
    temperatures = np.unique(rows.T.round())
    for block in np.array_split(temperatures, BLOCKS) if len(temperatures) >= BLOCKS else ():
        held_out = np.isin(rows.T.round(), block)
        kind = "fitted" if base.route == "correlated" else "fitted alone"
        yield kind, routes.fitted(base, rows[~held_out], ""), rows[held_out]


def _correlation_tests(member: Member, routes: Routes) -> Iterator[tuple[str, Model, Rows]]:
    for quantity in CORRELATED:
        rows, (published, _) = member.tests.get(quantity), member.published[quantity]
        if len(published):
            yield f"{quantity} predicted", routes.predicted(quantity), published if rows is None else rows
        if rows is None:
            continue
        if model := routes.correlated(quantity, member.published[quantity]):
            yield f"{quantity} fitted to CoolProp", model, rows
        if quantity in member.independent and (
            model := routes.correlated(quantity, member.independent[quantity])
        ):
            yield f"{quantity} correlated", model, rows


def _compare(member: Member, kind: str, model: Model, rows: Rows) -> dict[str, Any]:
    call, state = Call("", {"T": rows.T}, "nan"), State.of(member.eos, rows.T, rows.P, rows.density)
    value = call.kept(model.evaluate(call, member.eos, state)[0])
    colder, harder = model.support.distances(member.constants, rows.T, rows.P)
    shares = samples.shares(member.eos, rows)
    return {
        "kind": kind,
        "fluid": member.constants.name,
        "family": family(member.constants),
        "fold": member.fold,
        "in_coolprop": model.quantity in member.tests,
        "liquid": (member.constants.Tc > rows.T) & (shares > 0.5),
        "T": rows.T,
        "P": rows.P,
        "share": shares,
        "colder": colder,
        "harder": harder,
        "scatter": model.errors.by_zone(shares) if model.route == "fitted" else 0.0,
        "error": np.log(value / rows.value),
    }


def disagreements(member: Member, quantity: str) -> dict[str, np.ndarray]:
    """How far the handbook's correlation lies from CoolProp's, in the gas and in the liquid."""
    eos, rows = member.eos, member.independent[quantity][0]
    found = {}
    for zone, is_gas in (("gas", True), ("liquid", False)):
        gaps = []
        for T, density, value in zip(rows.T, rows.density, rows.value, strict=True):
            own = samples.rows_at(eos, [(T, eos.at_density, density)], lambda T: eos.read(quantity))
            if len(own) and (samples.shares(eos, own)[0] <= GAS_SHARE) == is_gas:
                gaps.append(abs(np.log(own.value[0] / value)))
        found[zone] = np.array(gaps)
    return found
