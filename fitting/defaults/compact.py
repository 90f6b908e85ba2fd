"""The one-line forms. Each is fitted to a default's values, and so rests on the same data."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from equations import forms
from equations.forms import compact
from equations.forms.polynomial import Family
from equations.forms.variables import T
from equations.model import tree
from equations.model.band import normal_score
from equations.model.domain import Domain, Limit
from equations.model.form import Form
from equations.model.record import Record
from equations.model.symbolic import to_tree
from equations.model.tree import Floats
from fitting.calibration import conformal_band
from fitting.defaults.data import Data
from fitting.defaults.scoring import sample_of
from fitting.defaults.terms import choose_terms
from fitting.hull import spread_over
from fitting.least_squares import fit_coefficients
from fitting.metrics import metrics, rounded, significant
from fitting.refit import central_state
from fitting.sample import Sample

DIGITS = 4
_SPREAD_STATES = 400
_LENNARD_JONES = {"lambda_r": 12.0}
_SHORT = "the short form ends there"
STABLE_FLUID = (
    Limit("T", ">=", 0.7, _SHORT),
    Limit("T", "<=", 10, _SHORT),
    Limit("rho", "<=", 1.51, "beyond it the stable phase is the solid"),
    # Just past the freezing line, which runs from rho 0.85 at the triple point to 1.5 at T = 10.
    Limit("rho", "<=", to_tree(0.93 * T**0.21), "beyond it the stable phase is the solid"),
)


@dataclass(frozen=True)
class Recipe:
    """`size` terms of a `family` follow a default. Errors above `tolerated` count linearly, not squared."""

    name: str
    title: str
    family: Family
    size: int
    tolerated: float
    limits: tuple[Limit, ...] = STABLE_FLUID
    start: Mapping[str, float] = field(default_factory=dict)


# By the name of the default.
RECIPES = {
    "diffusion_bulk": Recipe(
        "compact_diffusion", "Self-diffusion of the Lennard-Jones fluid", compact.DIFFUSION_TERMS, 8, 0.1
    ),
    "viscosity": Recipe(
        "compact_viscosity", "Viscosity of the Lennard-Jones fluid", compact.VISCOSITY_TERMS, 8, 0.03
    ),
    "thermal_conductivity": Recipe(
        "compact_conductivity", "Conductivity of the Lennard-Jones fluid", compact.CONDUCTIVITY_TERMS, 8, 0.01
    ),
    "diffusion_confined": Recipe(
        "compact_confined", "Self-diffusion between graphene sheets", compact.WALL_TERMS, 5, 0.03
    ),
    "flow_rate": Recipe(
        "compact_flow_rate",
        "Gas flow through a tube",
        compact.FLOW_TERMS,
        11,
        0.1,
        (),
        {"x1": 2.0, "x2": 7.0},
    ),
}


def fit_compact(
    default: Record, data: Data, anew: Container[str], borrowed: Mapping[str, float] = {}
) -> Record:
    """The short form of a default, with the shipped terms unless it is named in `anew`."""
    recipe = RECIPES[default.name]
    build, start = forms.builders()[recipe.name], {**recipe.start, **borrowed}
    domain = _domain(default, build(()), recipe.limits)
    train, test = (sample_of(default.name, split, data) for split in ("train", "test"))
    # Where the default was fitted, and all over the domain.
    spread = spread_over(domain, _SPREAD_STATES)
    states = {name: np.append(train.inputs[name], column) for name, column in spread.items()}
    values = default.predict(_LENNARD_JONES | states)
    sample = Sample(states, values, recipe.tolerated / 2 * values)[domain.contains(states)]

    if recipe.name in anew:
        form = build({*start, *choose_terms(recipe.name, [recipe.family], start, sample, size=recipe.size)})
    else:
        form = build()
    fitted = fit_coefficients(form, {name: start.get(name, 0.0) for name in form.coefficient_names}, sample)
    coefficients = {name: significant(value, DIGITS) for name, value in fitted.items()}

    def predicted(rows: Sample) -> Floats:
        return np.asarray(form.evaluate({**coefficients, **rows.inputs}))

    test = test[domain.contains(test.inputs) & (test.inputs.get("lambda_r", 12) == 12)]
    scored = {f"values of {default.name} (in-sample)": sample, "test rows": test}
    basis = f"its distance from {default.name}, together with that one's band"
    return Record(
        name=recipe.name,
        title=f"{recipe.title}, in one line",
        source=f"fluxforms: {recipe.size} terms chosen and fitted to follow {default.name}",
        form=form,
        coefficients=coefficients,
        domain=domain,
        band=conformal_band(_possible_truths(default, sample), predicted(sample), basis),
        example=central_state(domain, sample),
        data_hash=default.data_hash,
        accuracy={label: rounded(metrics(predicted(rows), rows.target)) for label, rows in scored.items()},
    )


def _domain(default: Record, form: Form, narrower: tuple[Limit, ...]) -> Domain:
    """The default's, for Lennard-Jones, without the plain limits that the `narrower` ones make idle."""
    limits = [
        replace(limit, bound=tree.simplified(limit.bound, _LENNARD_JONES))
        for limit in default.domain.limits
        if limit.input in form.input_names
    ]
    box = Domain(form.inputs, (*narrower, *(limit for limit in limits if limit.is_constant)))
    states = spread_over(box, _SPREAD_STATES)

    def is_idle(limit: Limit) -> bool:
        if limit.is_constant:
            return limit.bound not in box.bounds(limit.input)
        return not limit.is_rounded and bool(Domain(form.inputs, (limit,)).contains(states).all())

    return Domain(form.inputs, tuple(limit for limit in (*narrower, *limits) if not is_idle(limit)))


def _possible_truths(default: Record, sample: Sample) -> Sample:
    """The default's values, each moved by a random error of the size of its band."""
    low, high = default.band.interval({**_LENNARD_JONES, **sample.inputs, "value": sample.target}, 0.95)
    sigma = np.log(high / low) / (2 * normal_score(0.95))
    return Sample(sample.inputs, sample.target * np.exp(np.random.default_rng(0).normal(0, sigma)))
