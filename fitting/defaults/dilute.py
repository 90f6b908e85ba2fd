"""The dilute-gas equations, from the collision integrals in data/collision.csv."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from equations import forms
from equations.model.band import Band, Ranges, Regime, within
from equations.model.domain import Domain, Limit
from equations.model.form import Form
from equations.model.record import Record
from fitting.calibration import conformal_band
from fitting.defaults.data import Data, usable
from fitting.least_squares import fit_coefficients
from fitting.metrics import metrics, significant
from fitting.refit import make_record
from fitting.sample import Sample

SOURCE = "fluxforms: Chapman–Enskog theory (Kihara's second order) with Mie collision integrals by quadrature"
_TITLES = {
    "dilute_diffusion": "Self-diffusion of the dilute Mie gas",
    "dilute_viscosity": "Viscosity of the dilute Mie gas",
    "dilute_conductivity": "Thermal conductivity of the dilute Mie gas",
}
# The limit as rho → 0 is a product rho D; any density serves to state it.
_DENSITY = 0.01
_DENSITY_EDGES = (0, 1e-4, 0.001, 0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 2.2)
_TEMPERATURE_EDGES = (None, 1.5, 5, None)
_STATES, _FEWEST_STATES = 8000, 40


def kinetic_theory(rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` with D, eta and kappa from their collision integrals."""
    thermal = np.sqrt(rows["T"] / np.pi)
    a_star = rows["omega22"] / rows["omega11"]
    mass_term = (6 * rows["omega12"] / rows["omega11"] - 5) ** 2
    momentum_term = (8 * rows["omega23"] / rows["omega22"] - 7) ** 2
    return rows.assign(
        rho=_DENSITY,
        D=3 / 8 * thermal / (_DENSITY * rows["omega11"]) * (1 + mass_term / (16 * a_star + 40)),
        eta=5 / 16 * thermal / rows["omega22"] * (1 + 3 / 196 * momentum_term),
        kappa=75 / 64 * thermal / rows["omega22"] * (1 + momentum_term / 42),
    )


def _domain(form: Form, rows: pd.DataFrame) -> Domain:
    limits = [Limit("rho", ">", 0, "D grows without bound in a vacuum")] * ("rho" in form.input_names)
    for name in ("T", "lambda_r"):
        for relation, bound in ((">=", rows[name].min()), ("<=", rows[name].max())):
            limits.append(Limit(name, relation, float(bound), "the collision integrals end there"))
    return Domain(form.inputs, tuple(limits))


def with_band_of_the_fluid(gas: Record, fluid: Record) -> Record:
    """`dilute_diffusion` takes a density, so its band must hold the D of the `fluid` at that density."""
    random, regimes = np.random.default_rng(0), []
    coldest, hottest = np.log(fluid.domain.bounds("T"))
    for low, high in pairwise(_DENSITY_EDGES):
        states = {
            "rho": random.uniform(low, high, _STATES),
            "T": np.exp(random.uniform(coldest, hottest, _STATES)),
            "lambda_r": random.uniform(*fluid.domain.bounds("lambda_r"), _STATES),
        }
        states = {name: column[fluid.domain.contains(states)] for name, column in states.items()}
        for temperatures in pairwise(_TEMPERATURE_EDGES):
            ranges: Ranges = {
                "rho": (low or None, high if high < _DENSITY_EDGES[-1] else None),
                "T": temperatures,
            }
            rows = Sample(states, fluid.predict(states))[within(ranges, states)]
            if len(rows) >= _FEWEST_STATES:
                (found,) = conformal_band(rows, gas.predict(rows.inputs), "", [ranges]).regimes
                regimes.append(_widened(found, gas.band))
    basis = (
        "its distance from diffusion_bulk, which grows with the density, and its residuals on kinetic theory"
    )
    return replace(gas, band=Band(basis, tuple(regimes)))


def _widened(regime: Regime, by: Band) -> Regime:
    """By the widest edges of that band."""
    low = np.add(regime.low, np.min([each.low for each in by.regimes], axis=0))
    high = np.add(regime.high, np.max([each.high for each in by.regimes], axis=0))
    return replace(
        regime, low=tuple(significant(x, 3) for x in low), high=tuple(significant(x, 3) for x in high)
    )


def fit_dilute(data: Data) -> Iterator[Record]:
    rows = kinetic_theory(data.rows("collision"))
    for name, title in _TITLES.items():
        form = forms.builders()[name]()
        train, test = (
            Sample.of(form.inputs, part, part[form.output.name], np.zeros(len(part)))
            for part in (usable(rows, "train"), usable(rows, "test"))
        )
        coefficients = fit_coefficients(form, dict.fromkeys(form.coefficient_names, 0.0), train)
        yield make_record(
            name,
            title,
            SOURCE,
            form,
            coefficients,
            train,
            basis="its residuals on kinetic theory; it does not cover the effect of a finite density",
            domain=_domain(form, usable(rows, "train")),
            accuracy={"test rows": metrics(form.evaluate({**coefficients, **test.inputs}), test.target)},
        )
