"""Residual entropy of the Mie fluid from the SAFT-VR-Mie equation of state in teqp."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.constants import Avogadro

from equations.extras import require

# teqp works in SI; any size and energy give the same reduced result.
_SIGMA = 3e-10
_EPSILON_OVER_K = 100.0


def residual_entropy(rho: ArrayLike, T: ArrayLike, lambda_r: ArrayLike) -> NDArray[np.float64]:
    """Entropy per particle less that of the ideal gas at the same ρ* and T*, in units of k (negative)."""
    teqp = require("teqp", "ann")
    rho, T, lambda_r = np.broadcast_arrays(rho, T, lambda_r)
    bead = {"name": "Mie", "BibTeXKey": "", "m": 1.0, "sigma_m": _SIGMA, "epsilon_over_k": _EPSILON_OVER_K}
    models = {
        exponent: teqp.make_model(
            {
                "kind": "SAFT-VR-Mie",
                "model": {"coeffs": [bead | {"lambda_r": float(exponent), "lambda_a": 6.0}]},
            }
        )
        for exponent in np.unique(lambda_r)
    }
    pure = np.array([1.0])
    entropy = np.empty(rho.shape)
    for index in np.ndindex(rho.shape):
        model = models[lambda_r[index]]
        state = (T[index] * _EPSILON_OVER_K, rho[index] / (Avogadro * _SIGMA**3), pure)
        entropy[index] = model.get_Ar10(*state) - model.get_Ar00(*state)
    return entropy
