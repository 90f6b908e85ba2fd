"""Forces and fluxes by plain float64 sums over all pairs: slow, and independent of the back ends' kernels."""

import numpy as np

from .backend import COLUMNS, HEAT, KINETIC, PAIRS, POTENTIAL, STRESS, TEMPERATURE, Replica, Snapshot
from .potential import energy, prefactor
from .species import Pairs
from .walls import wall_force


def all_pairs(replica: Replica) -> Snapshot:
    """What a back end's first snapshot of this replica must be. Memory grows as the square of its size."""
    setup, x, v, _ = replica
    i, j = np.triu_indices(setup.n_particles, 1)
    d = x[i] - x[j]
    d -= np.round(d / setup.box) * setup.box
    r = np.linalg.norm(d, axis=1)
    inside, n, m = r < setup.cutoff, setup.lambda_r, setup.masses
    i, j, d, r = i[inside], j[inside], d[inside], r[inside]
    sigma, epsilon, attracts = (
        matrix[setup.species[i], setup.species[j]] for matrix in Pairs.of(setup.solute)
    )
    whole, shift = (
        prefactor(n) * epsilon * ((sigma / apart) ** n - attracts * (sigma / apart) ** 6)
        for apart in (r, setup.cutoff)
    )
    u = whole - shift
    f = (prefactor(n) * epsilon * (n * (sigma / r) ** n - 6 * attracts * (sigma / r) ** 6) / r**2)[
        :, None
    ] * d
    forces = np.zeros_like(x)
    np.add.at(forces, i, f)
    np.add.at(forces, j, -f)
    w = (v[i] + v[j]) / 2
    sample = np.zeros(COLUMNS)
    sample[[TEMPERATURE, KINETIC]] = np.sum(m * v**2) / np.array([setup.freedoms, 2])
    sample[[POTENTIAL, PAIRS]] = u.sum(), shift.sum() / energy(setup.cutoff, n) if setup.solute else len(r)
    sample[STRESS:HEAT] = (v.T @ (m * v) + d.T @ f)[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]
    sample[HEAT:] = np.sum(m * v**2, axis=1) @ v / 2 + u @ w + np.sum(f * w, axis=1) @ d
    if setup.slit:
        field = setup.slit.field()
        walls = np.array([wall_force(field, *place) for place in x])
        sample[POTENTIAL] += walls[:, 0].sum()
        forces += walls[:, 1:]
    return Snapshot(x, v, forces, sample)
