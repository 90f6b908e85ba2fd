"""The particle solvers as campaigns see them. Lengths are in entrance radii, or in a rectangle's heights."""

import inspect
from collections.abc import Callable

from simulate.campaign.solver import Row, Solver

from ..checks import check_range
from .collisional import flow
from .molecular import transmission
from .parts import Elbow, Part, Rectangle, Round, bellows, table_of


def _line(sections: str) -> list[Part]:
    """Tubes written as LENGTHxRADIUS, with blanks between them."""
    try:
        return [
            Round(float(length), float(radius))
            for length, radius in (word.split("x") for word in sections.split())
        ]
    except (ValueError, AttributeError):
        raise ValueError(
            f"sections must be like '2x1 0.5x3', each a length and a radius, not {sections!r}"
        ) from None


SHAPES: dict[str, Callable[..., list]] = {
    "tube": lambda l: [Round(l, 1)],
    "cone": lambda l, end_radius: [Round(l, 1, end_radius)],
    "annulus": lambda l, core: [Round(l, 1, core=core)],
    "rectangle": lambda l, width: [Rectangle(l, width, 1)],
    "elbow": lambda l, l2: [Elbow(1, l, l2)],
    "bellows": lambda outer_radius, pitch, convolutions: bellows(1, outer_radius, pitch, convolutions),
    "line": _line,
}


def _parts(inputs: Row) -> list[Part]:
    build = SHAPES[inputs["shape"]]
    return build(**{name: inputs[name] for name in inspect.signature(build).parameters})


def _geometry(shape: str, sizes: Row) -> Row:
    if shape not in SHAPES:
        raise ValueError(f"shape must be one of {', '.join(SHAPES)}, not {shape!r}")
    if sizes.keys() != (names := inspect.signature(SHAPES[shape]).parameters).keys():
        raise ValueError(
            f"the shape {shape} takes {' and '.join(names)}, not {' and '.join(sizes) or 'nothing'}"
        )
    table_of(_parts(inputs := {"shape": shape} | sizes))
    return inputs


def prepare_molecular(
    *,
    shape: str = "tube",
    accommodation: float = 1.0,
    sticking: float = 1.0,
    target_error: float = 0.001,
    **sizes: object,
) -> Row:
    """`sizes` are those of the shape in `SHAPES`; the rest are `transmission`'s."""
    return _geometry(shape, sizes) | {
        "accommodation": check_range("accommodation", accommodation, 0.01, 1),
        "sticking": check_range("sticking", sticking, 1e-6, 1),
        "target_error": check_range("target_error", target_error, 1e-5, 0.5),
    }


def molecular_cost(inputs: Row) -> float:
    """A molecule's hits, and the molecules needed for each that passes, both grow with the length."""
    return float(
        1e-7 * min((1 + table_of(_parts(inputs))["length"].sum() / 2) ** 2 / inputs["target_error"] ** 2, 1e9)
    )


def run_molecular(inputs: Row, seed: int, device: str) -> Row:
    options = {name: inputs[name] for name in ("accommodation", "sticking", "target_error")}
    result = transmission(_parts(inputs), **options, seed=seed)
    return {
        "transmission": result.probability,
        "transmission_stderr": result.stderr,
        "hits": result.hits,
        "device": "cpu",
    }


def prepare_dsmc(
    *,
    p: float,
    delta: float,
    shape: str = "tube",
    accommodation: float = 1.0,
    target_error: float = 0.003,
    refinement: float = 1.0,
    **sizes: object,
) -> Row:
    """As `prepare_molecular`, for the round shapes; the rest are `flow`'s."""
    if shape in ("annulus", "rectangle", "elbow"):
        raise ValueError(f"the dsmc solver takes round shapes only, not {shape!r}")
    return _geometry(shape, sizes) | {
        "p": check_range("p", p, 0, 0.999),
        "delta": check_range("delta", delta, 0, 50),
        "accommodation": check_range("accommodation", accommodation, 0.01, 1),
        "target_error": check_range("target_error", target_error, 1e-4, 0.5),
        "refinement": check_range("refinement", refinement, 0.5, 8),
    }


def dsmc_cost(inputs: Row) -> float:
    noise = (1 + table_of(_parts(inputs))["length"].sum() / 2) / (1 - inputs["p"]) ** 2
    return float(
        max(5e-5 * noise / inputs["target_error"] ** 2, 0.01 * inputs["delta"] ** 3) * inputs["refinement"]
    )


def run_dsmc(inputs: Row, seed: int, device: str) -> Row:
    options = {name: inputs[name] for name in ("p", "delta", "accommodation", "target_error", "refinement")}
    result = flow(_parts(inputs), **options, seed=seed)
    return {
        "W": result.W,
        "W_stderr": result.stderr,
        "particles": result.particles,
        "steps": result.steps,
        "device": "cpu",
    }


MOLECULAR = Solver("1", prepare_molecular, molecular_cost, run_molecular)
DSMC = Solver("1", prepare_dsmc, dsmc_cost, run_dsmc)
