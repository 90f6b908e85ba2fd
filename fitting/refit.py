"""A form and a table in, a complete record out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import RepeatedKFold, train_test_split

from equations.model.domain import Domain
from equations.model.form import Form
from equations.model.record import Record
from equations.model.tree import Floats
from fitting.calibration import conformal_band
from fitting.first_guess import first_guess
from fitting.hull import domain_without_gaps, supported_domain
from fitting.least_squares import fit_coefficients, free_names
from fitting.metrics import metrics, rounded, significant
from fitting.sample import Sample

FEWEST_ROWS = 10
TEST_SHARE = 0.2
# Errors as |ln(prediction / data)|.
_POOR, _FAR_OFF, _LARGEST_COUNTED = 0.1, 0.5, 3.0


@dataclass(frozen=True)
class Validation:
    """An 80/20 split and `repeats` times `folds`-fold cross-validation, drawn from `seed`."""

    folds: int = 5
    repeats: int = 3
    seed: int = 0


@dataclass(frozen=True)
class Refit:
    """`held_out` is each row's prediction by a fit that did not see it; `before` and `folds` are metrics."""

    record: Record
    before: dict[str, float]
    held_out: Floats
    folds: list[dict[str, float]]


def make_record(
    name: str,
    title: str,
    source: str,
    form: Form,
    coefficients: Mapping[str, float],
    sample: Sample,
    *,
    held_out: Floats | None = None,
    basis: str = "the residuals of its data",
    domain: Domain | None = None,
    accuracy: Mapping[str, dict[str, float]] | None = None,
) -> Record:
    """The record of known coefficients, with the domain that `sample` supports and the band that it shows.

    `held_out` stands in for the predictions in the band when the coefficients were fitted on `sample`.
    """
    prediction = np.broadcast_to(form.evaluate({**coefficients, **sample.inputs}), len(sample))
    domain = domain or supported_domain(form.inputs, sample)
    usable = domain.contains(sample.inputs) & np.isfinite(prediction) & (prediction > 0)
    band = conformal_band(sample[usable], (prediction if held_out is None else held_out)[usable], basis)
    accuracy = accuracy or {"its data": metrics(prediction[usable], sample.target[usable])}
    return Record(
        name=name,
        title=title,
        source=source,
        form=form,
        coefficients={name: float(coefficients[name]) for name in form.coefficient_names},
        domain=domain,
        band=band,
        example=central_state(domain, sample[usable]),
        data_hash=sample.hash(),
        accuracy={rows: rounded(errors) for rows, errors in accuracy.items()},
    )


def check_fit(prediction: Floats, target: Floats, advice: str) -> None:
    """Refuse predictions that are typically far off, or poor and hardly better than one constant."""
    with np.errstate(all="ignore"):
        factors = np.abs(np.log(np.where(prediction > 0, prediction / target, 0)))
    logs = np.log(target)
    error, of_constant = (
        np.minimum(x, _LARGEST_COUNTED).mean() for x in (factors, np.abs(logs - np.median(logs)))
    )
    if np.median(factors) > _FAR_OFF or error > max(_POOR, 0.8 * of_constant):
        ratio = np.median(prediction / target)
        outcome = f"gives {ratio:.3g} times the data" if not 0.5 < ratio < 2 else "does not follow the data"
        raise ValueError(
            f"the fit failed: on rows that it did not see, the form {outcome}, with a median error of "
            f"{100 * np.median(np.abs(prediction / target - 1)):.3g} %. {advice}"
        )


def central_state(domain: Domain, sample: Sample) -> dict[str, float]:
    """A state in the middle of the rows, in round numbers, with any defaults that the domain allows."""
    columns = np.column_stack(list(sample.inputs.values()))
    ranks = columns.argsort(axis=0, kind="stable").argsort(axis=0)
    row = columns[np.argmin(np.abs(ranks - len(sample) / 2).sum(axis=1))]
    exact = dict(zip(sample.inputs, row.tolist(), strict=True))
    defaults = {v.name: float(v.default) for v in domain.inputs if v.default is not None}
    candidates = (
        {name: significant(x, digits) for name, x in exact.items()} | defaults for digits in (2, 3, 4)
    )
    return next((state for state in candidates if domain.contains(state)), exact)


def refit(
    name: str,
    title: str,
    source: str,
    form: Form,
    start: Mapping[str, float],
    sample: Sample,
    validation: Validation = Validation(),
    progress: Callable[[int, int], object] | None = None,
    example: Mapping[str, float] | None = None,
) -> Refit:
    """Fit on all rows. The band and the held-out metrics come from fits that left rows out.

    `example` is a state that `start` is made for. A fit that fails raises ValueError.
    """
    needed = max(FEWEST_ROWS, 2 * len(free_names(form)), 2 * validation.folds)
    if len(sample) < needed:
        raise ValueError(f"this fit needs at least {needed} rows, and the table has {len(sample)}")
    if validation.folds < 2 or validation.repeats < 1:
        raise ValueError("cross-validation needs at least 2 folds and 1 repeat")
    guess = first_guess(form, start, sample, example or {})
    coefficients = fit_coefficients(form, guess, sample)
    rows = np.arange(len(sample))
    folding = RepeatedKFold(
        n_splits=validation.folds, n_repeats=validation.repeats, random_state=validation.seed
    )
    splits = [
        train_test_split(rows, test_size=TEST_SHARE, random_state=validation.seed),
        *folding.split(rows),
    ]

    def predict(fitted: Mapping[str, float]) -> Floats:
        return np.broadcast_to(form.evaluate({**fitted, **sample.inputs}), len(sample))

    predictions = []
    for done, (train, _) in enumerate(splits, 1):
        # From the start again: the fit on all rows has seen the rows that are left out here.
        predictions.append(predict(fit_coefficients(form, guess, sample[train])))
        if progress:
            progress(done, len(splits))
    (train, test), *folds = splits
    held_out = np.empty((validation.repeats, len(sample)))
    for position, ((_, left_out), prediction) in enumerate(zip(folds, predictions[1:], strict=True)):
        held_out[position // validation.folds, left_out] = prediction[left_out]
    if not np.isfinite([*held_out, predictions[0]]).all():
        raise ValueError("fitted on part of the rows, the form has no finite value at some of the others")
    check_fit(held_out[0], sample.target, "Check that each column is in the form's reduced units")
    accuracy = {
        "all rows (in-sample)": metrics(predict(coefficients), sample.target),
        "80 % training rows": metrics(predictions[0][train], sample.target[train]),
        "20 % test rows": metrics(predictions[0][test], sample.target[test]),
        f"{validation.repeats} × {validation.folds} held-out folds": (
            metrics(held_out.ravel(), np.tile(sample.target, validation.repeats)) | {"rows": len(sample)}
        ),
    }
    basis = f"{validation.folds}-fold held-out residuals of the table, its noise included"
    record = make_record(
        name,
        title,
        source,
        form,
        coefficients,
        sample,
        held_out=held_out[0],
        basis=basis,
        domain=domain_without_gaps(form.inputs, sample),
        accuracy=accuracy,
    )
    fold_metrics = [
        metrics(prediction[left_out], sample.target[left_out])
        for (_, left_out), prediction in zip(folds, predictions[1:], strict=True)
    ]
    return Refit(record, metrics(predict(start), sample.target), held_out[0], fold_metrics)
