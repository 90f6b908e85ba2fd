"""Molecular flow by test particles, which never meet each other."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..checks import check_range
from ..kernels import cached_njit
from .flight import Molecule, emitted, fly
from .parts import Part, area, table_of

_HITS_PER_ROUND = 2_000_000  # between chances to stop or interrupt
MAX_HITS = 10**11


class Transmission(NamedTuple):
    """The share of the molecules entering a line that pass through it."""

    probability: float
    stderr: float
    area: (
        float  # the entrance's; times the probability and a quarter of the mean speed, it is the conductance
    )
    molecules: int
    hits: int


@cached_njit(nogil=True, error_model="numpy")
def _trace(sections: Any, accommodation: float, sticking: float, rng: Any) -> tuple[int, int, int]:
    """How many molecules went in, how many through, and their hits."""
    entrance, molecules, through, hits = sections[0], 0, 0, 0
    while hits + molecules < _HITS_PER_ROUND:
        if entrance["radius"]:
            core2 = entrance["core"] ** 2
            r, angle = (
                math.sqrt(core2 + rng.random() * (entrance["radius"] ** 2 - core2)),
                2 * math.pi * rng.random(),
            )
            place = r * math.cos(angle), r * math.sin(angle), 0.0
        else:
            place = (
                (2 * rng.random() - 1) * entrance["half_width"],
                (2 * rng.random() - 1) * entrance["half_height"],
                0.0,
            )
        entering = Molecule(0, place, emitted((0.0, 0.0, 1.0), rng))
        leaving, its_hits, _ = fly(sections, entering, math.inf, accommodation, sticking, rng)
        molecules, through, hits = molecules + 1, through + (leaving.velocity[2] > 0), hits + its_hits
    return molecules, through, hits


def transmission(
    parts: Part | Sequence[Part],
    *,
    accommodation: float = 1.0,
    sticking: float = 1.0,
    target_error: float = 0.001,
    max_hits: int = 10**9,
    seed: int = 0,
) -> Transmission:
    """Trace molecules from a reservoir through these parts, until the relative error or the hits are reached.

    The share `accommodation` leaves a wall diffusely, and the rest is mirrored. With `sticking` below 1 the
    far end is a pump's mouth, which takes that share and returns the rest diffusely.
    """
    sections = table_of(parts)
    accommodation, sticking = (
        check_range("accommodation", accommodation, 0.01, 1),
        check_range("sticking", sticking, 1e-6, 1),
    )
    check_range("target_error", target_error, 1e-5, 0.5)
    check_range("max_hits", max_hits, 1, MAX_HITS, whole=True)
    check_range("seed", seed, 0, 2**64, whole=True)
    rng, counts = np.random.default_rng(seed), np.zeros(3, np.int64)
    while True:
        counts += _trace(sections, accommodation, sticking, rng)
        molecules, through, hits = counts.tolist()
        share = through / molecules
        # With none through, the error is that of one.
        stderr = math.sqrt(max(through, 1) * (1 - share)) / molecules
        if stderr <= target_error * share or hits + molecules >= max_hits:
            return Transmission(share, stderr, area(sections[0], 0), molecules, hits)
