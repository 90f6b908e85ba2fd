"""The memory that the host and the kernels share.

Coordinates are integers, 2**32 to a box length. The 64 bits of a position are the unwrapped coordinate.
Its low 32 bits, the *site*, are the wrapped one, and their wrapping difference is the minimum image. The
lowest bit of a site's x is the particle's species.

Particles keep their order. Sites, neighbour lists and pair sums are indexed by *slot*, the order of the
cells, so that neighbouring threads read neighbouring sites.
"""

from typing import Any, NamedTuple

import numpy as np

from ..species import Coefficients

BOX_UNITS = 2.0**32
SHARED_PARTICLES = 4096  # Their sites fill the 48 KiB of shared memory that every GPU gives a block.
CHUNK = 4  # Partners read at once. Lists are padded to a multiple with the particle itself.

# Sums over a system are integers, whose atomic additions give the same result in any order.
SUM_SCALE = 2.0**26
MAX_ENERGY = 1e8  # More in one thread's particles means an overlap, and could overflow those sums.

SYSTEM = np.dtype(
    [
        # The replica.
        ("n", "i8"),
        ("freedoms", "i8"),
        ("seed", "u8"),
        ("n_solutes", "i8"),
        ("mass", "f8"),  # a solute's
        ("far_every", "i8"),
        ("unit", "f8", (3,)),  # the length of one step of a coordinate
        ("per_length", "f8", (3,)),  # its inverse
        # Where its part of each array starts.
        ("first", "i8"),
        ("first_cell", "i8"),
        ("first_list", "i8"),
        ("first_partner", "i8"),
        ("first_table", "i8"),
        # Pairs.
        ("pair_unit", "f4", (3,)),
        ("cutoff2", "f4"),
        ("power", "f4"),  # (lambda_r - 6) / 2
        *((name, "f4", (3,)) for name in Coefficients._fields),  # by the number of solutes in the pair
        ("energy_scale", "f8"),  # C
        ("force_scale", "f8"),  # C lambda_r
        # Neighbour lists.
        ("reach2", "f4"),  # (cutoff + skin)**2
        ("near_reach2", "f4", (3,)),
        ("half_skin2", "f4"),
        ("cells", "i4", (3,)),
        ("stencil", "i4"),  # how many cells away a partner can be
        ("lane_bits", "i4"),  # 2**lane_bits threads share a particle's partners
        ("capacity", "i4"),  # partners per thread, in whole chunks
        # Walls, as in `walls.Field`; a bulk system has no table.
        ("wall", "f8", (5,)),
        ("table_size", "i8"),
        # The order. Steps are numbered from 1 within it.
        ("dt", "f8"),
        ("T", "f8"),
        ("coupling", "f8"),  # 1 / tau**2 under Nose-Hoover, else 0
        ("langevin_every", "i8"),
        ("kept", "f8"),  # the share of a velocity that survives a Langevin kick
        ("recentre_every", "i8"),
        ("sample_every", "i8"),
        ("frame_every", "i8"),
        ("velocity_every", "i8"),
        ("first_sample", "i8"),
        ("first_frame", "i8"),
        ("first_velocity", "i8"),
        ("steps_before", "i8"),
        ("stop", "i8"),  # the last step of this launch
        # Progress, which the kernel writes as it ends.
        ("done", "i8"),
        ("xi", "f8"),
        ("squares", "f8"),  # sum(m v**2) at the last half step
        ("has_drifted", "i8"),  # the next step has moved the particles already, and found its lists too short
    ],
    align=True,
)

# Columns of `Memory.signals`, through which a system's threads tell each other things.
STALE_AT = 0  # the last step at which a particle had moved half the skin
BLEW_UP = 1
OVERFLOWED = 2
SQUARES = 3  # two sums, for even and odd steps, so that one can be cleared while the other is read
MOMENTUM = 5  # x, y, z
MOMENTUM_AFTER_NOISE = 8
SIGNALS = 16  # a whole cache line for each system

# Columns of `Memory.tallies`: a particle's sums over its partners, before the potential's prefactors.
VIRIAL_DIAGONAL, VIRIAL_CROSS, ENERGY, PARTNERS, TALLIES = 0, 3, 6, 7, 8


class Memory(NamedTuple):
    """The device arrays of a batch. Its systems lie one after another in each."""

    systems: Any  # SYSTEM records
    signals: Any  # int64 (systems, SIGNALS), zero at each launch
    # By particle.
    position: Any  # int64 (particles, 3)
    velocity: Any  # float64 (particles, 3)
    force: Any  # float32 (particles, 3): what the next half kick applies
    listed: Any  # int32 (particles, 3): the site when the lists were built
    slot: Any  # int32
    # By slot.
    sites: Any  # int32, x y z x y z ...; unused where shared memory holds them
    near_force: Any  # float32 (particles, 3)
    far_force: Any  # the same
    tallies: Any  # float32 (particles, TALLIES)
    arrivals: Any  # int32: each cell's particles, in the order in which threads got there
    # By cell.
    counts: Any  # int32: particles in each cell, then in each row of cells, then in each plane
    starts: Any  # int32: each cell's first slot
    # By thread.
    chunks: (
        Any  # int32 (threads, 2): its near partners fill its list from the front, its far ones from the back
    )
    partners: Any  # 3 × slot, as uint16 or uint32, laid out (warp, entry, thread) so that a warp reads runs
    tables: Any  # float32: the walls'
    # What an order records.
    samples: Any  # int64 (rows, COLUMNS), in units of 1 / SUM_SCALE
    frames: Any  # float64 (rows, 3), positions and velocities
