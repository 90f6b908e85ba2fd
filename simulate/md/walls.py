"""Two rigid honeycomb sheets, and the field that they exert on the fluid.

Near a sheet the field is the 12-6 sum over all its atoms, from a table of cubic splines. Further out the
lattice no longer shows, and it is the 10-4 potential (W. A. Steele, Surf. Sci. 36, 317, 1973). A series in
the lattice's harmonics would not do: over an open lattice it leaves a bottomless hole in each hexagon.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray
from scipy.ndimage import spline_filter1d
from scipy.special import erfc

from ..checks import check_range

_NODES = 24  # along each side of the lattice's cell; a multiple of 3, so that the atoms lie on nodes
_ROW, _LAYER = _NODES + 3, (_NODES + 3) ** 2  # with the nodes that a spline reads past the cell
_LAYERS_PER_SIGMA = 64
_SMOOTH = 1e-5  # a ripple in the energy below this is left out
_CEILING = 1e4  # energies beyond this are flattened, or the splines would ring round each atom


class Field(NamedTuple):
    """A slit as the kernels read it."""

    gap: float
    sigma2: float
    strength: float  # 2 pi epsilon sigma**2 times the atoms per area
    nodes_per_x: float
    nodes_per_y: float
    table: NDArray[np.float32]  # spline coefficients, flat, by height and then along the two lattice vectors


@dataclass(frozen=True)
class Slit:
    """A slit of width H: the distance between the sheets, less one fluid-wall sigma."""

    H: float
    bond: float = 0.25
    sigma_wall: float = 0.6
    epsilon_wall: float = 0.08

    def __post_init__(self) -> None:
        limits = {"H": (1.5, 1000), "bond": (0.05, 0.7), "sigma_wall": (0.2, 2), "epsilon_wall": (1e-6, 10)}
        for name, (low, high) in limits.items():
            check_range(name, getattr(self, name), low, high)

    @property
    def sigma(self) -> float:
        """The fluid-wall sigma, by the Lorentz rule."""
        return (1 + self.sigma_wall) / 2

    @property
    def gap(self) -> float:
        """The distance between the sheets."""
        return self.H + self.sigma

    @property
    def cell(self) -> tuple[float, float]:
        """The rectangle of four atoms that tiles a sheet; a hexagon's centre is at the origin."""
        return math.sqrt(3) * self.bond, 3 * self.bond

    @property
    def well_depth(self) -> float:
        """Of one sheet's 10-4 potential. Over an open lattice the hexagons' centres are deeper."""
        return 0.6 * self._strength

    @property
    def _strength(self) -> float:
        return 2 * math.pi * math.sqrt(self.epsilon_wall) * self.sigma**2 * 4 / math.prod(self.cell)

    def field(self) -> Field:
        """The constants and the table that `wall_force` needs."""
        (width, length), table = self.cell, _table(self.bond, self.sigma, math.sqrt(self.epsilon_wall))
        return Field(self.gap, self.sigma**2, self._strength, _NODES / width, _NODES / length, table)


def _lattice_sums(bond: float, sigma: float, heights: NDArray[np.float64]) -> NDArray[np.float64]:
    """The energy over epsilon at each height and node: near atoms one by one, fading into a uniform sheet."""

    def energies(lateral2: Any) -> Any:
        attraction = (sigma**2 / np.maximum(np.add.outer(heights**2, lateral2), 0.01 * sigma**2)) ** 3
        return 4 * attraction * (attraction - 1)

    def nearness(lateral: Any) -> Any:
        return erfc((lateral / bond - 9) / 2) / 2

    # Each offset on the fine grid, out to 16 bonds, is that of one node from one atom of a sublattice.
    s, t = np.indices((22 * _NODES,) * 2).reshape(2, -1) - 11 * _NODES
    squares, which = np.unique(s * s + t * t - s * t, return_inverse=True)
    lateral2 = squares * 3 * (bond / _NODES) ** 2
    sublattice = np.array(
        [
            np.bincount(s % _NODES * _NODES + t % _NODES, layer[which])
            for layer in energies(lateral2) * nearness(np.sqrt(lateral2))
        ]
    ).reshape(-1, _NODES, _NODES)
    third = _NODES // 3
    atoms = sum(np.roll(sublattice, (shift, -shift), (1, 2)) for shift in (third, -third))
    lateral = bond * np.geomspace(1, 2000 / bond, 2000)
    rings = energies(lateral**2) * (1 - nearness(lateral)) * 2 * np.pi * lateral**2
    return atoms + 4 / (27**0.5 * bond**2) * np.trapezoid(rings, np.log(lateral))[:, None, None]


@lru_cache(maxsize=8)
def _table(bond: float, sigma: float, depth: float) -> NDArray[np.float32]:
    # The ripple has long died out at the top, where the splines' end condition does not hold.
    heights = np.arange(0, 4 * bond + sigma + 0.3, 1 / _LAYERS_PER_SIGMA)
    energy = depth * _lattice_sums(bond, sigma, heights)
    rippled = np.ptp(energy, axis=(1, 2)) > _SMOOTH * (1 + np.abs(energy).min(axis=(1, 2)))
    layers = min(np.flatnonzero(rippled).max(initial=0) + 4, len(heights) - 12)
    spline = spline_filter1d(_CEILING * np.arcsinh(energy / _CEILING), axis=0, mode="mirror")
    for axis in (1, 2):
        spline = spline_filter1d(spline, axis=axis, mode="grid-wrap")
    padded = np.pad(spline[[1, *range(layers)]], ((0, 0), (1, 2), (1, 2)), mode="wrap")
    return padded.astype(np.float32).ravel()


def as_slit(slit: Slit | float | None) -> Slit | None:
    """A width stands for a slit with the default walls."""
    return slit if isinstance(slit, Slit | None) else Slit(slit)


# The sums may fuse and regroup; the table's own float32 is coarser than that.
_quick = register_jitable(forceinline=True, fastmath={"contract", "reassoc"})
Four = tuple[Any, Any, Any, Any]


@_quick
def _weights(part: float) -> tuple[Four, Four]:
    """A cubic B-spline's, for value and slope, this part of the way from its second node to its third."""
    rest = 1 - part
    first, last = rest * rest / 2, part * part / 2
    values = (
        first * rest * (1 / 3),
        2 / 3 - last * (2 - part),
        2 / 3 - first * (2 - rest),
        last * part * (1 / 3),
    )
    return values, (-first, 3 * last - 2 * part, 2 * rest - 3 * first, last)


@_quick
def _dot(weights: Four, a: float, b: float, c: float, d: float) -> float:
    return weights[0] * a + weights[1] * b + weights[2] * c + weights[3] * d


@_quick
def _along_row(table: Any, at: Any, t: tuple[Four, Four]) -> tuple[float, float]:
    a, b = np.float64(table[at]), np.float64(table[at + np.uint64(1)])
    c, d = np.float64(table[at + np.uint64(2)]), np.float64(table[at + np.uint64(3)])
    return _dot(t[0], a, b, c, d), _dot(t[1], a, b, c, d)


@_quick
def _in_layer(table: Any, at: Any, s: tuple[Four, Four], t: tuple[Four, Four]) -> tuple[float, float, float]:
    """The value, and its slopes along s and t."""
    row = np.uint64(_ROW)
    a, b = _along_row(table, at, t), _along_row(table, at + row, t)
    c, d = _along_row(table, at + row + row, t), _along_row(table, at + row + row + row, t)
    return (
        _dot(s[0], a[0], b[0], c[0], d[0]),
        _dot(s[1], a[0], b[0], c[0], d[0]),
        _dot(s[0], a[1], b[1], c[1], d[1]),
    )


@_quick
def _rippled(field: Any, x: float, y: float, height: float) -> tuple[float, float, float, float]:
    along, across, up = x * field.nodes_per_x, y * field.nodes_per_y, abs(height) * _LAYERS_PER_SIGMA
    row, column, layer = math.floor(along - across), math.floor(along + across), int(up)
    s, t, z = _weights(along - across - row), _weights(along + across - column), _weights(up - layer)
    at, step = np.uint64(layer * _LAYER + int(row) % _NODES * _ROW + int(column) % _NODES), np.uint64(_LAYER)
    a, b = _in_layer(field.table, at, s, t), _in_layer(field.table, at + step, s, t)
    c, d = (
        _in_layer(field.table, at + step + step, s, t),
        _in_layer(field.table, at + step + step + step, s, t),
    )
    by_s, by_t = _dot(z[0], a[1], b[1], c[1], d[1]), _dot(z[0], a[2], b[2], c[2], d[2])
    by_height = _dot(z[1], a[0], b[0], c[0], d[0]) * math.copysign(_LAYERS_PER_SIGMA, height)
    u = _dot(z[0], a[0], b[0], c[0], d[0])
    return u, -(by_s + by_t) * field.nodes_per_x, (by_s - by_t) * field.nodes_per_y, -by_height


@register_jitable(forceinline=True)
def _sheet(field: Any, x: float, y: float, height: float) -> tuple[float, float, float, float]:
    if abs(height) * _LAYERS_PER_SIGMA < len(field.table) // _LAYER - 3:
        return _rippled(field, x, y, height)
    inverse = 1 / height
    s2 = field.sigma2 * inverse * inverse
    s4 = s2 * s2
    s10 = s4 * s4 * s2
    return field.strength * (0.4 * s10 - s4), 0.0, 0.0, 4 * field.strength * (s10 - s4) * inverse


@register_jitable(forceinline=True)
def wall_force(field: Any, x: float, y: float, z: float) -> tuple[float, float, float, float]:
    """(energy, fx, fy, fz) of one particle between the sheets at z = 0 and z = gap."""
    below = _sheet(field, x, y, z)
    above = _sheet(field, x, y, field.gap - z)
    return below[0] + above[0], below[1] + above[1], below[2] + above[2], below[3] - above[3]
