"""A form's coefficients by relative error."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import least_squares

from equations.model import tree
from equations.model.form import Form
from equations.model.tree import Floats
from fitting.jacobian import jacobian
from fitting.sample import Sample

# Rows times free coefficients: the Jacobian is held whole.
MAX_JACOBIAN = 30_000_000
_CHUNK_ROWS = 4096
_MOST_EVALUATIONS = 200
# Above this relative error the loss grows linearly, so that the fit minimises the mean error.
_LINEAR_ABOVE = 0.002
# With standard errors the loss is quadratic up to this many of them.
_QUADRATIC_SIGMAS = 2.0


# A wrong-way step between two ordered states, in ln(value), that costs as much as one standard error.
_ORDER_TOLERANCE = 5e-5


@dataclass(frozen=True)
class Guidance:
    """What is known besides the rows.

    `spreads` gives some coefficients a normal prior about their starting values.
    At each state of `higher` the value should be at least that at the same position in `lower`.
    """

    spreads: Mapping[str, float] = field(default_factory=dict)
    higher: Mapping[str, Floats] = field(default_factory=dict)
    lower: Mapping[str, Floats] = field(default_factory=dict)


def free_names(form: Form) -> list[str]:
    return [name for name in form.coefficient_names if name not in form.fixed]


def noise_scale(sample: Sample) -> Floats:
    """What each row's relative residual is divided by: its standard error, with a floor for the form."""
    return np.hypot(sample.relative_stderr, _LINEAR_ABOVE)


def _relative_error(ratio: Floats, noisy: bool) -> tuple[Floats, Floats]:
    """The residual for a ratio of prediction to data, and its slope.

    It is the ratio's log, so that one row of nearly zero cannot steer the fit and noise does not bias it.
    Without standard errors it is linear below 1, which lets a form start from negative values.
    """
    logarithmic = noisy | (ratio > 1)
    with np.errstate(all="ignore"):
        return np.where(logarithmic, np.log(ratio), ratio - 1), np.where(logarithmic, 1 / ratio, 1.0)


def fit_coefficients(
    form: Form,
    start: Mapping[str, float],
    sample: Sample,
    guidance: Guidance | None = None,
    first_guess: Mapping[str, float] | None = None,
) -> dict[str, float]:
    """The coefficients, from `start`, with the least mean relative error, weighted by any standard errors."""
    free = free_names(form)
    if not free:
        return dict(start)
    if len(sample) * len(free) > MAX_JACOBIAN:
        raise ValueError(
            f"{len(free):,} coefficients can be fitted to {MAX_JACOBIAN // len(free):,} rows at most"
        )
    noisy = sample.stderr is not None
    scale = noise_scale(sample) if noisy else np.ones(len(sample))
    knees = [_QUADRATIC_SIGMAS] if noisy else [0.1, 0.01, _LINEAR_ABOVE]

    guidance = guidance or Guidance()
    initial = np.array([start[name] for name in free], dtype=float)
    prior = np.diag([1 / guidance.spreads.get(name, np.inf) for name in free])
    prior = prior[prior.any(axis=1)]

    varying, columns = _split_fixed_steps(form, start, sample)

    def named(vector: Floats) -> dict[str, float]:
        return {**start, **dict(zip(free, vector.tolist(), strict=True))}

    def disorder(vector: Floats) -> Floats:
        if not guidance.higher:
            return np.empty(0)
        higher, lower = (form.evaluate({**named(vector), **at}) for at in (guidance.higher, guidance.lower))
        return np.maximum(np.log(lower / higher), 0) / _ORDER_TOLERANCE

    def residuals(vector: Floats) -> Floats:
        prediction = varying.evaluate({**named(vector), **columns})
        misfit = _relative_error(prediction / sample.target, noisy)[0] / scale
        return np.concatenate([misfit, prior @ (vector - initial), disorder(vector)])

    def derivatives(vector: Floats) -> Floats:
        prediction, slopes = _slopes(varying, named(vector), columns)
        slopes *= (_relative_error(prediction / sample.target, noisy)[1] / (sample.target * scale))[:, None]
        broken = disorder(vector) > 0
        order = np.zeros((len(broken), len(free)))
        for sign, states in ((1, guidance.lower), (-1, guidance.higher)) if broken.any() else ():
            at = {name: column[broken] for name, column in states.items()}
            order[broken] += sign * log_slopes(form, named(vector), at) / _ORDER_TOLERANCE
        whole = np.vstack([slopes, prior, order]) if len(prior) + len(order) else slopes
        return whole if np.isfinite(whole).all() else np.nan_to_num(whole, posinf=0, neginf=0)

    with np.errstate(all="ignore"):
        if not (finite := np.isfinite(residuals(initial)[: len(sample)])).all():
            row = int(np.argmin(finite))
            state = ", ".join(f"{name} = {column[row]:g}" for name, column in sample.inputs.items())
            raise ValueError(f"with its starting coefficients the form has no usable value at {state}")
        vector = np.array([first_guess[name] for name in free]) if first_guess else initial
        # The solver's tests for convergence assume unknowns of like effect, whatever the data's units.
        effect = np.linalg.norm(derivatives(vector), axis=0)
        unit = 2.0 ** -np.round(np.log2(np.where((effect > 0) & (effect < np.inf), effect, 1.0)))
        # A loss that is nearly |x| converges badly from afar, so its knee is lowered in stages.
        for knee in knees:
            vector = (
                unit
                * least_squares(
                    lambda scaled: residuals(unit * scaled),
                    vector / unit,
                    lambda scaled: unit * derivatives(unit * scaled),
                    loss="soft_l1",
                    f_scale=knee,
                    x_scale="jac",
                    ftol=1e-12 if noisy else 1e-6 if knee == knees[-1] else 1e-2,
                    max_nfev=_MOST_EVALUATIONS,
                ).x
            )
    return named(vector)


def _split_fixed_steps(
    form: Form, coefficients: Mapping[str, float], sample: Sample
) -> tuple[Form, dict[str, Floats]]:
    """The form without the steps that no free coefficient affects, and the inputs with their values."""
    columns, varying, steps = dict(sample.inputs), set(free_names(form)), []
    for name, step in form.steps:
        if varying.isdisjoint(tree.names(step)):
            with np.errstate(all="ignore"):
                columns[name] = np.broadcast_to(tree.evaluate(step, {**coefficients, **columns}), len(sample))
        else:
            varying.add(name)
            steps.append((name, step))
    return replace(form, steps=tuple(steps), fixed=(*form.fixed, *columns)), columns


def _slopes(
    form: Form, coefficients: Mapping[str, float], states: Mapping[str, Floats]
) -> tuple[Floats, Floats]:
    """The values and their derivatives by the free coefficients, in chunks that keep the tape small."""
    count = len(states[form.input_names[0]])
    chunks = (slice(first, first + _CHUNK_ROWS) for first in range(0, count, _CHUNK_ROWS))
    parts = [
        jacobian(
            form,
            {**coefficients, **{name: column[rows] for name, column in states.items()}},
            free_names(form),
        )
        for rows in chunks
    ]
    return np.concatenate([values for values, _ in parts]), np.hstack([slopes.T for _, slopes in parts]).T


def log_slopes(form: Form, coefficients: Mapping[str, float], states: Mapping[str, Floats]) -> Floats:
    """The derivatives of ln(value) by the free coefficients, a row per state."""
    values, slopes = _slopes(form, coefficients, states)
    return slopes / values[:, None]
