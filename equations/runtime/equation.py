"""The object that users hold, and `load`."""

import inspect
from collections.abc import Callable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from equations.export import export
from equations.export.module import module_source
from equations.model.record import Record
from equations.runtime.arrays import Batch
from equations.runtime.dispatch import REAL, Outside
from equations.runtime.kernel import Kernel


class Equation:
    """An equation with its domain, band, source and exports. Call it like the function of the same name.

    `catalog` and `load` make these. `Equation(record)` makes one from a fit. It has a `name`, `title`
    and `source`, its `inputs` and `output`, its `domain` and `band`, its `record`, and the plain `function`.
    """

    def __init__(self, record: Record, function: Callable[..., Any] | None = None) -> None:
        self.record = record
        self.name, self.title, self.source = record.name, record.title, record.source
        self.inputs, self.output = record.form.inputs, record.form.output
        self.domain, self.band = record.domain, record.band
        self.function = function or _function_of(record)
        self.kernel = kernel_of(self.function)
        self._evaluator = self.kernel.evaluator
        self._parameters = (*record.form.input_names, "outside")
        self._defaults = {**record.form.defaults, "outside": "raise"}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<Equation {self.name}({', '.join(self.record.form.input_names)})>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Equation, (self.record,)

    def interval(self, *args: Any, level: float = 0.95, **kwargs: Any) -> tuple[Any, Any]:
        """The low and high edge of the band that holds the true value with probability `level`."""
        return self.with_interval(*args, level=level, **kwargs)[1:]

    def with_interval(self, *args: Any, level: float = 0.95, **kwargs: Any) -> tuple[Any, Any, Any]:
        """The value and the two edges of `interval`."""
        arguments, outside = self._bind(args, kwargs)
        if REAL.issuperset(map(type, arguments)) and not self.domain.selector:
            value = self.function(*arguments, outside)
            state = dict(zip(self.record.form.input_names, map(float, arguments), strict=True), value=value)
            return value, *self.band.interval(state, level)
        batch = Batch.of(self.inputs, arguments)
        value = self._evaluator.values(batch, outside)
        low, high = self.band.interval({**batch.values, "value": value}, level)
        return batch.shaped(value, self.output.name), batch.shaped(low, "low"), batch.shaped(high, "high")

    def reasons(self, *args: Any, **kwargs: Any) -> Any:
        """For each point, why the equation refuses it, or "" where it does not."""
        batch = Batch.of(self.inputs, self._bind(args, kwargs)[0])
        reasons = np.full(batch.size, "", dtype=object)
        refused = np.isnan(self._evaluator.values(batch, "nan"))
        reasons[refused] = self._evaluator.explain(batch.rows(refused))
        return batch.shaped(reasons, "reason")

    @cached_property
    def expr(self) -> Any:
        """One sympy expression in the inputs, with the coefficients as numbers."""
        from equations.model.symbolic import expand_steps

        return expand_steps(self.record.form, self.record.coefficients)

    @cached_property
    def latex(self) -> str:
        """The result and its steps, with named coefficients, as an `aligned` block."""
        from equations.export.formula import latex_lines

        lines = " \\\\\n".join(f"{left} &= {right}" for left, right in latex_lines(self.record.form))
        return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"

    def export(self, language: str) -> str:
        """The equation, with its source and domain, as "latex", "c", "fortran", "python" or "excel"."""
        return export(self.record, language)

    def _bind(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[list[Any], Outside]:
        """An argument per input, and `outside`."""
        parameters = self._parameters
        given = {**self._defaults, **dict(zip(parameters, args, strict=False)), **kwargs}
        if (
            len(args) > len(parameters)
            or given.keys() != {*parameters}
            or kwargs.keys() & parameters[: len(args)]
        ):
            inspect.signature(self.function).bind(*args, **kwargs)  # It is slow, but says what is wrong.
        return [given[name] for name in parameters[:-1]], given["outside"]


def kernel_of(function: Callable[..., Any]) -> Kernel:
    kernel: Kernel = function.__globals__["_kernel"]
    return kernel


def _function_of(record: Record) -> Callable[..., Any]:
    module: dict[str, Any] = {"__name__": __name__}
    # The text is ours: a record contributes only validated names and finite numbers to it.
    exec(compile(module_source(record, "_function"), f"<{record.name}>", "exec"), module)
    module["_kernel"].record, module["_kernel"].origin = record, ""
    function: Callable[..., Any] = module["_function"]
    function.__qualname__ = record.name
    return function


def load(path: str | PathLike[str]) -> Equation:
    """The equation in a record that `fluxforms fit` or `fluxforms search` wrote."""
    equation = Equation(Record.read(Path(path)))
    equation.kernel.origin = str(Path(path).resolve())
    return equation
