"""Refitting a candidate's constants in double precision, and removing those that do least."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import leastsq

from equations.model import tree
from equations.model.form import Form, Variable
from equations.model.tree import Floats
from fitting.jacobian import jacobian
from fitting.search.expression import HALF, Expression, constant_count
from fitting.search.formula import complexity, from_tree, to_tree, with_names

Loss = Literal["relative", "max", "squared"]

SMOOTH_BELOW = 0.02  # relative errors above this count by size rather than by square
STRAY_ABOVE = 0.2  # and above this ever less, so that a few stray rows do not bend the form for the rest
_UNDEFINED = 1e3  # the residual of a row where the formula has no value
_TRIED_PER_STEP = 2


def evaluate(expression: Expression, columns: Mapping[str, Floats]) -> Floats:
    """One value per row; NaN or infinite where the formula is undefined."""
    with np.errstate(all="ignore"):
        return np.broadcast_to(tree.evaluate(to_tree(expression), columns), len(next(iter(columns.values()))))


@dataclass(frozen=True)
class Objective:
    """Rows to fit. Each row's error is divided by its `scale`; the loss is their mean, largest or RMS."""

    columns: Mapping[str, Floats]
    target: Floats
    scale: Floats
    loss: Loss

    def rows(self, chosen: Any) -> "Objective":
        columns = {name: column[chosen] for name, column in self.columns.items()}
        return Objective(columns, self.target[chosen], self.scale[chosen], self.loss)

    def error(self, expression: Expression) -> float:
        with np.errstate(all="ignore"):
            errors = np.abs(self._errors(evaluate(expression, self.columns))[0])
            if self.loss == "squared":
                error = np.sqrt(np.mean(errors**2))
            elif self.loss == "max":
                error = errors.max()
            else:
                error = STRAY_ABOVE * np.log1p(errors / STRAY_ABOVE).mean()
        return float(error) if np.isfinite(error) else np.inf

    def _errors(self, predicted: Floats) -> tuple[Floats, Floats]:
        """Each row's error, and the change of the prediction that adds 1 to it.

        In the mean, an overprediction counts by its logarithm, so that rows near zero cannot steer the form.
        """
        errors = (predicted - self.target) / self.scale
        if self.loss != "relative":
            return errors, self.scale
        above = np.maximum(errors, 0)
        return errors - above + np.log1p(above), self.scale * (1 + above)

    def strays(self, expression: Expression) -> NDArray[np.bool_]:
        """The rows that this form misses by far, if they are few."""
        errors = np.abs(self._errors(evaluate(expression, self.columns))[0])
        return errors > max(2 * STRAY_ABOVE, np.quantile(errors, 0.85))

    def shaped(self, predicted: Floats, order: int = 4) -> tuple[Floats, Floats]:
        """Residuals whose squares sum to the loss, and their derivatives by the prediction."""
        (errors, scale), loss = self._errors(predicted), self.loss
        if loss == "relative":
            root = np.sqrt(errors**2 + SMOOTH_BELOW**2)
            gain = (root + SMOOTH_BELOW) ** -0.5
            excess = (errors * gain) ** 2 / STRAY_ABOVE + 1e-12
            damping = np.sqrt(np.log1p(excess) / excess)
            return errors * gain * damping, 0.5 / (root * gain * scale * (1 + excess) * damping)
        half = order / 2 if loss == "max" else 1.0
        gain = np.abs(errors) ** (half - 1)
        return errors * gain, half * gain / scale

    def refit(self, expression: Expression, steps: int = 25, order: int = 4) -> Expression:
        """Levenberg–Marquardt from the present constants. The `order`-norm stands for the largest error."""
        with np.errstate(all="ignore"), suppress(ArithmeticError, ValueError):
            fit = _Fit(self, expression, order)
            if 0 < len(fit.start) <= len(self.target):
                # With full output, reaching the last step is not a warning.
                found = leastsq(
                    fit.residuals, fit.start, Dfun=fit.jacobian, full_output=True, maxfev=steps, ftol=1e-4
                )
                return fit.at(found[0].tolist())
        return expression

    def prune(self, expression: Expression, at_same_size: bool = False) -> Iterator[Expression]:
        """Ever simpler forms: each time a constant becomes 0, ±1, 2 or ½ and the others are refitted.

        With `at_same_size`, that counts even where the form gets no shorter.
        """
        while trials := self._cheapest_cuts(expression, at_same_size):
            expression = min((self.refit(trial, steps=12) for trial in trials), key=self.error)
            yield expression

    @np.errstate(all="ignore")
    def _cheapest_cuts(self, expression: Expression, at_same_size: bool) -> list[Expression]:
        fit = _Fit(self, expression, order=2)
        values, size = fit.start, (complexity(expression), len(fit.start) * at_same_size)
        slopes = fit.jacobian(values)
        norms = np.linalg.norm(slopes, axis=0) + 1e-100
        unit = slopes / norms
        covariance = np.linalg.inv(unit.T @ unit + 1e-9 * np.eye(len(values))) / np.outer(norms, norms)
        # The rise of the loss, to second order, when one constant moves and the others make up for it.
        cuts = sorted(
            ((value - exact) ** 2 / covariance[index, index], index, exact)
            for index, value in enumerate(values)
            for exact in (0, 1, -1, 2, HALF)
        )
        trials: list[Expression] = []
        for _, index, exact in cuts:
            shifted = values + covariance[index] * (exact - values[index]) / covariance[index, index]
            starts = []
            for start in (values.tolist(), shifted.tolist()):
                start[index] = exact
                with suppress(ArithmeticError, ValueError):
                    # As a refit will see it: outside a square root, ½ is a constant again.
                    trial = from_tree(to_tree(fit.at(start)))
                    if (complexity(trial), constant_count(trial)) < size:
                        starts.append(trial)
                if not starts:
                    break
            trials += [min(starts, key=self.error)] if starts else []
            if len(trials) == _TRIED_PER_STEP:
                break
        return trials


class _Fit:
    """An expression's residuals as a function of its constants."""

    def __init__(self, objective: Objective, expression: Expression, order: int) -> None:
        result, constants = with_names(expression, objective.columns)
        self.form = Form(tuple(map(Variable, objective.columns)), Variable("y"), result)
        self.names, self.start = list(constants), np.array(list(constants.values()))
        self.objective, self.order = objective, order

    def at(self, values: list[Any]) -> Expression:
        return from_tree(tree.substitute(self.form.result, dict(zip(self.names, values, strict=True))))

    def residuals(self, values: Floats) -> Floats:
        residuals = self.objective.shaped(self.form.evaluate(self._known(values)), self.order)[0]
        return np.where(np.isfinite(residuals), residuals, _UNDEFINED)

    def jacobian(self, values: Floats) -> Floats:
        predicted, slopes = jacobian(self.form, self._known(values), self.names)
        slopes *= self.objective.shaped(predicted, self.order)[1][:, None]
        return np.where(np.isfinite(slopes), slopes, 0.0)

    def _known(self, values: Floats) -> dict[str, Any]:
        return {**self.objective.columns, **dict(zip(self.names, values, strict=True))}
