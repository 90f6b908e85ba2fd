"""Starting coefficients for a table in other units than those that the form's coefficients are for."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from equations.model.form import Form
from fitting.least_squares import fit_coefficients
from fitting.sample import Sample

_GUIDE_ROWS = 100
_STEPS_PER_DECADE = 2
_MOST_STEPS = 80


def first_guess(
    form: Form, start: Mapping[str, float], sample: Sample, example: Mapping[str, float]
) -> dict[str, float]:
    """`start`, moved so that the form keeps its shape but has the size of the data.

    Inputs that are far from the `example` state, for which `start` is made, may be in another unit too.
    """
    rows = sample[:: max(1, len(sample) // max(_GUIDE_ROWS, 2 * len(start)))]
    sizes = {v.name: np.median(np.abs(rows.inputs[v.name])) for v in form.inputs if not v.choices}
    ratios = {name: size / abs(example.get(name) or 1) for name, size in sizes.items() if size}
    far = {name: float(np.log10(ratio)) for name, ratio in ratios.items() if not 0.1 < ratio < 10}
    guesses = [_followed(form, start, rows, decades) for decades in ([{}, far] if far else [{}])]
    return guesses[0] if guesses[0] == guesses[-1] else min(guesses, key=lambda x: _error(form, x, rows))


def _followed(
    form: Form, start: Mapping[str, float], rows: Sample, decades: Mapping[str, float]
) -> dict[str, float]:
    """The form follows its own values while they, and the inputs by `decades`, are scaled in small steps."""

    def scaled(part: Sample, share: float) -> dict[str, np.ndarray]:
        return {name: x * 10 ** (decades.get(name, 0) * (share - 1)) for name, x in part.inputs.items()}

    values = np.broadcast_to(form.evaluate({**start, **scaled(rows, 0)}), len(rows))
    usable, coefficients = np.isfinite(values) & (values > 0), dict(start)
    if not usable.any():
        return coefficients
    rows, values = rows[usable], values[usable]
    rise = float(np.median(np.log10(rows.target) - np.log10(values)))
    steps = min(int(_STEPS_PER_DECADE * sum(map(abs, (rise, *decades.values())))), _MOST_STEPS)
    try:
        for share in np.arange(1, steps + 1) / steps:
            guide = Sample(scaled(rows, share), values * 10 ** (rise * share))
            coefficients = fit_coefficients(form, coefficients, guide)
            if not 0.5 < np.median(form.evaluate({**coefficients, **guide.inputs}) / guide.target) < 2:
                return dict(start)  # The form's size is fixed, as by a built-in limit.
    except ValueError:  # It has no value on the way.
        return dict(start)
    return coefficients


def _error(form: Form, guess: Mapping[str, float], rows: Sample) -> float:
    with suppress(ValueError):
        fitted = form.evaluate({**fit_coefficients(form, guess, rows), **rows.inputs})
        return float(np.median(np.abs(fitted / rows.target - 1)))
    return np.inf
