"""Numbers that vary with temperature, interpolated between nodes."""

import math
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Json, Values

_DECIMALS = 5  # The columns are logarithms and shares, and a file keeps no more of them.


class TemperatureTable:
    """Named columns at nodes evenly spaced in ln T. Beyond the first and last node they stay constant."""

    def __init__(self, coldest: float, hottest: float, **columns: Sequence[float] | Floats) -> None:
        self.coldest, self.hottest = float(coldest), float(hottest)
        self.columns = {
            name: np.array(column, dtype=float).round(_DECIMALS) for name, column in columns.items()
        }
        rows = np.array(list(self.columns.values()))
        if not (0 < coldest < hottest < math.inf and rows.shape[1] > 1 and np.isfinite(rows).all()):
            raise ValueError("a table needs rising temperatures and finite numbers")
        self._last = rows.shape[1] - 1
        self._per_log = self._last / math.log(hottest / coldest)
        self._arrays = list(zip(rows, np.diff(rows, append=0.0), strict=True))
        self._lists = [(values.tolist(), steps.tolist()) for values, steps in self._arrays]
        self._constant = [] if np.ptp(rows, axis=1).any() else rows[:, 0].tolist()

    def at(self, T: Values) -> list[Values]:
        """Each column's value. Those at a NaN are the first node's."""
        if type(T) is np.ndarray:
            position = np.fmin(np.fmax(np.log(T / self.coldest) * self._per_log, 0), self._last)
            nodes = position.astype(np.intp)
            position -= nodes
            return [values.take(nodes) + position * steps.take(nodes) for values, steps in self._arrays]
        if self._constant:
            return self._constant
        position = min(math.log(T / self.coldest) * self._per_log, self._last) if self.coldest < T else 0.0
        node = int(position)
        return [values[node] + (position - node) * steps[node] for values, steps in self._lists]

    def to_json(self) -> dict[str, Json]:
        columns = {name: column.tolist() for name, column in self.columns.items()}
        return {"coldest": self.coldest, "hottest": self.hottest, **columns}

    @classmethod
    def from_json(cls, fields: Mapping[str, Json], *names: str) -> Self:
        return cls(fields["coldest"], fields["hottest"], **{name: fields[name] for name in names})


def node_weights(T: Floats, nodes: Floats) -> Floats:
    """The matrix that takes values at the nodes to values at T, as a table does."""
    columns = [np.interp(np.log(T), np.log(nodes), unit) for unit in np.eye(len(nodes))]
    return np.array(columns).reshape(len(nodes), len(T)).T
