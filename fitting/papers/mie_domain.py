"""Where the Mie database has single-phase rows. Beyond its cold, dense edge the networks go wrong."""

import numpy as np
import pandas as pd

from equations.forms.variables import MIE
from equations.model import tree
from equations.model.domain import Domain, Limit
from equations.model.tree import Floats, Tree
from fitting.hull import REASON
from fitting.metrics import significant
from fitting.papers import reference

_SOFTNESS: Tree = ["/", 12, "lambda_r"]
_LOG_T: Tree = ["log", "T"]
# A state may lie this many times as far below the critical temperature as coexistence does, which
# keeps mildly stretched liquids and supersaturated vapours.
_METASTABLE_DEPTH = 1.25


def mie_domain(rows: pd.DataFrame, vacuum: bool) -> Domain:
    """The domain for a table of `reference.mie`; with `vacuum`, ρ = 0 belongs to it."""
    liquid = rows[rows["rho"] > 0.6]
    coldest = liquid.groupby("lambda_r", as_index=False)["T"].min()
    cold_edge = _fitted([_SOFTNESS, ["pow", _SOFTNESS, 2]], coldest, coldest["T"])

    # The rows that are denser than any colder one of their fluid trace the freezing line.
    ordered = liquid.sort_values(["T", "rho"], ascending=[True, False])
    densest = ordered[ordered["rho"] == ordered.groupby("lambda_r")["rho"].cummax()]
    densest = densest.drop_duplicates(["lambda_r", "rho"])
    terms: list[Tree] = [_SOFTNESS, _LOG_T, ["*", _SOFTNESS, _LOG_T], ["pow", _LOG_T, 2]]
    dense_edge = ["exp", _fitted(terms, densest, np.log(densest["rho"]))]

    ranges = [
        Limit(name, relation, float(edge), REASON)
        for name in ("T", "lambda_r")
        for relation, edge in ((">=", rows[name].min()), ("<=", rows[name].max()))
    ]
    limits = (
        Limit("rho", ">=" if vacuum else ">", 0, "a density cannot be negative" if vacuum else "D diverges"),
        Limit("rho", "<=", float(rows["rho"].max()), REASON),
        *ranges,
        Limit("T", ">=", cold_edge, REASON),
        Limit("rho", "<=", dense_edge, "the data stop short of freezing, and the network fails beyond them"),
        Limit("T", ">=", _two_phase_edge(), "the fluid separates into liquid and vapour"),
    )
    return Domain(MIE, limits)


def _fitted(terms: list[Tree], rows: pd.DataFrame, values: Floats) -> Tree:
    """A constant plus the least-squares combination of `terms`."""
    columns = {name: column.to_numpy() for name, column in rows.items()}
    design = np.column_stack([np.ones(len(rows)), *(tree.evaluate(term, columns) for term in terms)])
    constant, *weights = (significant(x, 4) for x in np.linalg.lstsq(design, values)[0])
    return ["+", constant, *(["*", weight, term] for weight, term in zip(weights, terms, strict=True))]


def _two_phase_edge() -> Tree:
    """A temperature a little below coexistence: Tc less a power of the distance from the critical density."""
    rows = pd.read_csv(reference.folder() / "mie" / "mieparticle-vle.csv").rename(columns={"lr": "lambda_r"})
    rows = rows[(rows["Tr"] < 0.97) & (rows["rhov*"] > 1e-3)]
    critical_density = significant(rows["rhoc*"].median(), 2)
    distances: dict[str, Tree] = {
        "rhov*": ["log", ["/", critical_density, ["min", ["max", "rho", 1e-9], 0.999 * critical_density]]],
        "rhol*": ["max", ["-", "rho", critical_density], 1e-9],
    }
    depths: list[Tree] = []
    for column, distance in distances.items():
        side = rows.assign(rho=rows[column])
        exponent = _fitted([["log", distance], _SOFTNESS], side, np.log(1 - side["Tr"]))
        depths.append(["exp", exponent])
    critical = _fitted([_SOFTNESS, ["pow", _SOFTNESS, 2]], rows, rows["Tc*"])
    return ["*", critical, ["-", 1, ["*", _METASTABLE_DEPTH, ["max", *depths]]]]
