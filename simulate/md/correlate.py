"""Mean squared displacements over many decades of lag, in fixed memory.

The same sums serve positions and the time integrals of velocity, stress and heat flux: half the slope of an
integral's mean squared displacement is exactly the trapezoidal Green-Kubo integral of its flux.
"""

import numpy as np

from ..kernels import cached_njit
from .backend import Array

_DEPTH, _LEVELS = 16, 20
# Level k keeps every 2**k-th frame. Lags 1 to 16, then eight per doubling.
LAGS = np.concatenate([np.arange(1, 9), *(np.arange(9, 17) << level for level in range(_LEVELS))])


@cached_njit(nogil=True, fastmath={"reassoc", "contract"})
def _accumulate(frames: Array, history: Array, seen: int, sums: Array) -> None:
    for number in range(seen, seen + len(frames)):
        frame = frames[number - seen]
        for level in range(_LEVELS):
            if number & ((1 << level) - 1):
                break
            kept = number >> level
            for lag in range(9 if level else 1, min(kept, _DEPTH) + 1):
                earlier, squares = history[level, (kept - lag) % _DEPTH], 0.0
                for channel in range(len(frame)):
                    squares += (frame[channel] - earlier[channel]) ** 2
                sums[0, 8 * level + lag - 1] += squares
                sums[1, 8 * level + lag - 1] += len(frame)
            newest = history[level, kept % _DEPTH]
            for channel in range(len(frame)):
                newest[channel] = frame[channel]


class Correlator:
    """Takes a series in pieces. With `step`, it is a flux sampled at that interval, and is integrated."""

    def __init__(self, step: float | None = None) -> None:
        self._step = step
        self._seen = 0
        self._history = self._integral = np.empty(0)

    def add(self, series: Array) -> Array:
        """What these frames add, by lag: the squared displacements of all channels, and their count."""
        sums = np.zeros((2, len(LAGS)))
        if not series.size:
            return sums
        frames = np.ascontiguousarray(series).reshape(len(series), -1)
        if not self._seen:
            self._history = np.zeros((_LEVELS, _DEPTH, frames.shape[1]))
            self._integral = np.zeros(frames.shape[1])
        if self._step:
            frames = self._integral + self._step * np.cumsum(frames, axis=0)
            self._integral = frames[-1].copy()
        _accumulate(frames, self._history, self._seen, sums)
        self._seen += len(frames)
        return sums
