"""The default equations, fitted on data/ alone."""

from collections.abc import Container, Iterator
from itertools import chain

import numpy as np

from equations import catalog
from equations.model.record import Record
from fitting.defaults.compact import DIGITS, RECIPES, fit_compact
from fitting.defaults.data import Data
from fitting.defaults.dilute import fit_dilute, with_band_of_the_fluid
from fitting.defaults.mie import fit_mie
from fitting.defaults.slit import fit_slit
from fitting.defaults.tube import fit_tube
from fitting.hull import spread_over

TOLERANCE = 1e-4


def regenerate(data: Data, last: str | None = None, choose_terms: bool = False) -> Iterator[Record]:
    """The defaults' coefficients, domains and bands: all, or the one named `last` and those before it.

    With `choose_terms`, the terms too: those of all, or of `last` alone.
    """
    anew: Container[str] = () if not choose_terms else [last] if last else catalog
    fluid = () if last in ("flow_rate", "compact_flow_rate") else _fluid(data, anew)
    for record in chain(fluid, _tube(data, anew)):
        yield record
        if record.name == last:
            return


def _fluid(data: Data, anew: Container[str]) -> Iterator[Record]:
    """Later ones build on earlier ones."""
    gas = {record.name: record for record in fit_dilute(data)}
    yield from (gas["dilute_viscosity"], gas["dilute_conductivity"])
    bulk = fit_mie(
        data, {name: value for each in gas.values() for name, value in each.coefficients.items()}, anew
    )
    yield (diffusion := next(bulk))
    yield with_band_of_the_fluid(gas["dilute_diffusion"], diffusion)
    others = []
    for record in bulk:
        others.append(record)
        yield record
    yield (slit := fit_slit(data, diffusion, anew))
    yield (short := fit_compact(diffusion, data, anew))
    yield from (fit_compact(record, data, anew) for record in others if record.name in RECIPES)
    yield fit_compact(slit, data, anew, borrowed=short.coefficients)


def _tube(data: Data, anew: Container[str]) -> Iterator[Record]:
    yield (default := fit_tube(data, anew))
    yield fit_compact(default, data, anew)


def difference(refitted: Record) -> str | None:
    """How a refit differs from the shipped record, or None if it predicts the same to TOLERANCE."""
    shipped = catalog[refitted.name].record
    # A constant that is rounded the other way moves a compact form by more.
    tolerance = 10.0 ** (2 - DIGITS) / 2 if refitted.name.startswith("compact_") else TOLERANCE
    states = spread_over(shipped.domain, 2000)
    with np.errstate(all="ignore"):
        gap = np.nanmax(np.abs(refitted.predict(states) / shipped.predict(states) - 1))
    if shipped.data_hash != refitted.data_hash:
        fault = "was fitted on other data"
    elif not gap <= tolerance:
        fault = f"differs from its refit by up to {gap:.2g}"
    elif refitted.domain.contains(states).mean() < 0.995:
        fault = "has a wider domain than its refit"
    else:
        return None
    return f"{shipped.name} {fault}; run fluxforms fit --update"
