"""One transport sweep of the kinetic equation c . grad f = rate * (f_eq - f) over all cells and velocities.

A velocity is (c_z, c_p, theta), with c_r = c_p cos(theta). Streaming turns theta from pi to 0, so each
row of cells is swept inwards and then outwards, and the rows once each way along z. Only the values on
the advancing front are stored, never the whole distribution.
"""

import math
from functools import cache

import numpy as np
from numba import njit
from scipy.linalg import eigh_tridiagonal

from ..kernels import cached_njit
from .mesh import INTERIOR, R_HIGH, R_LOW, Z_HIGH, Z_LOW, Mesh
from .problem import LOG_P, LOG_T, U_R, U_Z

SPEEDS = 8
# Velocities of one theta lie together. The next theta needs only the entry this far back, so one flat
# loop over a quadrant's velocities vectorises.
BLOCK = SPEEDS * SPEEDS
# Rows of the velocity table.
C_Z, C_R, C_P2, WEIGHT, TURN_IN, TURN_OUT, AT_REST = range(7)
# Rows of a front: the last cell's value, and the value on its downwind face.
CELL, FACE = range(2)

kernel = cached_njit(error_model="numpy", fastmath=True)


def half_range_hermite(count: int, crowding: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Nodes and weights on c > 0, exact for polynomials times exp(-c**2), by Stieltjes' recurrence.

    `crowding` gives up one degree of exactness to draw the nodes towards zero.
    """
    x, w = np.polynomial.legendre.leggauss(200)
    x = 5 * (x + 1)
    w = 5 * w * np.exp(-x * x) / (1 + crowding * x)
    previous, current = np.zeros_like(x), np.full_like(x, w.sum() ** -0.5)
    diagonal, off_diagonal = [], [0.0]
    for _ in range(count):
        diagonal.append(w @ (x * current**2))
        following = (x - diagonal[-1]) * current - off_diagonal[-1] * previous
        off_diagonal.append(math.sqrt(w @ following**2))
        previous, current = current, following / off_diagonal[-1]
    nodes, vectors = eigh_tridiagonal(diagonal, off_diagonal[1:-1])
    return nodes, w.sum() * vectors[0] ** 2 * (1 + crowding * nodes) * np.exp(nodes**2)


@cache
def velocity_table(angles: int) -> np.ndarray:
    """[inwards or outwards, row, velocity] for `angles` values of theta in each half; c_z is a magnitude."""
    axial, axial_weights = half_range_hermite(SPEEDS)
    # Molecules that fly almost along the axis carry much of the flow in a long tube.
    planar, planar_weights = half_range_hermite(SPEEDS, crowding=8)
    step = math.pi / (2 * angles)
    cosine = -np.cos((np.arange(2 * angles) + 0.5) * step)
    # These stand for sin(theta) / step at the edges; summing the cosines keeps uniform gas exact.
    turn = np.maximum(np.concatenate([[0], -np.cumsum(cosine)]), 0)
    a, p, z = np.indices((2 * angles, SPEEDS, SPEEDS)).reshape(3, -1)
    c_p, c_z = planar[p], axial[z]
    rows = [
        c_z, c_p * cosine[a], c_p**2, 2 * step * c_p * planar_weights[p] * axial_weights[z],
        c_p * turn[a], c_p * turn[a + 1], np.exp(-(c_p**2) - c_z**2) / math.pi**1.5,
    ]  # fmt: skip
    return np.ascontiguousarray(np.reshape(rows, (len(rows), 2, -1)).swapaxes(0, 1))


@njit(inline="always")
def _decay(x: float) -> float:
    """exp(-x) for x >= 0, as a polynomial: a call to libm would stop the loop from vectorising."""
    y = min(x, 60.0) * (-1 / 64)
    y = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (
        1 / 720 + y * (1 / 5040 + y * (1 / 40320 + y * (1 / 362880)))))))))  # fmt: skip
    for _ in range(6):
        y *= y
    return y


@kernel
def _equilibrium(
    target: np.ndarray, table: np.ndarray, sign_z: float, local: tuple[float, ...]
) -> None:  # fmt: skip
    """Shakhov's distribution, cut off at zero."""
    peak, coldness, u_z, u_r, skew_z, skew_r = local
    for k in range(len(target)):
        v_z, v_r = sign_z * table[C_Z, k] - u_z, table[C_R, k] - u_r
        energy = (v_z * v_z + table[C_P2, k] - u_r * (table[C_R, k] + v_r)) * coldness
        target[k] = peak * _decay(energy) * max(1 + (skew_z * v_z + skew_r * v_r) * (2 * energy - 5), 0.0)


@kernel
def _cross_cell(
    cell_z: np.ndarray, face_z: np.ndarray, cell_r: np.ndarray, face_r: np.ndarray, turning: np.ndarray,
    target: np.ndarray, table: np.ndarray, shape: tuple[float, ...],
) -> None:  # fmt: skip
    """Advance the three fronts through one cell. Second order, and never negative.

    The fronts come row by row: as two-row arrays, LLVM cannot prove them apart and runs scalar code.
    """
    area_z, area_in, area_out, area_turn, collisions, lean_z, lean_r = shape
    for k in range(len(target)):
        out_z, out_r = area_z * table[C_Z, k], area_out * table[C_R, k]
        out_turn = area_turn * table[TURN_OUT, k]
        gain = collisions * target[k] + out_z * face_z[k] + area_in * table[C_R, k] * face_r[k]
        gain += area_turn * table[TURN_IN, k] * turning[k]
        loss = collisions + out_z * (1 + lean_z) + out_r * (1 + lean_r)
        inverse = 1 / (loss + 2 * out_turn)
        # A downwind face holds (1 + lean) f - lean f_upwind; f is at least `least`.
        least = gain * inverse
        back_z = min(lean_z * cell_z[k], (1 + lean_z) * least)
        back_r = min(lean_r * cell_r[k], (1 + lean_r) * least)
        gain += out_z * back_z + out_r * back_r
        turned = max(2 * (gain + out_turn * turning[k]) * inverse - turning[k], 0.0)
        f = (gain - out_turn * turned) / loss
        turning[k + BLOCK] = turned
        cell_z[k] = cell_r[k] = f
        face_z[k] = (1 + lean_z) * f - back_z
        face_r[k] = (1 + lean_r) * f - back_r


@njit(inline="always")
def _add_flux(
    total: np.ndarray, cell: int, side: int, front: np.ndarray, table: np.ndarray, sign_z: float
) -> None:  # fmt: skip
    along, sign = (C_Z, sign_z) if side < R_LOW else (C_R, 1.0)
    mass = momentum_z = momentum_r = energy = 0.0
    for k in range(front.shape[1]):
        carried = table[WEIGHT, k] * table[along, k] * front[FACE, k]
        mass += carried
        momentum_z += carried * table[C_Z, k]
        momentum_r += carried * table[C_R, k]
        energy += carried * (table[C_Z, k] * table[C_Z, k] + table[C_P2, k])
    total[cell, side, 0] += sign * mass
    total[cell, side, 1] += sign * sign_z * momentum_z
    total[cell, side, 2] += sign * momentum_r
    total[cell, side, 3] += sign * energy / 2


@njit(inline="always")
def _add_excess(
    excess: np.ndarray, cell: int, front: np.ndarray, target: np.ndarray, table: np.ndarray, sign_z: float,
    u_z: float, u_r: float,
) -> None:  # fmt: skip
    """Moments of f - f_eq in the frame of the gas: the quadrature error of f_eq itself drops out."""
    mass = momentum_z = momentum_r = energy = heat_z = heat_r = 0.0
    for k in range(len(target)):
        v_z, v_r = sign_z * table[C_Z, k] - u_z, table[C_R, k] - u_r
        extra = table[WEIGHT, k] * (front[CELL, k] - target[k])
        thermal = extra * (v_z * v_z + table[C_P2, k] - u_r * (table[C_R, k] + v_r)) / 2
        mass += extra
        momentum_z += extra * v_z
        momentum_r += extra * v_r
        energy += thermal
        heat_z += thermal * v_z
        heat_r += thermal * v_r
    for k, moment in enumerate((mass, momentum_z, momentum_r, energy, heat_z, heat_r)):
        excess[cell, k] += moment


@kernel
def _emit(
    front: np.ndarray, table: np.ndarray, density: float, reflected: np.ndarray, wall: int, half: int
) -> None:
    for k in range(front.shape[1]):
        front[FACE, k] = front[CELL, k] = density * table[AT_REST, k]
    if wall >= 0:
        for k in range(front.shape[1]):
            front[FACE, k] += max(reflected[wall, half, k], 0.0)


@kernel
def _mirror(front: np.ndarray) -> None:
    """Reverse c_r, which reverses the order of the angles."""
    angles = front.shape[1] // BLOCK
    for row in range(2):
        for a in range(angles // 2):
            for k in range(BLOCK):
                i, j = a * BLOCK + k, (angles - 1 - a) * BLOCK + k
                front[row, i], front[row, j] = front[row, j], front[row, i]


@kernel
def sweep(
    mesh: Mesh, tables: np.ndarray, state: np.ndarray, skew: np.ndarray, rate: np.ndarray,
    sharpness: np.ndarray, emitted: np.ndarray, mirrors: np.ndarray, reflected: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:  # fmt: skip
    """Stream every velocity through the mesh, relaxing towards the equilibrium of `state` and `skew`.

    A boundary face emits a Maxwellian at rest of density `emitted[cell, side]`, and also
    `reflected[mirrors[cell, side]]` unless that index is -1. Returns the moments of f - f_eq, the fluxes
    leaving each cell, those entering from the boundary, and the mirror image of what hits the walls.
    """
    rows, columns = mesh.number.shape
    size = tables.shape[2]
    excess = np.zeros((len(state), 6))
    leaving, entering = np.zeros((len(state), 4, 4)), np.zeros((len(state), 4, 4))
    incident = np.zeros_like(reflected)
    fronts_z, front_r = np.zeros((columns, 2, 2, size)), np.zeros((2, size))
    turning, sideways = np.zeros(size + BLOCK), np.zeros((columns, BLOCK))
    target = np.empty(size)
    coldness = np.exp(-state[:, LOG_T])
    peak = np.exp(state[:, LOG_P] - 2.5 * state[:, LOG_T]) / math.pi**1.5

    for way in range(2):
        sign_z, z_in, z_out = (1.0, Z_LOW, Z_HIGH) if way == 0 else (-1.0, Z_HIGH, Z_LOW)
        for i in range(rows):
            row = i if way == 0 else rows - 1 - i
            span = columns if mesh.number[row, -1] >= 0 else mesh.throats.shape[1]
            for half in range(2):
                sign_r, r_in, r_out = (-1.0, R_HIGH, R_LOW) if half == 0 else (1.0, R_LOW, R_HIGH)
                table = tables[half]
                for j in range(span):
                    column = span - 1 - j if half == 0 else j
                    cell = mesh.number[row, column]
                    front_z = fronts_z[column, half]
                    lean_z = sharpness[cell] * mesh.width[cell, 0] / (2 * mesh.gap[cell, z_in])
                    lean_r = sharpness[cell] * mesh.width[cell, 1] / (2 * mesh.gap[cell, r_in])
                    if mesh.kind[cell, z_in] != INTERIOR:
                        lean_z = 0.0
                        _emit(front_z, table, emitted[cell, z_in], reflected, mirrors[cell, z_in], half)
                        _add_flux(entering, cell, z_in, front_z, table, sign_z)
                    if j == 0 and half == 0:
                        lean_r = 0.0
                        _emit(front_r, table, emitted[cell, r_in], reflected, mirrors[cell, r_in], way)
                        _add_flux(entering, cell, r_in, front_r, table, sign_z)
                    elif j == 0:
                        _mirror(front_r)

                    u_z, u_r = state[cell, U_Z], state[cell, U_R]
                    local = (peak[cell], coldness[cell], u_z, u_r, skew[cell, 0], skew[cell, 1])
                    _equilibrium(target, table, sign_z, local)
                    for k in range(BLOCK):
                        # The first angle has no upwind one; starting from its own upwind cell is as good.
                        turning[k] = sideways[column, k] if half else front_r[FACE, k]
                    shape = (
                        mesh.area[cell, z_in], sign_r * mesh.area[cell, r_in],
                        sign_r * mesh.area[cell, r_out], mesh.width[cell, 0] * mesh.width[cell, 1],
                        rate[cell] * mesh.volume[cell], lean_z, lean_r,
                    )  # fmt: skip
                    _cross_cell(
                        front_z[CELL],
                        front_z[FACE],
                        front_r[CELL],
                        front_r[FACE],
                        turning,
                        target,
                        table,
                        shape,
                    )
                    for k in range(BLOCK):
                        sideways[column, k] = turning[size + k]

                    _add_excess(excess, cell, front_r, target, table, sign_z, u_z, u_r)
                    _add_flux(leaving, cell, z_out, front_z, table, sign_z)
                    _add_flux(leaving, cell, r_out, front_r, table, sign_z)
                    if mirrors[cell, z_out] >= 0:
                        for k in range(size):
                            incident[mirrors[cell, z_out], half, k] = front_z[FACE, k]
                    if mirrors[cell, r_out] >= 0:
                        _mirror(front_r)
                        for k in range(size):
                            incident[mirrors[cell, r_out], way, k] = front_r[FACE, k]
    return excess, leaving, entering, incident
