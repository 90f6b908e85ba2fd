"""The shear waves of a slit whose walls have any friction, and what a laterally periodic box lacks of them.

Across the slit a wave is cos(q z) or sin(q z), with the q that Navier's slip condition allows. Waves that
also move fluid across the slit are given the same q, which is exact for slippery walls and, for the long
waves that matter, within 2 % for walls with no slip.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expn

from .backend import Array
from .finite_size import still_to_come

SLIP_LIMITS = 0.01, 1e6


class Modes(NamedTuple):
    """The shapes of flow across a slit, from the most uniform on."""

    q2: Array  # squared wave numbers
    uniform: Array  # each one's share of a uniform flow
    at_wall: Array  # its square at a wall, over its mean square


def modes(H: float, slip: float, count: int) -> Modes:
    """The roots of q H = n pi + 2 atan(1 / (q slip)), by Newton's method."""
    n = np.arange(count)
    q = np.where(n, n * np.pi / H, 1 / math.sqrt(H * slip / 2 + (H / np.pi) ** 2))
    for _ in range(6):
        q = q - (q * H - n * np.pi - 2 * np.arctan2(1, q * slip)) / (H + 2 * slip / (1 + (q * slip) ** 2))
    phase, sign = q * H / 2, 1 - 2 * (n % 2)
    mean_square = (1 + sign * np.sin(2 * phase) / (2 * phase)) / 2
    uniform = (sign > 0) * (np.sin(phase) / phase) ** 2 / mean_square
    return Modes(q**2, uniform, (1 + sign * np.cos(2 * phase)) / 2 / mean_square)


def slip_length(H: float, spreading: float, frame: float, lags: Array, forgotten: Array) -> float:
    """The slip that best explains how the centre of mass changes its velocity.

    `forgotten` is half the mean squared change over each of these numbers of frames, over the velocity's
    variance at equilibrium. Velocities are means over a frame.
    """

    def misfit(log_slip: float) -> float:
        q2, uniform, _ = modes(H, math.exp(log_slip), 64)
        decay = spreading * q2 * frame
        # The series keeps its digits where the walls hardly brake.
        variance = np.where(
            decay < 1e-3, 1 - decay / 3 + decay**2 / 12, 2 * (decay + np.expm1(-decay)) / decay**2
        )
        kept = (np.expm1(-decay) / decay) ** 2 * np.exp(-np.outer(lags - 1, decay))
        return float(np.sum(np.log((variance - kept) @ uniform / np.maximum(forgotten, 1e-12)) ** 2))

    # Walls that stop the flow within a frame also leave little change, so there can be two minima.
    grid = np.log(np.geomspace(*SLIP_LIMITS, 13))
    best = int(np.argmin([misfit(point) for point in grid]))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    return math.exp(minimize_scalar(misfit, bounds=bounds, options={"xatol": 2e-3}).x)


class Missing(NamedTuple):
    """Sums of 1 / k**2 over waves, per area. Times T / (rho H spreading), each is a diffusion coefficient."""

    lowest: float  # the infinite slit's less the box's, for the most uniform shape
    others: float  # the same for the other shapes
    layers: float  # the part of the box's that is uniform along the walls
    at_wall: float  # of the most uniform shape


def missing_waves(width: float, depth: float, H: float, slip: float, spread: float) -> Missing:
    """The box's motion is relative to its centre of mass, over lags in which momentum spreads over an area of
    `spread` to twice that."""
    # Box and slit agree until momentum has spread over this area; starting there makes the sums finite.
    early = width * depth / 400
    reach = math.sqrt(12 / early)
    kx, ky = (2 * np.pi / side * np.arange(int(reach * side / (2 * np.pi)) + 1) for side in (width, depth))
    q2, uniform, at_wall = modes(H, slip, int(reach * H / np.pi) + 1)
    along = (kx[:, None] ** 2 + ky**2).reshape(-1, 1)
    copies = np.outer(1 + (kx > 0), 1 + (ky > 0)).reshape(-1, 1)
    k2 = along + q2
    in_plane = 1 - along / (2 * k2)  # the share of a transverse wave along x
    in_plane[:, 0] = 0.5  # the most uniform shape cannot move fluid across the slit
    in_plane[0] = 1 - uniform
    box = copies * in_plane * (np.exp(-early * k2) - still_to_come(spread * k2)) / (k2 * width * depth)
    lacking = (expn(1, early * q2) + expn(2, early * q2) * (q2 > q2[0])) / (8 * np.pi) - box.sum(axis=0)
    return Missing(float(lacking[0]), float(lacking[1:].sum()), float(box[0].sum()), float(at_wall[0]))
