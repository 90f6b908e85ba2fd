"""The two passes over the pair list: forces on every step; energy, stress and heat flux when sampled."""

from typing import Any, NamedTuple

import numpy as np

from ..backend import HEAT, KINETIC, PAIRS, POTENTIAL, STRESS, Setup
from ..potential import Exponent, powers, prefactor
from .clusters import PER_ROW, RANGE, ROWS, Clusters, Singles, inlined, kernel, load_four, separations, spread
from .vectors import (
    TILE,
    align_spills,
    double_to_single,
    keep,
    load,
    load_tile,
    multiply_add,
    prefetch,
    shuffler,
    single_to_double,
    splat,
    splat_tile,
    store,
    total,
)


class Interaction(NamedTuple):
    """The potential in the x axis' fixed units."""

    exponent: Exponent
    stretch: tuple[np.float32, np.float32] | None
    sigma: float
    sigma2: np.float32
    ratio: np.float32  # 6 / lambda_r
    shift: np.float32  # u(cutoff) / C
    energy: float  # C
    virial: float  # C lambda_r
    # The cutoff**2 of each lane, or 0 where it holds no pair: in a cluster's tile with itself, then in its
    # other tiles; first for cluster 0, which may have empty slots, then for the rest.
    cutoffs2: Singles


def interaction(setup: Setup) -> Interaction:
    """The constants for this set-up."""
    (width, depth, height), lambda_r = setup.box, setup.lambda_r
    sigma = RANGE / width
    i, j = np.divmod(np.arange(16), 4)
    filled = i >= -setup.n_particles % 4
    return Interaction(
        Exponent.of(lambda_r),
        None if width == depth == height else (np.float32(depth / width), np.float32(height / width)),
        sigma,
        np.float32(sigma**2),
        np.float32(6 / lambda_r),
        np.float32(setup.cutoff**-lambda_r - setup.cutoff**-6.0),
        prefactor(lambda_r),
        prefactor(lambda_r) * lambda_r,
        np.array([filled & (j > i), filled, j > i, i >= 0]) * np.float32((sigma * setup.cutoff) ** 2),
    )


_transpose = shuffler(4 * (lane % 4) + lane // 4 for lane in range(16))
_joined = shuffler(range(16))  # as many tiles as make sixteen lanes
_low_halves, _high_halves = (shuffler([*range(s, s + 8), *range(s + 16, s + 24)]) for s in (0, 8))
_even_fours, _odd_fours = (shuffler(s + 8 * (lane // 4) + lane % 4 for lane in range(16)) for s in (0, 4))


@inlined
def _collect(low: Any, high: Any, reaction: Any, offset: int) -> Any:
    """One axis of a cluster's force as abcd four times, from its rows' turns and all its turns as j."""
    zero = splat_tile(np.float32(0))
    net = _transpose(low, high) - _joined(load_tile(reaction, offset), zero)
    store(reaction, offset, zero)
    return net


@inlined
def _fold(x: Any, y: Any, z: Any) -> Any:
    """Sum each axis' four groups into the cluster layout."""
    zero = splat(np.float32(0))
    xy, z0 = _low_halves(x, y) + _high_halves(x, y), _low_halves(z, zero) + _high_halves(z, zero)
    return _even_fours(xy, z0) + _odd_fours(xy, z0)


@inlined
def _tile(own: Any, fixed: Any, j: int, pair: Interaction) -> Any:
    """j, the three separations and r**2."""
    dx, dy, dz = separations(own, fixed, j, pair.stretch)
    return np.int64(j), dx, dy, dz, dx * dx + (dy * dy + dz * dz)


@inlined
def _inverse(r2: Any, cutoff2: Any, pair: Interaction) -> Any:
    return keep(r2 < cutoff2, pair.sigma2 / r2)


@inlined
def _terms(inverse: Any, pair: Interaction) -> Any:
    """u / C and f / (C lambda_r r)."""
    repulsion, attraction = powers(inverse, pair.exponent.whole, pair.exponent.root, pair.exponent.real)
    return repulsion - attraction, (repulsion - attraction * pair.ratio) * inverse


_CACHED_CLUSTERS = 3000  # a box with more outgrows the core's cache


@inlined
def _prefetch_partners(clusters: Clusters, i: int) -> None:
    """Partners lie in this slab and the next two, and each is first met from up to two columns before it."""
    for slab in range(3):
        j = min(i + slab * clusters.per_slab + 3 * clusters.per_column, len(clusters.fixed) - 1)
        prefetch(clusters.fixed, 16 * j)
        for axis in range(3):
            prefetch(clusters.reaction, TILE * (3 * j + axis))


@inlined
def _cutoffs2(pair: Interaction, i: int, row: int) -> Any:
    """For a row's tile with its own cluster, and for its other tiles."""
    at = 32 * min(i, 1) + TILE * row
    return load_tile(pair.cutoffs2, at), load_tile(pair.cutoffs2, at + 16)


@inlined
def _row_forces(clusters: Clusters, partners: Any, pair: Interaction, i: int, row: int) -> Any:
    """The forces on a row, still by lane. Those on its partners go into `reaction`."""
    fixed, reaction, first = clusters.fixed, clusters.reaction, clusters.first[np.uint64(ROWS * i + row)]
    own, (within, cutoff2) = spread(fixed, i, row), _cutoffs2(pair, i, row)
    fx = fy = fz = splat_tile(np.float32(0))
    # Three tiles are in flight, to hide the latency of loads and division; the last two are wasted.
    current = _tile(own, fixed, i, pair)
    following = _tile(own, fixed, partners[np.uint64(first + 1)], pair)
    inverse = _inverse(current[4], within, pair)
    for k in range(first + 2, clusters.first[np.uint64(ROWS * i + row + 1)] + 2):
        j, dx, dy, dz, _ = current
        current, following = following, _tile(own, fixed, partners[np.uint64(k)], pair)
        next_inverse = _inverse(current[4], cutoff2, pair)
        f, inverse = _terms(inverse, pair)[1], next_inverse
        fx, fy, fz = multiply_add(f, dx, fx), multiply_add(f, dy, fy), multiply_add(f, dz, fz)
        at = 3 * TILE * j
        store(reaction, at, multiply_add(f, dx, load_tile(reaction, at)))
        store(reaction, at + TILE, multiply_add(f, dy, load_tile(reaction, at + TILE)))
        store(reaction, at + 2 * TILE, multiply_add(f, dz, load_tile(reaction, at + 2 * TILE)))
    return fx, fy, fz


@kernel
def forces(clusters: Clusters, partners: Any, pair: Interaction) -> None:
    """Fill `clusters.force`. Partners come later than i, so i's force is complete after its turn."""
    align_spills()
    reaction, zero = clusters.reaction, splat_tile(np.float32(0))
    for i in range(len(reaction)):
        if len(reaction) > _CACHED_CLUSTERS:
            _prefetch_partners(clusters, i)
        low = high = zero, zero, zero
        for row in range(ROWS - 1, -1, -1):
            low, high = _row_forces(clusters, partners, pair, i, row), low
        net = _fold(
            _collect(low[0], high[0], reaction, 3 * TILE * i),
            _collect(low[1], high[1], reaction, 3 * TILE * i + TILE),
            _collect(low[2], high[2], reaction, 3 * TILE * i + 2 * TILE),
        )
        store(clusters.force, 16 * i, net * (pair.virial / pair.sigma))


_FLUSH = 16  # rows summed in float32 before the sums go to float64


@kernel
def _add_kinetic_fluxes(velocity: Any, sample: Any) -> None:
    xx = yy = zz = xy = xz = yz = jx = jy = jz = splat_tile(0.0)
    for c in range(len(velocity)):
        vx, vy, vz = (
            load_four(velocity, 16 * c),
            load_four(velocity, 16 * c + 4),
            load_four(velocity, 16 * c + 8),
        )
        v2 = vx * vx + vy * vy + vz * vz
        xx, yy, zz = xx + vx * vx, yy + vy * vy, zz + vz * vz
        xy, xz, yz = xy + vx * vy, xz + vx * vz, yz + vy * vz
        jx, jy, jz = jx + v2 * vx, jy + v2 * vy, jz + v2 * vz
    sample[KINETIC] += total(xx + yy + zz) / (2 * PER_ROW)
    for column, part in enumerate((xx, yy, zz, xy, xz, yz)):
        sample[STRESS + column] += total(part) / PER_ROW
    for column, part in enumerate((jx, jy, jz)):
        sample[HEAT + column] += total(part) / (2 * PER_ROW)


@kernel
def add_fluxes(clusters: Clusters, partners: Any, pair: Interaction, speeds: Any, sample: Any) -> None:
    """Add the fluid's energies, stress and heat flux to a sample. `speeds` is float32 scratch."""
    align_spills()
    fixed, zero, one = clusters.fixed, splat_tile(np.float32(0)), splat_tile(np.float32(1))
    for c in range(len(fixed)):
        store(speeds, 16 * c, double_to_single(load(clusters.velocity, 16 * c)))
    # Brings f r r to the units of u, with both in units of C.
    to_energy = np.float32(pair.virial / pair.energy / pair.sigma2)
    for start in range(0, ROWS * len(fixed), _FLUSH):
        energy = count = xx = yy = zz = xy = xz = yz = jx = jy = jz = zero
        for turn in range(start, min(start + _FLUSH, ROWS * len(fixed))):
            i, row = turn // ROWS, turn % ROWS
            own, speed = spread(fixed, i, row), spread(speeds, i, row)
            within, cutoff2 = _cutoffs2(pair, i, row)
            following = _tile(own, fixed, i, pair)
            next_inverse = _inverse(following[4], within, pair)
            for k in range(clusters.first[turn] + 1, clusters.first[turn + 1] + 1):
                (j, dx, dy, dz, _), inverse = following, next_inverse
                following = _tile(own, fixed, partners[np.uint64(k)], pair)
                next_inverse, inside = _inverse(following[4], cutoff2, pair), zero < inverse
                u, f = _terms(inverse, pair)
                u, f = keep(inside, u - pair.shift), f * to_energy
                fx, fy, fz = f * dx, f * dy, f * dz
                wx = speed[0] + load_four(speeds, 16 * j)
                wy = speed[1] + load_four(speeds, 16 * j + 4)
                wz = speed[2] + load_four(speeds, 16 * j + 8)
                work = fx * wx + fy * wy + fz * wz
                energy, count = energy + u, count + keep(inside, one)
                xx, yy, zz = xx + fx * dx, yy + fy * dy, zz + fz * dz
                xy, xz, yz = xy + fx * dy, xz + fx * dz, yz + fy * dz
                jx, jy, jz = jx + u * wx + work * dx, jy + u * wy + work * dy, jz + u * wz + work * dz
        sample[POTENTIAL] += pair.energy * total(energy)
        sample[PAIRS] += total(single_to_double(count))
        for column, part in enumerate((xx, yy, zz, xy, xz, yz)):
            sample[STRESS + column] += pair.energy * total(part)
        for column, part in enumerate((jx, jy, jz)):
            sample[HEAT + column] += pair.energy * total(part) / 2
    _add_kinetic_fluxes(clusters.velocity, sample)
