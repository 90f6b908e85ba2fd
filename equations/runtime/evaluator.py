"""An equation on any inputs: in numpy at first, and in machine code once that is worth compiling."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from equations.model import tree
from equations.model.domain import IS_SOUND, SOUND_IN_WORDS
from equations.model.program import HAS_UNDECIDED, UNDECIDED, Program, scalar_programs, worth_fixing
from equations.model.record import Record
from equations.model.tree import Floats
from equations.runtime.arrays import Batch
from equations.runtime.dispatch import MODES, DomainError, Outside

# Work is counted in points: numpy's cost for one call is that of this many, whatever the form.
_POINTS_PER_CALL = 1000
# numpy takes about as long over this many points as compiling does.
POINTS_BEFORE_COMPILING = 300_000
_NUMPY_CHUNK = 8192


def _compiler() -> ModuleType | None:
    """None where machine code cannot run: without llvmlite, or where executable memory is denied."""
    try:
        from llvmlite.binding import check_jit_execution

        check_jit_execution()
    except (ImportError, OSError):
        return None
    from equations.runtime.native import machine

    return machine


class Evaluator:
    """It counts work and not time, so that a program takes the same path, to the same bits, in every run."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._points_left = POINTS_BEFORE_COMPILING if record.form.is_compilable else math.inf
        self._compiled: dict[Hashable, Callable[..., int] | None] = {}

    def evaluate(self, arguments: Sequence[Any], outside: Outside) -> Any:
        """The general path behind a function: one argument per input, of any kind."""
        form = self._record.form
        batch = Batch.of(form.inputs, arguments)
        return batch.shaped(self.values(batch, outside), form.output.name)

    def values(self, batch: Batch, outside: Outside) -> Floats:
        if not isinstance(outside, str) or outside not in MODES:
            raise ValueError(f"outside must be one of {', '.join(map(repr, MODES))}, not {outside!r}")
        checked = outside != "extrapolate"
        self._points_left -= batch.size + _POINTS_PER_CALL
        out = np.empty(batch.size)
        found = self._with_machine_code(out, batch, checked) if self._points_left < 0 < batch.size else None
        if found is None:
            self._with_numpy(batch.values, out, checked)
        elif checked and found & HAS_UNDECIDED:
            rows = np.flatnonzero(out == UNDECIDED)
            out[rows] = self._with_numpy(batch.rows(rows), np.empty(len(rows)), checked)
        if outside == "raise" and found != 0 and (refused := np.isnan(out)).any():
            reason = self.explain(batch.rows([np.argmax(refused)]))[0]
            position = batch.position(refused, "are outside the domain")
            raise DomainError(f"{self._record.name}: {reason}{position}")
        return out

    def explain(self, refused: Mapping[str, Floats]) -> list[str]:
        """Why each of these points is refused."""
        form, reasons = self._record.form, self._record.domain.reasons(refused)
        if unexplained := [row for row, reason in enumerate(reasons) if not reason]:
            points = {name: values[unexplained] for name, values in refused.items()}
            results = np.broadcast_to(self._record.predict(points), len(unexplained))
            for row, result in zip(unexplained, results, strict=True):
                state = ", ".join(f"{v.name} = {v.argument(refused[v.name][row])}" for v in form.inputs)
                reasons[row] = (
                    f"at {state} the formula gives {form.output.name} = {result:.6g},"
                    f" which must be {SOUND_IN_WORDS}"
                )
        return reasons

    def explain_one(self, state: Sequence[float]) -> str:
        """Why one refused state is refused, with a choice given as its index."""
        columns = np.array(state, dtype=float)[:, np.newaxis]
        return self.explain(dict(zip(self._record.form.input_names, columns, strict=True)))[0]

    def scalar_functions(self) -> dict[str, Callable[..., float]]:
        """`scalar_programs` as machine code; none where that cannot run."""
        if not (machine := _compiler()):
            return {}
        programs = scalar_programs(self._record)
        return {name: machine.scalar_function(program.checking_state()) for name, program in programs.items()}

    def _with_machine_code(self, out: Floats, batch: Batch, checked: bool) -> int | None:
        """The loop's flags, 0 if every point is answered; None if there is no machine code."""
        fixed = worth_fixing(self._record, batch.values)
        free = [x for name, x in batch.values.items() if name not in fixed]
        are_arrays = [type(x) is not float for x in free]
        key = checked, *are_arrays, *fixed.items()
        if key not in self._compiled:
            machine, program = _compiler(), Program.of(self._record, fixed)
            program = program.checking_all() if checked else program
            self._compiled[key] = machine.array_function(program, are_arrays) if machine else None
        fill = self._compiled[key]
        return None if fill is None else fill(out, *free)

    def _with_numpy(self, values: Mapping[str, Any], out: Floats, checked: bool) -> Floats:
        for start in range(0, len(out), _NUMPY_CHUNK):
            chunk = slice(start, start + _NUMPY_CHUNK)
            points = {name: x if isinstance(x, float) else x[chunk] for name, x in values.items()}
            value = self._record.predict(points)
            if checked:
                good = self._record.domain.contains(points) & tree.evaluate(IS_SOUND, {"value": value})
                value = np.where(good, value, np.nan)
            out[chunk] = value
        return out
