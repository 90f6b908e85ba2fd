"""Fluxes of the steady compressible Navier-Stokes equations, with velocity slip and temperature jump.

Convection splits a Maxwellian into its two half-range fluxes, which is smooth (for Newton's method) and
safe in vacuum. Face values are upwind parabolas; diffusion is central.
"""

import math

import numpy as np

from ..kernels import cached_njit
from .mesh import AXIS, INTERIOR, OPEN, WALL, Mesh
from .problem import ENERGY, LOG_P, LOG_T, MASS, MOMENTUM_R, U_R, U_Z, Problem

SHOCK = 0.4  # a second difference of the state this large halves the slopes
COLD = 0.25  # the plume is kept from cooling far below this (Mach 3), which discrete velocities resolve

kernel = cached_njit(error_model="numpy", fastmath={"contract", "reassoc", "arcp", "nsz"})


@kernel
def rough_flow_rate(problem: Problem) -> float:
    """W within a factor of two, from its creeping and inviscid limits; it only scales numerical damping."""
    creeping = (1 + problem.delta / 2.7) / (1 + problem.l / 1.2)
    return 1 / math.sqrt((creeping * (1 - problem.p)) ** -2 + 0.25 / (1 - problem.p) + 0.2)


@kernel
def collision_rate(state: np.ndarray, problem: Problem) -> np.ndarray:
    return problem.delta * np.exp(state[:, LOG_P] - problem.omega * state[:, LOG_T])


@kernel
def plume_heating(state: np.ndarray) -> np.ndarray:
    """Energy given to a hypersonic plume per unit volume and collision; no signal returns from there."""
    temperature = np.exp(state[:, LOG_T])
    return np.exp(state[:, LOG_P]) * (np.maximum(COLD - temperature, 0) / temperature) ** 2


@kernel
def _half_flux(
    log_p: float, normal: float, tangent: float, log_t: float, sign: float
) -> tuple[float, float, float, float]:
    """Mass, normal momentum, tangential momentum and energy carried by molecules going one way."""
    pressure, speed = math.exp(log_p), math.exp(log_t / 2)
    temperature = speed * speed
    density = pressure / temperature
    ratio = normal / speed
    share = 0.5 + 0.5 * math.erf(sign * ratio)
    effusion = sign * speed * math.exp(-ratio * ratio) / (2 * math.sqrt(math.pi))
    mass = density * (normal * share + effusion)
    energy = mass * ((normal**2 + tangent**2) / 2 + temperature) + pressure * normal * share / 4
    return mass, mass * normal + pressure * share / 2, mass * tangent, energy


@kernel
def _beyond(state: np.ndarray, mesh: Mesh, problem: Problem, free_path: np.ndarray) -> np.ndarray:
    """The state across each side of each cell: its neighbour's, or a ghost's that sets the boundary."""
    alpha = problem.accommodation
    slip = (2 - alpha) / alpha * (1.017 - 0.1211 * (1 - alpha))
    jump = (2 - alpha) / alpha * (1.302 - 0.195 * (1 - alpha)) / problem.prandtl
    openness = max(1 - (1 - problem.p) / rough_flow_rate(problem), 0.0)
    beyond = np.empty((len(state), 4, 4))
    for cell in range(len(state)):
        for side in range(4):
            for k in range(4):
                beyond[cell, side, k] = state[mesh.neighbour[cell, side], k]
            kind = mesh.kind[cell, side]
            normal, tangent = U_Z + side // 2, U_R - side // 2
            if kind == AXIS:
                beyond[cell, side, normal] *= -1
            elif kind == WALL:
                paths = 2 * free_path[cell] / mesh.gap[cell, side]
                beyond[cell, side, normal] *= -1
                beyond[cell, side, tangent] *= (slip * paths - 1) / (slip * paths + 1)
                beyond[cell, side, LOG_T] *= (jump * paths - 1) / (jump * paths + 1)
            elif kind == OPEN:
                # Dense gas drifts with the flow; at rest it would resist like a porous wall.
                drift = state[cell, normal] * openness
                entering = min(drift * (2 * (side % 2) - 1), 0.0)
                reservoir = math.log(problem.p) if mesh.downstream[cell] else 0.0
                beyond[cell, side, LOG_P] = reservoir - entering**2
                beyond[cell, side, normal] = drift
                beyond[cell, side, tangent] = beyond[cell, side, LOG_T] = 0
    return beyond


@kernel
def _reconstruct(
    state: np.ndarray, beyond: np.ndarray, mesh: Mesh, sharpness: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Values on each side [cell, side, variable] and central gradients [cell, axis, variable]."""
    face = np.empty_like(beyond)
    gradient = np.empty((len(state), 2, 4))
    for cell in range(len(state)):
        for axis in range(2):
            low, high = 2 * axis, 2 * axis + 1
            below, above, half = mesh.gap[cell, low], mesh.gap[cell, high], mesh.width[cell, axis] / 2
            roughness = 0.0
            for k in range(4):
                behind = (state[cell, k] - beyond[cell, low, k]) / below
                ahead = (beyond[cell, high, k] - state[cell, k]) / above
                bend = (ahead - behind) / (below + above)
                slope = behind + bend * below
                gradient[cell, axis, k] = slope
                face[cell, low, k] = half * (bend * half - slope)
                face[cell, high, k] = half * (bend * half + slope)
                roughness += (2 * half * (ahead - behind) / SHOCK) ** 2
            limiter = sharpness[cell] / (1 + roughness)
            for side in (low, high):
                for k in range(4):
                    face[cell, side, k] = state[cell, k] + limiter * face[cell, side, k]
    return face, gradient


@kernel
def continuum_fluxes(
    state: np.ndarray, mesh: Mesh, problem: Problem, sharpness: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fluxes [cell, side, quantity] along the positive axes, and sources [cell, quantity].

    `sharpness` is 1 for second order and 0 for first, cell by cell.
    """
    # A free path is never longer than the flow is wide, so viscosity vanishes with the gas.
    rate = np.sqrt(collision_rate(state, problem) ** 2 + (0.5 / mesh.reach) ** 2)
    pressure, temperature = np.exp(state[:, LOG_P]), np.exp(state[:, LOG_T])
    viscosity = pressure / (2 * rate)
    beyond = _beyond(state, mesh, problem, np.sqrt(temperature) / rate)
    face, gradient = _reconstruct(state, beyond, mesh, sharpness)
    hoop_strain = state[:, U_R] / mesh.centre[:, 1]
    flux = np.zeros_like(face)
    slowest = (0.15 * rough_flow_rate(problem)) ** 2

    for cell in range(len(state)):
        for side in range(4):
            kind, other, axis = mesh.kind[cell, side], mesh.neighbour[cell, side], side // 2
            if kind == AXIS or (kind == INTERIOR and side % 2 == 0):
                continue
            normal, tangent, sign = U_Z + axis, U_R - axis, 2.0 * (side % 2) - 1
            log_p, u, v = face[cell, side, LOG_P], face[cell, side, normal], face[cell, side, tangent]
            log_t = face[cell, side, LOG_T]
            if kind == INTERIOR:
                far_log_p, far_log_t = face[other, side - 1, LOG_P], face[other, side - 1, LOG_T]
                far_u, far_v = face[other, side - 1, normal], face[other, side - 1, tangent]
            elif kind == WALL:
                far_log_p, far_u, far_v, far_log_t = log_p, -u, v, log_t
            else:
                far_log_p, far_log_t = beyond[cell, side, LOG_P], beyond[cell, side, LOG_T]
                far_u, far_v = beyond[cell, side, normal], beyond[cell, side, tangent]

            # Upwinding at the speed of sound would swamp the viscosity of a slow flow.
            mach2 = u * u + v * v + far_u * far_u + far_v * far_v + (log_p - far_log_p) ** 2 + slowest
            closing = (1 - math.sqrt(mach2 / (1 + mach2))) / 2
            du, dv = closing * (far_u - u), closing * (far_v - v)
            leaving = _half_flux(log_p, u + du, v + dv, log_t, sign)
            arriving = _half_flux(far_log_p, far_u - du, far_v - dv, far_log_t, -sign)

            gap = sign * mesh.gap[cell, side]
            far = mesh.width[cell, axis] / (2 * mesh.gap[cell, side])
            near = 1 - far
            mu = near * viscosity[cell] + far * viscosity[other]
            stretch = (beyond[cell, side, normal] - state[cell, normal]) / gap
            shear = (beyond[cell, side, tangent] - state[cell, tangent]) / gap
            warming = (beyond[cell, side, LOG_T] - state[cell, LOG_T]) / gap
            heat = (
                -1.25 / problem.prandtl * mu * warming * (near * temperature[cell] + far * temperature[other])
            )
            spread = near * (gradient[cell, 1 - axis, tangent] + hoop_strain[cell])
            spread += far * (gradient[other, 1 - axis, tangent] + hoop_strain[other])
            if kind == INTERIOR:
                shear += near * gradient[cell, 1 - axis, normal] + far * gradient[other, 1 - axis, normal]
            normal_stress, shear_stress = mu * (4 * stretch - 2 * spread) / 3, mu * shear
            if kind != WALL:
                heat -= normal_stress * (near * state[cell, normal] + far * beyond[cell, side, normal])
                heat -= shear_stress * (near * state[cell, tangent] + far * beyond[cell, side, tangent])

            # Slow, dense flow needs more coupling of pressure than sound gives, or the pressure checkers.
            # This is Rhie and Chow's; it is zero at a wall.
            density = pressure[cell] / temperature[cell] + pressure[other] / temperature[other]
            signal = math.sqrt(mach2) + 16 * mu / (density * mesh.gap[cell, side])
            leak = (
                sign
                * (log_p - far_log_p)
                * (pressure[cell] + pressure[other])
                / (8 * signal * (1 + signal**2) ** 2)
            )
            heat += leak * (0.625 * (temperature[cell] + temperature[other]) + (u * far_u + v * far_v) / 2)

            flux[cell, side, MASS] = leaving[0] + arriving[0] + leak
            flux[cell, side, normal] = leaving[1] + arriving[1] - normal_stress + leak * (u + far_u) / 2
            flux[cell, side, tangent] = leaving[2] + arriving[2] - shear_stress + leak * (v + far_v) / 2
            flux[cell, side, ENERGY] = leaving[3] + arriving[3] + heat
            if kind == INTERIOR:
                for k in range(4):
                    flux[other, side - 1, k] = flux[cell, side, k]

    source = np.zeros_like(state)
    hoop_stress = viscosity * (4 * hoop_strain - 2 * (gradient[:, 0, U_Z] + gradient[:, 1, U_R])) / 3
    source[:, MOMENTUM_R] = (pressure / 2 - hoop_stress) * mesh.volume / mesh.centre[:, 1]
    source[:, ENERGY] = plume_heating(state) * rate * mesh.volume
    return flux, source
