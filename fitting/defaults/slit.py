"""Self-diffusion in a slit, from data/slit.csv."""

from collections.abc import Container
from dataclasses import replace

import numpy as np
import sympy as sp

from equations.forms.slit import WALL_TERMS
from equations.forms.variables import BULK, H, T
from equations.model import tree
from equations.model.band import Ranges
from equations.model.domain import Limit
from equations.model.record import Record
from equations.model.symbolic import to_tree
from fitting.defaults.calibrated import Plan, fit_default
from fitting.defaults.data import Data
from fitting.defaults.phases import envelope
from fitting.defaults.scoring import sample_of
from fitting.hull import supported_domain
from fitting.least_squares import Guidance
from fitting.sample import Sample

SOURCE = "fluxforms: fitted to its own molecular dynamics (laterally infinite slit), data/slit.csv"

REGIMES: dict[str, Ranges] = {
    "slow liquid": {"value": (None, 0.05)},
    "narrow": {"H": (None, 12)},
    "wide": {},
}


def _limits(bulk: Record, train: Sample) -> tuple[Limit, ...]:
    """The bulk fluid's curved limits, the states that were simulated, and freezing, which walls promote."""
    states = Sample({name: train.inputs[name] for name in ("rho", "T")}, train.target)
    phase_limits = (
        replace(limit, bound=tree.simplified(limit.bound, {"lambda_r": 12}))
        for limit in bulk.domain.limits
        if "lambda_r" in tree.names(limit.bound)
    )
    features = np.column_stack([np.ones(len(train)), np.log(train.inputs["T"]), 1 / train.inputs["H"]])
    a, b, c = envelope(features, np.log(train.inputs["rho"]) + 0.002)
    return (
        Limit("H", ">=", 4, "no narrower slit was simulated"),
        *phase_limits,
        *supported_domain(BULK, states).limits,
        Limit(
            "rho", "<=", to_tree(sp.exp(a + b * sp.log(T) + c / H)), "beyond it the fluid in the slit freezes"
        ),
    )


def fit_slit(data: Data, bulk: Record, anew: Container[str]) -> Record:
    train, test = (sample_of("diffusion_confined", split, data) for split in ("train", "test"))
    plan = Plan(
        "diffusion_confined",
        "In-plane self-diffusion of the Lennard-Jones fluid between graphene sheets",
        SOURCE,
        start=bulk.coefficients,
        limits=_limits(bulk, train),
        regimes=REGIMES,
        bias=0.01,
        guidance=Guidance(),
        polynomials=(WALL_TERMS,),
        most_terms=10,
    )
    return fit_default(plan, train, test, plan.name in anew)
