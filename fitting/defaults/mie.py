"""Diffusion, viscosity and conductivity of the Mie fluid, from data/mie.csv."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

import numpy as np

from equations.forms import mie
from equations.forms.variables import MIE
from equations.model.band import Ranges
from equations.model.domain import Domain, Limit
from equations.model.record import Record
from equations.model.tree import Floats
from fitting.defaults import phases
from fitting.defaults.calibrated import Plan, fit_default
from fitting.defaults.data import Data, usable
from fitting.defaults.scoring import sample_of
from fitting.least_squares import Guidance

SOURCE = "fluxforms: fitted to its own molecular dynamics (cutoff 5 σ, infinite size), data/mie.csv"
ENDS = "the simulations end there"

REGIMES: dict[str, Ranges] = {
    "gas": {"rho": (None, 0.15)},
    "near the critical point": {"rho": (None, 0.55), "T": (None, 2.2)},
    "supercritical": {"rho": (None, 0.7)},
    "cold liquid": {"T": (None, 1.0)},
    "dense fluid": {},
}


def _limits(spinodal: phases.Spinodal, solid: Limit) -> tuple[Limit, ...]:
    """All but the lowest density, which differs between the properties."""
    return (
        Limit("lambda_r", ">=", 7, ENDS),
        Limit("lambda_r", "<=", 34, ENDS),
        Limit("T", ">=", 0.3, ENDS),
        Limit("T", "<=", 400, ENDS),
        Limit("rho", "<=", 2.2, solid.reason),
        phases.two_phase_limit(spinodal),
        Limit("rho", "<=", ["where", [">", "T", 10], 0.6, 2.2], ENDS),
        solid,
        Limit("T", ">=", ["where", [">", "rho", 0.02], 0.5, 0.3], "no liquid was simulated below it"),
    )


def _denser_neighbours(
    limits: tuple[Limit, ...], lowest: float
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """States on isotherms across the domain, and the same a little denser."""
    axes = (
        np.arange(lowest, 2.2, 0.05),
        [0.5, 0.6, 0.75, 1, 1.4, 2, 3.5, 6, 10, 40, 400],
        [7, 9, 12, 18, 34],
    )
    states = dict(zip(("rho", "T", "lambda_r"), (axis.ravel() for axis in np.meshgrid(*axes)), strict=True))
    inside = Domain(MIE, limits).contains(states)
    states = {name: column[inside].astype(float) for name, column in states.items()}
    return states, states | {"rho": states["rho"] + 0.03}


def fit_mie(data: Data, known: Mapping[str, float], anew: Container[str]) -> Iterator[Record]:
    """`known` holds the coefficients of the dilute gas."""
    fluid = usable(data.rows("mie"), "train")
    spinodal = phases.fit_spinodal(fluid)
    limits = _limits(spinodal, phases.solid_limit(fluid))
    down_to_vacuum = (Limit("rho", ">=", 0, "a density cannot be negative"), *limits)

    def fit(plan: Plan) -> Record:
        return fit_default(
            plan, sample_of(plan.name, "train", data), sample_of(plan.name, "test", data), plan.name in anew
        )

    thinner, denser = _denser_neighbours(limits, 0.02)
    diameter = dict(zip(mie.DIAMETER, (0.45, 0.7, 0.7), strict=True))
    diffusion = fit(
        Plan(
            "diffusion_bulk",
            "Self-diffusion of the Mie fluid",
            SOURCE,
            start={**known, **diameter},
            limits=(Limit("rho", ">", 0, "D grows without bound in a vacuum"), *limits),
            regimes={
                "supercooled": {"value": (None, 0.02)},
                "near freezing": {"value": (None, 0.05)},
                **REGIMES,
            },
            bias=0.005,
            larger_biases={"supercooled": 0.015, "near freezing": 0.009},  # as data/large_box.csv shows
            guidance=Guidance(dict.fromkeys(diameter, 0.1), higher=thinner, lower=denser),
            polynomials=(mie.DIFFUSION_TERMS,),
            most_terms=57,
        )
    )
    yield diffusion

    # Below this density the viscosity of a cold or very hot gas may really fall a little.
    thinner, denser = _denser_neighbours(limits, 0.1)
    viscosity = fit(
        Plan(
            "viscosity",
            "Shear viscosity of the Mie fluid",
            SOURCE,
            start={**known, **diffusion.coefficients},
            limits=down_to_vacuum,
            regimes=REGIMES,
            bias=0.015,
            guidance=Guidance(higher=denser, lower=thinner),
            polynomials=(mie.VISCOSITY_TERMS,),
            most_terms=36,
        )
    )
    yield viscosity

    critical = dict(zip(mie.CRITICAL_TEMPERATURE, spinodal.temperature, strict=True))
    yield fit(
        Plan(
            "thermal_conductivity",
            "Thermal conductivity of the Mie fluid",
            SOURCE,
            start={**known, **diffusion.coefficients, **critical, "k1": 0.5, "k2": 12, "k3": 0.1, "k4": 0.95},
            limits=down_to_vacuum,
            regimes=REGIMES,
            bias=0.02,
            guidance=Guidance({"k1": 1.0, "k2": 3.0, "k3": 0.03, "k4": 0.03}),
            polynomials=(mie.CONDUCTIVITY_TERMS,),
            most_terms=30,
        )
    )
    yield _finite_size(diffusion, viscosity)


def _finite_size(diffusion: Record, viscosity: Record) -> Record:
    """It has no coefficients of its own, and is as uncertain as the viscosity."""
    known = {**diffusion.coefficients, **viscosity.coefficients}
    form = mie.finite_size_correction(known)
    smallest = Limit("n_particles", ">=", 100, "a smaller box has size effects beyond hydrodynamics")
    return Record(
        name="finite_size_correction",
        title="What the self-diffusion in a periodic box lacks",
        source="Yeh and Hummer (2004), J. Phys. Chem. B 108, 15873, extended to gases, with our eta and D",
        form=form,
        coefficients={name: known[name] for name in form.coefficient_names},
        domain=Domain(form.inputs, (*diffusion.domain.limits, smallest)),
        band=replace(viscosity.band, basis="the band of the viscosity; the theory itself is taken as exact"),
        example={name: diffusion.example.get(name, 4096.0) for name in form.input_names},
        data_hash=viscosity.data_hash,
    )
