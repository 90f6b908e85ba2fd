"""Least squares for the Mie parameters, held near a prior and inside the reduced equation's domain."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from equations.model import tree
from equations.model.tree import Floats
from equations.registry import catalog
from equations.si.elementwise import Flags, Values
from equations.si.fluid import mapping
from equations.si.fluid.constants import Constants
from equations.si.fluid.mapping import Parameters
from equations.si.fluid.properties import PROPERTIES

_STEP = 1e-6
# States are kept this far inside the domain, relative to its limits, so that their neighbours are inside too.
_MARGIN = 0.01


@dataclass(frozen=True)
class Rows:
    """Values of one quantity at located states, in SI units with molar densities."""

    T: Floats
    P: Floats
    density: Floats
    value: Floats

    def __len__(self) -> int:
        return len(self.T)

    def __getitem__(self, selection: Flags | slice) -> "Rows":
        return Rows(self.T[selection], self.P[selection], self.density[selection], self.value[selection])

    @classmethod
    def of(cls, rows: Sequence[Sequence[float]]) -> Self:
        return cls(*np.array(rows, dtype=float).reshape(len(rows), 4).T)

    @classmethod
    def join(cls, *parts: "Rows") -> Self:
        return cls(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(cls)))

    def to_json(self) -> list[list[float]]:
        return list(np.column_stack([self.T, self.P, self.density, self.value]).tolist())


def to_vector(parameters: Parameters) -> Floats:
    """The coordinates of a fit: logarithms, but for the parameters of either sign."""
    return np.array([x if name in mapping.SIGNED else np.log(x) for name, x in parameters._asdict().items()])


def to_parameters(vector: Floats) -> Parameters:
    named = zip(Parameters._fields, vector, strict=True)
    values = [x if name in mapping.SIGNED else np.exp(x) for name, x in named]
    return Parameters(*(map(float, values) if vector.ndim == 1 else values))


def predict(
    quantity: str, p: Parameters, constants: Constants, rows: Rows, internal_heat: Values
) -> tuple[Floats, Floats]:
    """The logarithm of the model at the nearest state inside the domain, and how far away that state is."""
    share = mapping.dense_share(constants, rows.density)
    state = mapping.mie_state(p, rows.T, rows.density, share)
    record = catalog[PROPERTIES[quantity].equation].record
    with np.errstate(all="ignore"):
        inside, distance = nearest_inside(record.name, state)
        value = np.maximum(record.predict(inside), 1e-6)
        value = value * mapping.si_unit(quantity, p, constants, rows.T, rows.density, share)
        if quantity == "thermal_conductivity":
            value = value + mapping.internal_conductivity(p, constants, rows.T, internal_heat)
        return np.nan_to_num(np.log(value), nan=0.0, posinf=50.0, neginf=-50.0), np.nan_to_num(
            distance, nan=1.0
        )


def nearest_inside(
    equation: str, state: Sequence[Values], margin: float = _MARGIN
) -> tuple[dict[str, Values], Values]:
    """The state moved, limit by limit, to `margin` inside the domain; and the relative distance moved."""
    domain = catalog[equation].domain
    values = {variable.name: x for variable, x in zip(domain.inputs, state, strict=True)}
    distance: Values = 0.0
    for limit in sorted(domain.limits, key=lambda limit: not limit.is_constant):
        bound, given = tree.evaluate(limit.bound, values), values[limit.input]
        if limit.relation.startswith(">"):
            moved = np.fmax(given, bound + margin * abs(bound))
        else:
            moved = np.fmin(given, bound - margin * abs(bound))
        distance = distance + abs(moved - given) / given
        values[limit.input] = moved
    return values, distance


def softened(residuals: Values) -> Values:
    """Residuals whose squares grow only linearly past 1, so that a bad measurement cannot lead the fit."""
    return residuals * (2 / (1 + (1 + residuals**2) ** 0.5)) ** 0.5


def with_steps(vector: Floats, free: Flags) -> Floats:
    """`vector` and a copy stepped along each free coordinate, on a new second axis."""
    steps = np.column_stack([np.zeros(len(vector)), _STEP * np.eye(len(vector))[:, free]])
    return vector.reshape(len(vector), 1, -1) + steps[:, :, None]


def slopes(stepped: Floats) -> Floats:
    """The Jacobian, a column per free coordinate, from residuals at the points of `with_steps`."""
    return (stepped[1:] - stepped[0]).T / _STEP


def minimise(linearise: Callable[[Floats], tuple[Floats, Floats]], start: Floats, tolerance: float) -> Floats:
    """The least-squares solution, for a function that returns the residuals and their Jacobian together."""
    from scipy.optimize import least_squares

    last: dict[bytes, tuple[Floats, Floats]] = {}

    def both(x: Floats) -> tuple[Floats, Floats]:
        if x.tobytes() not in last:
            last.clear()
            last[x.tobytes()] = linearise(x)
        return last[x.tobytes()]

    result = least_squares(lambda x: both(x)[0], start, lambda x: both(x)[1], ftol=tolerance, max_nfev=60)
    return np.asarray(result.x)


def fit_parameters(
    residuals: Callable[[Parameters], Floats], prior: Parameters, widths: Parameters
) -> Parameters:
    """Minimise the residuals and the distance from `prior` in `widths`; a width of 0 fixes a parameter.

    `residuals` gets columns of parameters and returns a row of residuals for each.
    """
    centre, scales = to_vector(prior), np.array(widths, dtype=float)
    free = scales > 0

    def vector(x: Floats) -> Floats:
        moved = centre.copy()
        moved[free] += x * scales[free]
        return moved

    def linearise(x: Floats) -> tuple[Floats, Floats]:
        stepped = residuals(to_parameters(with_steps(vector(x), free)))
        return np.append(stepped[0], x), np.vstack([slopes(stepped) * scales[free], np.eye(len(x))])

    return to_parameters(vector(minimise(linearise, np.zeros(np.count_nonzero(free)), 1e-3)))
