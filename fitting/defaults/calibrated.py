"""Fits one default to noisy simulations, with a band for the true value and not for one more run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from equations import forms
from equations.forms.polynomial import Family
from equations.model.band import LEVELS, Band, Ranges, Regime, normal_score
from equations.model.domain import Domain, Limit
from equations.model.form import Form
from equations.model.record import Record
from equations.model.tree import Floats
from fitting.defaults.terms import choose_terms
from fitting.least_squares import Guidance, fit_coefficients, log_slopes, noise_scale
from fitting.metrics import metrics, rounded, significant
from fitting.refit import central_state
from fitting.sample import Sample

_SIGMAS = np.geomspace(1e-4, 0.5, 2000)


@dataclass(frozen=True)
class Plan:
    """What the data cannot say about a default. `bias` is the solver's relative systematic error."""

    name: str
    title: str
    source: str
    start: Mapping[str, float]
    limits: tuple[Limit, ...]
    regimes: Mapping[str, Ranges]
    bias: float
    guidance: Guidance
    larger_biases: Mapping[str, float] = field(default_factory=dict)  # by regime
    polynomials: tuple[Family, ...] = ()  # whose terms can be chosen anew
    most_terms: int | None = None  # so that the formula fits on a page


def fit_default(plan: Plan, train: Sample, test: Sample, anew: bool = False) -> Record:
    """`test` is only scored. Coefficients that `plan.start` does not give start from 0.

    The terms are the shipped ones, unless they are chosen `anew`.
    """
    build = forms.builders()[plan.name]
    form = build()
    domain = Domain(form.inputs, plan.limits)
    train, test = (sample[domain.contains(sample.inputs)] for sample in (train, test))
    if anew:
        terms = choose_terms(
            plan.name, plan.polynomials, plan.start, train, plan.guidance.spreads, plan.most_terms
        )
        form = build({*plan.start, *terms})
    start = {name: plan.start.get(name, 0.0) for name in form.coefficient_names}
    # The order of states is a kink in the loss, which is met best from close by.
    coefficients = fit_coefficients(form, start, train, Guidance(plan.guidance.spreads))
    coefficients = fit_coefficients(form, start, train, plan.guidance, first_guess=coefficients)
    scored = {"training rows (in-sample)": train, "test rows": test}
    return Record(
        name=plan.name,
        title=plan.title,
        source=plan.source,
        form=form,
        coefficients=coefficients,
        domain=domain,
        band=_band(plan, form, coefficients, train),
        example=central_state(domain, train),
        data_hash=train.hash(),
        accuracy={
            rows: rounded(metrics(form.evaluate({**coefficients, **sample.inputs}), sample.target))
            for rows, sample in scored.items()
        },
    )


def error_modes(
    form: Form, coefficients: Mapping[str, float], train: Sample, at: Mapping[str, Floats]
) -> Floats:
    """How ln(prediction) at each state of `at` moves with each independent unit error that `train` leaves."""
    weighted = log_slopes(form, coefficients, train.inputs) / noise_scale(train)[:, None]
    norms = np.linalg.norm(weighted, axis=0)
    _, singular, directions = np.linalg.svd(weighted / norms, full_matrices=False)
    determined = singular > 1e-10 * singular[0]
    slopes = log_slopes(form, coefficients, at) / norms
    return slopes @ directions[determined].T / singular[determined]


def _band(plan: Plan, form: Form, coefficients: Mapping[str, float], train: Sample) -> Band:
    value = form.evaluate({**coefficients, **train.inputs})
    variance = np.sum(error_modes(form, coefficients, train, train.inputs) ** 2, axis=1)
    # What each row's residual would be had the fit not seen it.
    left_out = np.log(train.target / value) / np.maximum(1 - variance / noise_scale(train) ** 2, 0.05)
    zeros = (0.0,) * len(LEVELS)
    basis = "leave-one-out residuals less the simulations' own noise, plus their systematic error"
    band = Band(
        basis, tuple(Regime(label, ranges, 0, zeros, zeros) for label, ranges in plan.regimes.items())
    )
    index = band.regime_index({**train.inputs, "value": value})
    regimes = []
    for position, regime in enumerate(band.regimes):
        own = index == position
        if own.sum() < 3:
            raise ValueError(f"{plan.name} needs at least 3 rows in the regime {regime.label!r}")
        # Where noise hides the form's error, the uncertainty of the coefficients still remains.
        sigma = max(_excess_scatter(left_out[own], train.relative_stderr[own]), np.sqrt(variance[own].mean()))
        bias = plan.larger_biases.get(regime.label, plan.bias)
        edges = tuple(significant(normal_score(level) * np.hypot(sigma, bias), 3) for level in LEVELS)
        regimes.append(replace(regime, rows=int(own.sum()), low=tuple(-edge for edge in edges), high=edges))
    return Band(basis, tuple(regimes))


def _excess_scatter(residuals: Floats, noise: Floats) -> float:
    """The most likely standard deviation of what the residuals hold beyond their noise."""
    total = _SIGMAS[:, None] ** 2 + noise**2
    return float(_SIGMAS[np.argmin(np.sum(np.log(total) + residuals**2 / total, axis=1))])
