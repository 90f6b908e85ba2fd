"""An equation on arrays: in numpy at first, and in machine code once that is worth compiling."""

import math
from collections.abc import Callable, Hashable

import numpy as np

from equations.model.program import Program, worth_fixing
from equations.model.record import Record
from equations.model.tree import Floats
from equations.runtime.arrays import Batch

# Work is counted in points: numpy's cost for one call is that of this many, whatever the form.
_POINTS_PER_CALL = 1000
# numpy takes about as long over this many points as compiling does.
POINTS_BEFORE_COMPILING = 300_000
_NUMPY_CHUNK = 8192


class Filler:
    """It counts work and not time, so that a program takes the same path, to the same bits, in every run."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._points_left = POINTS_BEFORE_COMPILING if record.form.is_compilable else math.inf
        self._kernels: dict[Hashable, Callable[..., int]] = {}

    def __call__(self, batch: Batch, checked: bool) -> tuple[Floats, bool]:
        """The value at each point, and whether any is NaN, as a refused one is if `checked`."""
        out = np.empty(batch.size)
        self._points_left -= batch.size + _POINTS_PER_CALL
        if self._points_left < 0 < batch.size:
            return out, self._with_machine_code(out, batch, checked)
        return out, self._with_numpy(out, batch, checked)

    def _with_machine_code(self, out: Floats, batch: Batch, checked: bool) -> bool:
        fixed = worth_fixing(self._record, batch.values)
        free = [x for name, x in batch.values.items() if name not in fixed]
        are_arrays = [type(x) is not float for x in free]
        key = checked, *are_arrays, *fixed.items()
        if key not in self._kernels:
            from equations.runtime.native.machine import array_function

            self._kernels[key] = array_function(Program.of(self._record, fixed), are_arrays, checked)
        return bool(self._kernels[key](out, batch.size, *free))

    def _with_numpy(self, out: Floats, batch: Batch, checked: bool) -> bool:
        for start in range(0, batch.size, _NUMPY_CHUNK):
            chunk = slice(start, start + _NUMPY_CHUNK)
            values = {name: x if isinstance(x, float) else x[chunk] for name, x in batch.values.items()}
            value = self._record.predict(values)
            if checked:
                good = self._record.domain.contains(values) & (value >= 0) & (value < math.inf)
                value = np.where(good, value, np.nan)
            out[chunk] = value
        return bool(np.isnan(out).any())
