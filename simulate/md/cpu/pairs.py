"""The two passes over the pair list: forces on every step; energy, stress and heat flux when sampled."""

from typing import Any, NamedTuple

import numpy as np

from ..backend import HEAT, KINETIC, PAIRS, POTENTIAL, STRESS, Setup
from ..potential import Exponent, powers, prefactor
from .clusters import RANGE, Clusters, Singles, inlined, kernel, separations, spread
from .vectors import (
    double_to_single,
    keep,
    load,
    load_four,
    multiply_add,
    prefetch,
    shuffler,
    single_to_double,
    splat,
    store,
    total,
)


class Interaction(NamedTuple):
    """The potential in the x axis' fixed units."""

    exponent: Exponent
    stretch: tuple[np.float32, np.float32] | None
    sigma: float
    sigma2: np.float32
    cutoff2: np.float32
    ratio: np.float32  # 6 / lambda_r
    shift: np.float32  # u(cutoff) / C
    energy: float  # C
    virial: float  # C lambda_r
    # Added to r**2 to put a lane out of range: in a cluster's tile with itself, then in its other tiles;
    # first for cluster 0, whose empty slots are excluded too, then for the rest.
    excluded: Singles


def interaction(setup: Setup) -> Interaction:
    """The constants for this set-up."""
    (width, depth, height), lambda_r = setup.box, setup.lambda_r
    sigma = RANGE / width
    i, j = np.divmod(np.arange(16), 4)
    empty = i < -setup.n_particles % 4
    return Interaction(
        Exponent.of(lambda_r),
        None if width == depth == height else (np.float32(depth / width), np.float32(height / width)),
        sigma,
        np.float32(sigma**2),
        np.float32((sigma * setup.cutoff) ** 2),
        np.float32(6 / lambda_r),
        np.float32(setup.cutoff**-lambda_r - setup.cutoff**-6.0),
        prefactor(lambda_r),
        prefactor(lambda_r) * lambda_r,
        np.array([empty | (j <= i), empty, j <= i, 0 * i], np.float32) * np.float32(1e30),
    )


_transpose = shuffler(4 * (lane % 4) + lane // 4 for lane in range(16))
_low_halves, _high_halves = (shuffler([*range(s, s + 8), *range(s + 16, s + 24)]) for s in (0, 8))
_even_fours, _odd_fours = (shuffler(s + 8 * (lane // 4) + lane % 4 for lane in range(16)) for s in (0, 4))


@inlined
def _collect(action: Any, reaction: Any, offset: int) -> Any:
    """One axis of a cluster's force as abcd four times, from its turn as i and all its turns as j."""
    net = _transpose(action, action) - load(reaction, offset)
    store(reaction, offset, splat(np.float32(0)))
    return net


@inlined
def _fold(x: Any, y: Any, z: Any) -> Any:
    """Sum each axis' four groups into the cluster layout."""
    zero = splat(np.float32(0))
    xy, z0 = _low_halves(x, y) + _high_halves(x, y), _low_halves(z, zero) + _high_halves(z, zero)
    return _even_fours(xy, z0) + _odd_fours(xy, z0)


@inlined
def _tile(own: Any, fixed: Any, j: int, excluded: Any, pair: Interaction) -> Any:
    """j, the three separations and r**2."""
    dx, dy, dz = separations(own, fixed, j, pair.stretch)
    return np.int64(j), dx, dy, dz, dx * dx + (dy * dy + (dz * dz + excluded))


@inlined
def _inverse(r2: Any, pair: Interaction) -> Any:
    return keep(r2 < pair.cutoff2, pair.sigma2 / r2)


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
            prefetch(clusters.reaction, 48 * j + 16 * axis)


@kernel
def forces(clusters: Clusters, partners: Any, pair: Interaction) -> None:
    """Fill `clusters.force`. Partners come later than i, so i's force is complete after its turn."""
    fixed, reaction, zero = clusters.fixed, clusters.reaction, splat(np.float32(0))
    for i in range(len(fixed)):
        own, row = spread(load(fixed, 16 * i)), 32 * min(i, 1)
        if len(fixed) > _CACHED_CLUSTERS:
            _prefetch_partners(clusters, i)
        fx = fy = fz = zero
        excluded = load(pair.excluded, row + 16)
        # Three tiles are in flight, to hide the latency of loads and division; the last two are wasted.
        current = _tile(own, fixed, i, load(pair.excluded, row), pair)
        following = _tile(own, fixed, partners[np.uint64(clusters.first[i] + 1)], excluded, pair)
        inverse = _inverse(current[4], pair)
        for k in range(clusters.first[i] + 2, clusters.first[i + 1] + 2):
            j, dx, dy, dz, _ = current
            current, following = following, _tile(own, fixed, partners[np.uint64(k)], excluded, pair)
            next_inverse = _inverse(current[4], pair)
            f, inverse = _terms(inverse, pair)[1], next_inverse
            fx, fy, fz = multiply_add(f, dx, fx), multiply_add(f, dy, fy), multiply_add(f, dz, fz)
            store(reaction, 48 * j, multiply_add(f, dx, load(reaction, 48 * j)))
            store(reaction, 48 * j + 16, multiply_add(f, dy, load(reaction, 48 * j + 16)))
            store(reaction, 48 * j + 32, multiply_add(f, dz, load(reaction, 48 * j + 32)))
        net = _fold(
            _collect(fx, reaction, 48 * i),
            _collect(fy, reaction, 48 * i + 16),
            _collect(fz, reaction, 48 * i + 32),
        )
        store(clusters.force, 16 * i, net * (pair.virial / pair.sigma))


_FLUSH = 16  # clusters summed in float32 before the sums go to float64


@kernel
def _add_kinetic_fluxes(velocity: Any, sample: Any) -> None:
    xx = yy = zz = xy = xz = yz = jx = jy = jz = splat(0.0)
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
    sample[KINETIC] += total(xx + yy + zz) / 8
    for column, part in enumerate((xx, yy, zz, xy, xz, yz)):
        sample[STRESS + column] += total(part) / 4
    for column, part in enumerate((jx, jy, jz)):
        sample[HEAT + column] += total(part) / 8


@kernel
def add_fluxes(clusters: Clusters, partners: Any, pair: Interaction, speeds: Any, sample: Any) -> None:
    """Add the fluid's energies, stress and heat flux to a sample. `speeds` is float32 scratch."""
    fixed, zero, one = clusters.fixed, splat(np.float32(0)), splat(np.float32(1))
    for c in range(len(fixed)):
        store(speeds, 16 * c, double_to_single(load(clusters.velocity, 16 * c)))
    # Brings f r r to the units of u, with both in units of C.
    to_energy = np.float32(pair.virial / pair.energy / pair.sigma2)
    for start in range(0, len(fixed), _FLUSH):
        energy = count = xx = yy = zz = xy = xz = yz = jx = jy = jz = zero
        for i in range(start, min(start + _FLUSH, len(fixed))):
            own, speed, row = spread(load(fixed, 16 * i)), spread(load(speeds, 16 * i)), 32 * min(i, 1)
            excluded, later = load(pair.excluded, row), load(pair.excluded, row + 16)
            for k in range(clusters.first[i], clusters.first[i + 1]):
                j, dx, dy, dz, r2 = _tile(own, fixed, partners[np.uint64(k)], excluded, pair)
                inside, excluded = r2 < pair.cutoff2, later
                u, f = _terms(_inverse(r2, pair), pair)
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
