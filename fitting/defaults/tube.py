"""The flow rate, from data/tube.csv, with its limits from data/poiseuille.csv and data/clausing.csv."""

from collections.abc import Container

import numpy as np
import sympy as sp

from equations.forms import tube
from equations.forms.variables import FLOW_RATE, LENGTH, RAREFACTION, delta, l, p
from equations.model.band import Ranges
from equations.model.domain import Limit
from equations.model.record import Record
from equations.model.symbolic import make_form, to_tree
from equations.model.tree import Floats
from fitting.defaults.calibrated import Plan, fit_default
from fitting.defaults.data import Data, usable
from fitting.defaults.scoring import sample_of
from fitting.least_squares import Guidance, fit_coefficients
from fitting.sample import Sample

SOURCE = (
    "fluxforms: fitted to its own kinetic solutions (Shakhov, hard spheres, diffuse walls), data/tube.csv"
)

REGIMES: dict[str, Ranges] = {
    "nearly free-molecular": {"delta": (None, 0.3)},
    "long tube": {"l": (20, None)},
    "transitional": {"delta": (None, 20)},
    "viscous": {},
}

_SOLVED_DELTA = 1000
# Poiseuille flow with its entrance loss has Re near 2300 where delta² (1 - p²) = 9200 l + 1e6.
_LAMINAR_LENGTH = sp.Max(20, (delta**2 * (1 - p**2) - 1e6) / 9200)
LIMITS = (
    Limit("p", ">=", 0, "a pressure cannot be negative"),
    Limit("p", "<=", 1, "it is the lower pressure over the higher"),
    Limit("l", ">=", 0, "a length cannot be negative"),
    Limit("l", "<=", 1e12, "no tube is that long"),
    Limit("delta", ">=", 0, "it cannot be negative"),
    Limit("delta", "<=", 1e9, "no gas is that dense"),
    Limit(
        "l",
        ">=",
        to_tree(sp.Piecewise((_LAMINAR_LENGTH, delta > _SOLVED_DELTA), (0, True))),
        f"above delta = {_SOLVED_DELTA} only laminar flow in long tubes is covered",
    ),
)


def _limit_coefficients(data: Data) -> dict[str, float]:
    long_tube = usable(data.rows("poiseuille"), "train")
    # The two collision models differ by up to 1.3 %; between them the limit is within 0.7 % of both.
    G = np.sqrt(long_tube["G"] * long_tube["G_bgk"])
    clausing = usable(data.rows("clausing"), "train")
    fits = (
        (
            make_form([RAREFACTION], FLOW_RATE, tube.mean_poiseuille().subs(p, 1)),
            {"g1": 0.125, "g2": 0.3, "g3": 0.05, "h1": 0.14, "h2": 8.0, "h3": 140.0},
            long_tube.assign(W=G),
        ),
        (
            make_form([LENGTH], FLOW_RATE, 1 / (3 * l / 8 + tube.free_molecular_ends())),
            {"f1": 0.25, "f2": 0.2, "f3": 2.0},
            clausing.assign(W=clausing["clausing"]),
        ),
    )
    coefficients: dict[str, float] = {}
    for form, start, rows in fits:
        coefficients |= fit_coefficients(
            form, start, Sample.of(form.inputs, rows, rows["W"], np.zeros(len(rows)))
        )
    return coefficients


def _rising_back_pressure() -> tuple[dict[str, Floats], dict[str, Floats]]:
    """A lower pressure downstream never lessens the flow, which matters where it is choked."""
    axes = (
        np.arange(0, 0.6, 0.025),
        [0, 0.2, 0.5, 1, 2, 4, 8, 20, 60, 200, 500, 1500],
        [3, 10, 30, 100, 300, 1000],
    )
    states = dict(zip(("p", "l", "delta"), (axis.ravel() for axis in np.meshgrid(*axes)), strict=True))
    return states, states | {"p": states["p"] + 0.025}


def fit_tube(data: Data, anew: Container[str]) -> Record:
    higher, lower = _rising_back_pressure()
    plan = Plan(
        "flow_rate",
        "Gas flow through a tube",
        SOURCE,
        start=_limit_coefficients(data),
        limits=LIMITS,
        regimes=REGIMES,
        bias=0.003,
        guidance=Guidance(higher=higher, lower=lower),
        polynomials=(tube.END_TERMS, tube.INERTIA_TERMS, tube.BLEND_TERMS),
        most_terms=50,
    )
    return fit_default(
        plan, sample_of(plan.name, "train", data), sample_of(plan.name, "test", data), plan.name in anew
    )
