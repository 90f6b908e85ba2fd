"""Error bands: measured quantiles of ln(truth / prediction), regime by regime."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import NormalDist
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from equations.model import tree

LEVELS = (0.5, 0.68, 0.8, 0.9, 0.95, 0.99)

Ranges = Mapping[str, tuple[float | None, float | None]]


@lru_cache(maxsize=64)
def normal_score(level: float) -> float:
    """The half-width, in standard deviations, of a normal interval of this level."""
    return NormalDist().inv_cdf(0.5 + level / 2)


def check_level(level: object) -> None:
    if isinstance(level, bool) or not isinstance(level, int | float) or not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}")


def relative_width(level: float) -> float:
    """A normal band's width at this level, over its width at 95 %."""
    check_level(level)
    return normal_score(level) / normal_score(0.95)


_SCORES = (0.0, *map(normal_score, LEVELS))


def within(ranges: Ranges, values: Mapping[str, Any]) -> Any:
    """Where low < value <= high for every name in `ranges`; None leaves a side open."""
    inside = True
    for name, (low, high) in ranges.items():
        if low is not None:
            inside = inside & (values[name] > low)
        if high is not None:
            inside = inside & (values[name] <= high)
    return inside


@dataclass(frozen=True)
class Regime:
    """Ranges of the inputs and of the prediction ("value"), with the band's edges at each of LEVELS."""

    label: str
    ranges: Ranges
    rows: int
    low: tuple[float, ...]
    high: tuple[float, ...]

    def __post_init__(self) -> None:
        if not len(self.low) == len(self.high) == len(LEVELS):
            raise ValueError(f"a regime needs a low and a high edge for each of the levels {LEVELS}")
        sides = (side for pair in self.ranges.values() for side in pair if side is not None)
        for number in (*self.low, *self.high, *sides):
            tree.check_number(number)
        if max(self.low) > 0 or min(self.high) < 0:
            raise ValueError("a band must contain the prediction")

    def factors(self, level: float) -> tuple[float, float]:
        """What the prediction is multiplied by at the band's edges."""
        score = normal_score(level)
        # Past the last measured level the tails are taken to be normal.
        stretch = max(1.0, score / _SCORES[-1])
        low, high = (np.interp(score, _SCORES, (0.0, *edges)) * stretch for edges in (self.low, self.high))
        return float(np.exp(low)), float(np.exp(high))


@dataclass(frozen=True)
class Band:
    """A point belongs to the first regime whose ranges hold it, or else to the last."""

    basis: str
    regimes: tuple[Regime, ...]

    def __post_init__(self) -> None:
        if not self.regimes:
            raise ValueError("a band needs at least one regime")

    def regime_index(self, values: Mapping[str, Any]) -> NDArray[np.intp]:
        """For arrays of the inputs and of the prediction ("value"), each point's regime."""
        last = len(self.regimes) - 1
        # Arithmetic on bytes is several times as fast as assigning through a mask.
        index = np.full(np.shape(values["value"]), last, np.min_scalar_type(last))
        for position in reversed(range(last)):
            index -= (index - position) * within(self.regimes[position].ranges, values)
        return index.astype(np.intp)

    def interval(self, values: Mapping[str, Any], level: float) -> tuple[Any, Any]:
        """The band's edges, as floats if the prediction ("value") is one, or else as arrays."""
        check_level(level)
        factors, value = self._factors(level), values["value"]
        if isinstance(value, float):
            position, last = 0, len(self.regimes) - 1
            while position < last and not within(self.regimes[position].ranges, values):
                position += 1
            low, high = factors[position]
            # An extrapolated value may be negative, which swaps the edges.
            return (value * high, value * low) if value < 0 else (value * low, value * high)
        index = self.regime_index(values)
        lows, highs = (np.take(edge, index) * value for edge in zip(*factors, strict=True))
        return (np.minimum(lows, highs), np.maximum(lows, highs)) if np.any(value < 0) else (lows, highs)

    @cached_property
    def _factors(self) -> Callable[[float], list[tuple[float, float]]]:
        return lru_cache(maxsize=8)(lambda level: [regime.factors(level) for regime in self.regimes])

    def __reduce__(self) -> tuple[Any, ...]:
        return Band, (self.basis, self.regimes)

    def describe(self, level: float = 0.95) -> list[str]:
        """A line per regime."""
        edges = (100 * (np.array(regime.factors(level)) - 1) for regime in self.regimes)
        return [
            f"{regime.label}: {low:+.3g} % to {high:+.3g} % ({regime.rows:,} rows)"
            for regime, (low, high) in zip(self.regimes, edges, strict=True)
        ]

    def to_json(self) -> dict[str, Any]:
        return {"basis": self.basis, "regimes": [vars(regime) for regime in self.regimes]}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        regimes = (
            Regime(
                label=str(regime["label"]),
                ranges={name: (low, high) for name, (low, high) in regime["ranges"].items()},
                rows=int(regime["rows"]),
                low=tuple(regime["low"]),
                high=tuple(regime["high"]),
            )
            for regime in fields["regimes"]
        )
        return cls(str(fields["basis"]), tuple(regimes))
