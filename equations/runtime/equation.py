"""An equation with its domain, band, source and exports."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from equations.export.kernel import kernel_source, scalar_programs
from equations.model.record import Record
from equations.model.tree import Floats
from equations.runtime.arrays import Batch
from equations.runtime.dispatch import MODES, REAL, DomainError, Outside
from equations.runtime.filler import Filler


class Equation:
    """Call it like the function of the same name. `catalog` and `load` make these."""

    def __init__(self, record: Record, module: dict[str, Any] | None = None) -> None:
        self.record = record
        self.name, self.title, self.source = record.name, record.title, record.source
        self.inputs, self.output = record.form.inputs, record.form.output
        self.domain, self.band = record.domain, record.band
        self._module = module or self._make_module()
        self.function: Callable[..., Any] = self._module[record.name if module else "_function"]
        self._parameters = (*record.form.input_names, "outside")
        self._defaults = {v.name: v.default for v in self.inputs if v.default is not None} | {
            "outside": "raise"
        }
        self._fill = Filler(record)

    def _make_module(self) -> dict[str, Any]:
        module: dict[str, Any] = {"__name__": __name__}
        # The text is ours: a record contributes only validated names and finite numbers to it.
        exec(compile(kernel_source(self.record, "_function"), f"<{self.name}>", "exec"), module)
        module["evaluate"] = lambda name, arguments, outside: self.evaluate(arguments, outside)
        module["compile_scalars"] = lambda name: self.compile_scalars()
        module["_function"].__qualname__ = self.name
        return module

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
        value = self._checked(batch, outside)
        low, high = self.band.interval({**batch.values, "value": value}, level)
        return batch.shaped(value, self.output.name), batch.shaped(low, "low"), batch.shaped(high, "high")

    def reasons(self, *args: Any, **kwargs: Any) -> Any:
        """For each point, why the equation refuses it, or "" where it does not."""
        batch = Batch.of(self.inputs, self._bind(args, kwargs)[0])
        reasons = np.full(batch.size, "", dtype=object)
        refused = np.isnan(self._checked(batch, "nan"))
        reasons[refused] = self._explain(batch.rows(refused))
        return batch.shaped(reasons, "reason")

    def reason_at(self, state: Sequence[float]) -> str:
        """Why one refused state is refused, with a choice given as its index."""
        names = self.record.form.input_names
        return self._explain(
            {name: np.array([x], dtype=float) for name, x in zip(names, state, strict=True)}
        )[0]

    @cached_property
    def expr(self) -> Any:
        """One sympy expression in the inputs, with the coefficients as numbers."""
        from equations.model.symbolic import expand_steps

        return expand_steps(self.record.form, self.record.coefficients)

    @cached_property
    def latex(self) -> str:
        """The result and its steps, with named coefficients, as an `aligned` block."""
        from equations.model.symbolic import latex_lines

        lines = " \\\\\n".join(f"{left} &= {right}" for left, right in latex_lines(self.record.form))
        return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"

    def export(self, language: str) -> str:
        """The equation, with its source and domain, as "latex", "c", "fortran", "python" or "excel"."""
        from equations.export import export

        return export(self, language)

    def compile_scalars(self) -> None:
        """Give scalars to machine code from now on. The function does so itself after many calls."""
        from equations.runtime.native.machine import scalar_function

        for name, program in scalar_programs(self.record).items():
            self._module[name] = scalar_function(program)

    def evaluate(self, arguments: Sequence[Any], outside: Outside) -> Any:
        """The general path behind the function: one argument per input, of any kind."""
        batch = Batch.of(self.inputs, arguments)
        return batch.shaped(self._checked(batch, outside), self.output.name)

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

    def _checked(self, batch: Batch, outside: Outside) -> Floats:
        if not isinstance(outside, str) or outside not in MODES:
            raise ValueError(f"outside must be one of {', '.join(map(repr, MODES))}, not {outside!r}")
        out, any_refused = self._fill(batch, checked=outside != "extrapolate")
        if any_refused and outside == "raise":
            reason = self._explain(batch.rows([np.argmax(refused := np.isnan(out))]))[0]
            raise DomainError(f"{self.name}: {reason}{batch.position(refused, 'are outside the domain')}")
        return out

    def _explain(self, refused: dict[str, Floats]) -> list[str]:
        reasons = self.domain.reasons(refused)
        unexplained = [row for row, reason in enumerate(reasons) if not reason]
        if unexplained:
            points = {name: values[unexplained] for name, values in refused.items()}
            results = np.broadcast_to(self.record.predict(points), len(unexplained))
            for row, result in zip(unexplained, results, strict=True):
                state = ", ".join(f"{v.name} = {v.argument(refused[v.name][row])}" for v in self.inputs)
                reasons[row] = (
                    f"at {state} the formula gives {self.output.name} = {result:.6g},"
                    " which must be finite and at least 0"
                )
        return reasons


def load(path: str | PathLike[str]) -> Equation:
    """The equation in a record that `fluxforms fit` or `fluxforms search` wrote."""
    return Equation(Record.read(Path(path)))
