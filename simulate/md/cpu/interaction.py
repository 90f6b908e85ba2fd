"""The pair potential as the kernels read it, with lengths in the x axis' fixed units."""

from typing import Any, NamedTuple

import numpy as np

from ...kernels import inlined
from ..backend import Setup
from ..potential import Exponent, prefactor
from ..species import Coefficients
from .clusters import PER_ROW, RANGE, Clusters, Singles, aligned, separations
from .vectors import TILE, load_tile, splat_tile

SCALE2, RATIO, NEAR2, NEAR_INVERSE, PLATEAU, DEPTH, PULL, SHIFT, WEIGHT, REACH2 = range(10)
_CONSTANTS = len(Coefficients._fields) + 1


class Interaction(NamedTuple):
    """numba compiles each pattern of None on its own."""

    exponent: Exponent
    stretch: tuple[np.float32, np.float32] | None
    mass: float | None  # a solute's
    sigma: float
    energy: float  # C
    virial: float  # C lambda_r
    cutoff: float
    skin: float
    reach: float  # of the list, between two solvent particles
    girth: float  # what each solute adds to that, at most
    solvent: tuple[np.float32, ...]  # the constants of one species, which stay in registers
    # (a row's solutes, a cluster's solutes, constants, TILE): a mixture looks its lanes' constants up.
    constants: Singles
    # Taken from each lane's reach, and infinite where it holds no pair: in a cluster's tile with itself, then
    # in its other tiles; first for cluster 0, which may have empty slots, then for the rest.
    exclusions: Singles


def interaction(setup: Setup, skin: float = 0.0) -> Interaction:
    """The constants for this set-up."""
    (width, depth, height), lambda_r = setup.box, setup.lambda_r
    sigma, pairs = RANGE / width, setup.coefficients
    reach = np.sqrt(pairs.near2) + skin
    scaled = pairs._replace(scale2=pairs.scale2 * sigma**2, near2=pairs.near2 * sigma**2)
    i, j = np.divmod(np.arange(16), 4)
    rows, clusters = (1 << PER_ROW, 16) if setup.solute else (1, 1)
    own, other = np.arange(rows)[:, None, None] >> i[:TILE] & 1, np.arange(clusters)[:, None] >> j[:TILE] & 1
    constants = aligned((rows, clusters, _CONSTANTS, TILE), np.float32)
    constants[:] = np.stack([matrix[own, other] for matrix in (*scaled, (reach * sigma) ** 2)], axis=2)
    filled = i >= -setup.n_particles % 4
    return Interaction(
        exponent=Exponent.of(lambda_r),
        stretch=None if width == depth == height else (np.float32(depth / width), np.float32(height / width)),
        mass=float(setup.solute.mass_ratio) if setup.solute else None,
        sigma=sigma,
        energy=prefactor(lambda_r),
        virial=prefactor(lambda_r) * lambda_r,
        cutoff=float(setup.cutoff),
        skin=skin,
        reach=reach[0, 0],
        girth=max(reach[0, 1] - reach[0, 0], (reach[1, 1] - reach[0, 0]) / 2, 0.0),
        solvent=tuple(constants[0, 0, :, 0]),
        constants=constants,
        exclusions=np.where([filled & (j > i), filled, j > i, i >= 0], 0, np.inf).astype(np.float32),
    )


@inlined
def row_kinds(clusters: Clusters, i: int, row: int, mass: Any) -> Any:
    """Where a row's part of the constants starts."""
    if mass is None:
        return 0
    return (np.int64(clusters.solutes[np.uint64(i)]) >> PER_ROW * row & (1 << PER_ROW) - 1) * 16


@inlined
def tile_kinds(clusters: Clusters, kinds: int, j: int, mass: Any) -> int:
    """Where the constants of that row's tile with cluster j are."""
    if mass is None:
        return 0
    return (kinds + clusters.solutes[np.uint64(j)]) * (_CONSTANTS * TILE)


@inlined
def _look_up(pair: Interaction, kinds: int, which: int, mass: Any) -> Any:
    if mass is None:
        return splat_tile(pair.solvent[which])
    return load_tile(pair.constants, kinds + TILE * which)


@inlined
def constant(pair: Interaction, kinds: int, which: int) -> Any:
    """One constant for each lane of a tile."""
    return _look_up(pair, kinds, which, pair.mass)


@inlined
def exclusions(pair: Interaction, i: int, row: int) -> Any:
    """For a row's tile with its own cluster, and for its other tiles."""
    at = 32 * min(i, 1) + TILE * row
    return load_tile(pair.exclusions, at), load_tile(pair.exclusions, at + 16)


@inlined
def tile(own: Any, fixed: Any, j: int, pair: Interaction) -> Any:
    """j, the three separations and r**2."""
    dx, dy, dz = separations(own, fixed, j, pair.stretch)
    return np.int64(j), dx, dy, dz, dx * dx + (dy * dy + dz * dz)
