"""An answer with its band."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

from equations.si.elementwise import Shaped


@dataclass(frozen=True, slots=True)
class Estimate:
    """`value` in the SI `unit`, and the band from `low` to `high` that is meant to hold it at `level`.

    The three are floats, arrays or Series, as the inputs were. `method` says how they were obtained.
    A refused state has NaN and a `reason`. `name` and `cas` are those of the substance that it is for.
    """

    value: Shaped
    low: Shaped
    high: Shaped
    unit: str
    method: str
    level: float = 0.95
    reason: Shaped = ""
    name: str = ""
    cas: str = ""

    def __float__(self) -> float:
        return float(self.value)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.value, dtype=dtype, copy=copy)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def __str__(self) -> str:
        value, low, high = (
            np.array2string(np.asarray(x), formatter={"float": "{:.4g}".format})
            for x in (self.value, self.low, self.high)
        )
        return f"{value} {self.unit} ({100 * self.level:g} % band: {low} to {high})"
