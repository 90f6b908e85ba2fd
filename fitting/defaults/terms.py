"""Chooses the terms of a default's polynomials from its training rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from equations import forms
from equations.forms.polynomial import Family
from fitting.least_squares import Guidance, fit_coefficients, free_names, log_slopes, noise_scale
from fitting.sample import Sample
from fitting.selection import select_columns

_MOST_ROUNDS = 6
_RESTARTS = 100
# In standard errors, as in the fit itself.
_KNEE = 2.0


def choose_terms(
    name: str,
    polynomials: Sequence[Family],
    start: Mapping[str, float],
    train: Sample,
    spreads: Mapping[str, float] = {},
    most: int | None = None,
    size: int | None = None,
) -> list[str]:
    """`start` and `spreads` are those of the other coefficients. The shipped terms play no part.

    The form is not linear in all its coefficients. So each round fits the present terms, and chooses among
    all candidates with the form linearised about that fit.
    """
    build = forms.builders()[name]
    needs = {term: lower for polynomial in polynomials for term, lower in polynomial.candidates.items()}
    whole = build({*start, *needs})
    names, noise = free_names(whole), noise_scale(train)
    column = {each: k for k, each in enumerate(names)}
    chosen = [next(iter(polynomial.candidates)) for polynomial in polynomials]
    tried: list[list[str]] = []
    while chosen not in tried and len(tried) < _MOST_ROUNDS:
        tried.append(chosen)
        form = build({*start, *chosen})
        initial = {each: start.get(each, 0.0) for each in form.coefficient_names}
        fitted = dict.fromkeys(needs, 0.0) | {
            **start,
            **fit_coefficients(form, initial, train, Guidance(spreads)),
        }
        slopes = log_slopes(whole, fitted, train.inputs)
        # What the candidates must explain is the residual and what the present terms explain now.
        residuals = np.log(train.target / form.evaluate({**fitted, **train.inputs}))
        explained = slopes @ [fitted[each] if each in needs else 0.0 for each in names]
        selection = select_columns(
            slopes / noise[:, None],
            (residuals + explained) / noise,
            always=[column[each] for each in names if each not in needs],
            start=[column[term] for term in chosen],
            needs={column[term]: [column[each] for each in lower] for term, lower in needs.items()},
            most=most,
            size=size,
            restarts=_RESTARTS,
            knee=_KNEE,
        )
        chosen = [names[k] for k in selection.columns]
    return chosen
