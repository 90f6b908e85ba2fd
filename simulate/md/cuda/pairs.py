"""The pair loops, all in float32: the near forces, and the sweep for the far forces and the tallies."""

from typing import Any

import numpy as np

from ..potential import force_factor, shifted_energy
from ..species import Coefficients
from . import hardware
from .hardware import inline
from .layout import CHUNK, ENERGY, PARTNERS, VIRIAL_CROSS, VIRIAL_DIAGONAL, Memory
from .neighbours import get_site, list_start, separation
from .team import Team, Triple, crossed, dot, plus, put, scaled, times, triple, warp_sum

ZERO, ONE, INFINITY = np.float32(0), np.float32(1), np.float32(np.inf)
LENNARD_JONES_POWER = np.float32(3)


@inline
def _lane_sums(values: Triple, lanes: int) -> Triple:
    return warp_sum(values[0], lanes), warp_sum(values[1], lanes), warp_sum(values[2], lanes)


@inline
def _read_chunk(partners: Any, at: Any) -> tuple[Any, Any, Any, Any]:
    step = np.uint64(hardware.WARP)
    return partners[at], partners[at + step], partners[at + step + step], partners[at + step + step + step]


@inline
def _either(matrix: Any, own: int) -> tuple[Any, Any]:
    return matrix[own], matrix[own + 1]


@inline
def _constants(system: Any, own: int) -> Any:
    """The `Coefficients` of a particle of this species: each with a solvent particle, and with a solute."""
    return Coefficients(
        _either(system["scale2"], own),
        _either(system["ratio"], own),
        _either(system["near2"], own),
        _either(system["near_inverse"], own),
        _either(system["plateau"], own),
        _either(system["depth"], own),
        _either(system["pull"], own),
        _either(system["shift"], own),
        _either(system["weight"], own),
    )


@inline
def _of(constant: Any, is_solute: bool) -> Any:
    with_solvent, with_solute = constant
    return with_solute if is_solute else with_solvent


@inline
def _add_pair(sums: Any, other: Any, centre: Any, sites: Any, power: Any, tallies: Any) -> Any:
    force, diagonal, cross, energy, inside = sums
    own, site, unit, cutoff2, pair, species_bit = centre
    partner = get_site(sites, other)
    d, kind = separation(site, partner, unit), partner[0] & species_bit != 0
    r2, near2, plateau = dot(d, d), _of(pair.near2, kind), _of(pair.plateau, kind)
    # Masks, not a branch: nearly every warp has pairs on both sides of the cutoff.
    is_pair = (r2 < (near2 if tallies is None else cutoff2)) & (other != own)
    inverse = _of(pair.scale2, kind) * (ONE / (r2 if is_pair else INFINITY))
    net = hardware.excess(inverse, _of(pair.ratio, kind), None, None, power)
    g = force_factor(inverse, net)
    if tallies is None:
        return plus(force, scaled(d, g - (plateau if is_pair else ZERO))), diagonal, cross, energy, inside
    u = shifted_energy(inverse, net, _of(pair.depth, kind), _of(pair.pull, kind), _of(pair.shift, kind))
    f, weight, is_near = scaled(d, g), _of(pair.weight, kind), inverse > _of(pair.near_inverse, kind)
    return (
        plus(force, scaled(d, plateau if is_near else g)),
        plus(diagonal, times(f, d)),
        plus(cross, crossed(f, d)),
        energy + (u if is_pair else ZERO),
        inside + (weight if is_pair else ZERO),
    )


@inline
def _visit_partners(
    team: Team, memory: Memory, system: Any, sites: Any, power: Any, species_bit: int, tallies: Any
) -> None:
    """`power` is None for 12-6, `species_bit` 0 for one species, and `tallies` None for the near forces.

    Each combination makes a loop of its own.
    """
    unit, cutoff2 = triple(system["pair_unit"]), system["cutoff2"]
    lane_bits, stride = system["lane_bits"], np.uint64(CHUNK * hardware.WARP)
    lanes, items = 1 << lane_bits, system["n"] << lane_bits
    # Threads with nothing left to do still go round, because they take part in the shuffles.
    for item in range(team.rank, items + team.rank, team.size):
        slot, near, far, at = 0, 0, 0, np.uint64(0)
        if item < items:
            slot, near = item >> lane_bits, memory.chunks[system["first_list"] + item, 0]
            far = 0 if tallies is None else memory.chunks[system["first_list"] + item, 1]
            at = list_start(system, item)
        site = get_site(sites, 3 * slot)
        centre = np.uint32(3 * slot), site, unit, cutoff2, _constants(system, site[0] & 1), species_bit
        sums = (ZERO, ZERO, ZERO), (ZERO, ZERO, ZERO), (ZERO, ZERO, ZERO), ZERO, ZERO
        gap, end = at + np.uint64(near) * stride, at + np.uint64(system["capacity"] // CHUNK) * stride
        beyond_gap = end - np.uint64(far) * stride
        at = beyond_gap if at == gap else at
        upcoming = _read_chunk(memory.partners, at)
        while at < end:
            # Lists come from device memory, so each chunk is asked for one round before it is needed.
            at = beyond_gap if at + stride == gap else at + stride
            others, upcoming = upcoming, _read_chunk(memory.partners, at)
            sums = _add_pair(sums, others[0], centre, sites, power, tallies)
            sums = _add_pair(sums, others[1], centre, sites, power, tallies)
            sums = _add_pair(sums, others[2], centre, sites, power, tallies)
            sums = _add_pair(sums, others[3], centre, sites, power, tallies)
        force, diagonal, cross, energy, inside = sums
        is_writer = item < items and item & (lanes - 1) == 0
        slot += system["first"]
        force = _lane_sums(force, lanes)
        if is_writer:
            put(memory.near_force if tallies is None else memory.far_force, slot, force, 0)
        if tallies is not None:
            diagonal, cross = _lane_sums(diagonal, lanes), _lane_sums(cross, lanes)
            energy, inside = warp_sum(energy, lanes), warp_sum(inside, lanes)
            if is_writer:
                put(tallies, slot, diagonal, VIRIAL_DIAGONAL)
                put(tallies, slot, cross, VIRIAL_CROSS)
                tallies[slot, ENERGY], tallies[slot, PARTNERS] = energy, inside


@inline
def pair_forces(team: Team, memory: Memory, system: Any, sites: Any, tallies: Any) -> None:
    """Fill `near_force` or, given `memory.tallies`, those and `far_force`."""
    power = system["power"]
    if system["n_solutes"]:
        _visit_partners(team, memory, system, sites, power, 1, tallies)
    elif power == LENNARD_JONES_POWER:
        _visit_partners(team, memory, system, sites, None, 0, tallies)
    else:
        _visit_partners(team, memory, system, sites, power, 0, tallies)
