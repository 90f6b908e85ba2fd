"""Where the Mie fluid is one fluid phase, from our pressures and from which runs stayed fluid."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
import sympy as sp
from scipy.optimize import least_squares, linprog

from equations.forms.variables import T, lambda_r, rho
from equations.model.domain import Limit
from equations.model.symbolic import to_tree
from equations.model.tree import Floats
from fitting.metrics import significant

# A metastable state is of use only some way short of the spinodal, since a vapour condenses long before it.
_VAPOUR_REACH = 0.4
_LIQUID_REACH = 0.95
# Small boxes put the critical point too high, and the sliver between is like its surroundings.
_CRITICAL_REACH = 0.97

# Powers of density, of attraction over temperature and of 12 / lambda_r - 1 in the residual free energy.
_TERMS = np.array([term for term in product(range(1, 6), range(3), range(3)) if sum(term[1:]) < 4])
_EXPONENTS = np.array([7.0, 8, 10, 12, 16, 22, 34])
_DENSITIES = np.linspace(0.12, 0.66, 28)


@dataclass(frozen=True)
class Spinodal:
    """The critical temperature as a polynomial in 12 / lambda_r - 1, and the dome's centre and curvatures."""

    temperature: tuple[float, ...]
    density: float
    vapour: float
    liquid: float


def _attraction(exponent: Floats) -> Floats:
    """The van der Waals constant, in which all Mie fluids have nearly the same critical temperature."""
    prefactor = exponent / (exponent - 6) * (exponent / 6) ** (6 / (exponent - 6))
    return prefactor * (1 / 3 - 1 / (exponent - 3))


def _terms(density: Floats, temperature: Floats, exponent: Floats) -> Floats:
    variables = np.stack(
        np.broadcast_arrays(density, _attraction(exponent) / temperature, 12 / exponent - 1), -1
    )
    return np.prod(variables[..., None, :] ** _TERMS, axis=-1)


def fit_spinodal(fluid: pd.DataFrame) -> Spinodal:
    """Where the pressure stops rising with density, by an equation of state for the critical region."""
    rows = fluid[(fluid["rho"] < 0.8) & (fluid["T"] < 5 * _attraction(fluid["lambda_r"].to_numpy()))]
    density, temperature, exponent = (rows[name].to_numpy() for name in ("rho", "T", "lambda_r"))
    terms = _terms(density, temperature, exponent)
    # Both are derivatives of the same free energy: Z - 1 by ln(rho), and U / T by ln(1 / T).
    design = np.vstack([terms * _TERMS[:, 0], terms * _TERMS[:, 1]])
    measured = np.concatenate([rows["pressure"] / (density * temperature) - 1, rows["energy"] / temperature])
    weights = 1 / np.concatenate([0.003 + 0.02 * density**2, 0.01 + 0.05 * density])
    free_energy = np.linalg.lstsq(design * weights[:, None], measured * weights)[0]

    densities, exponents = np.meshgrid(_DENSITIES, _EXPONENTS)
    cold, hot = 0.5 * _attraction(exponents), 2.5 * _attraction(exponents)
    for _ in range(40):
        middle = (cold + hot) / 2
        stable = (
            1 + _terms(densities, middle, exponents) @ (free_energy * _TERMS[:, 0] * (_TERMS[:, 0] + 1)) > 0
        )
        cold, hot = np.where(stable, cold, middle), np.where(stable, middle, hot)
    critical = hot[:, (_DENSITIES > 0.25) & (_DENSITIES < 0.36)].max(axis=1)
    series = np.polynomial.polynomial.polyfit(12 / _EXPONENTS - 1, critical, 2)
    # The domes are nearly alike, and Lennard-Jones has the most runs along its flanks.
    dome = (hot / critical[:, None])[_EXPONENTS == 12][0]

    def misfit(vector: Floats) -> Floats:
        centre, vapour, liquid = vector
        thin = 1 / (1 + vapour * np.log(_DENSITIES / centre) ** 2)
        return np.where(centre > _DENSITIES, thin, 1 - liquid * (_DENSITIES - centre) ** 2) - dome

    return Spinodal(tuple(series.tolist()), *least_squares(misfit, [0.31, 0.2, 2.8]).x.tolist())


def _series(coefficients: tuple[float, ...], scale: float) -> sp.Expr:
    """The same polynomial in 1 / lambda_r, which is cheaper to check."""
    shifted = np.polynomial.Polynomial(coefficients)(np.polynomial.Polynomial([-1, 12]))
    total = sp.S.Zero
    for coefficient in reversed(shifted.coef):
        total = significant(scale * coefficient, 5) + total / lambda_r
    return total


def two_phase_limit(spinodal: Spinodal) -> Limit:
    centre = significant(spinodal.density, 4)
    thin = 1 / (1 + significant(_VAPOUR_REACH * spinodal.vapour, 4) * sp.log(rho / centre) ** 2)
    dense = 1 - significant(_LIQUID_REACH * spinodal.liquid, 4) * (rho - centre) ** 2
    flanks = sp.Piecewise((thin, rho < centre), (dense, True))
    bound = ["*", to_tree(_series(spinodal.temperature, _CRITICAL_REACH)), to_tree(flanks)]
    # In a vacuum the logarithm has no value, and there is no second phase.
    return Limit("T", ">=", ["where", [">", "rho", 0], bound, 0], "below it the fluid splits into two phases")


def envelope(features: Floats, values: Floats) -> list[float]:
    """The combination of the features that is lowest on average and nowhere below `values`."""
    solution = linprog(features.mean(axis=0), A_ub=-features, b_ub=-values, bounds=(None, None))
    return [significant(number, 5) for number in solution.x]


def solid_limit(fluid: pd.DataFrame) -> Limit:
    """The densest states that stayed fluid. They lie past the freezing line, in the supercooled liquid."""
    dense = fluid[(fluid["rho"] > 0.75) & (fluid["T"] <= 10)]
    log_T, softness = np.log(dense["T"].to_numpy()), 1 / dense["lambda_r"].to_numpy()
    features = np.column_stack([np.ones(len(dense)), softness, softness**2, log_T, log_T * softness])
    a, b, c, d, e = envelope(features, np.log(dense["rho"].to_numpy()) + 0.002)
    bound = sp.exp(a + (b + c / lambda_r) / lambda_r + (d + e / lambda_r) * sp.log(T))
    return Limit("rho", "<=", to_tree(bound), "beyond it the fluid freezes into a solid")
