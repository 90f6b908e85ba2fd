"""Domains and bands of the printed equations, measured on the published data and on our own.

Their coefficients are the printed ones and stand only in their records.
"""

from dataclasses import replace
from itertools import pairwise, product

import pandas as pd

from equations import catalog, flow_rate
from equations.model.band import Ranges
from equations.model.domain import Domain, Limit
from equations.model.record import Record
from fitting.calibration import conformal_band
from fitting.defaults.data import Data, usable
from fitting.hull import supported_domain
from fitting.least_squares import fit_coefficients
from fitting.metrics import significant
from fitting.papers import reference
from fitting.refit import make_record
from fitting.sample import Sample

_MOLECULAR = "the simulations of Angelis et al., on which it was fitted"
_LENNARD_JONES = "our Lennard-Jones simulations and those of Chaparro and Müller, at infinite size"

# Straight lines under the Lennard-Jones dome: checking its curve would cost more than these formulas do.
_ONE_PHASE = Limit(
    "T",
    ">=",
    ["min", 1.25, ["+", 0.5, ["*", 15, "rho"]], ["-", 2.2, ["*", 2.1, "rho"]]],
    "below it the fluid splits into two phases",
)

# The tube table's rows at large p and delta were scaled, not solved, so its error gathers in one corner.
_TUBE_REGIMES: list[Ranges] = [
    *({"delta": edges} for edges in pairwise((None, 1, 20))),
    *(
        {"delta": delta, "p": p, "l": l}
        for delta, p, l in product(
            pairwise((20, 200, None)), pairwise((None, 0.3, 0.7, None)), pairwise((None, 3, None))
        )
    ),
]


def _positive(name: str) -> Limit:
    return Limit(name, ">", 0, "the formula needs it positive")


def _measured(record: Record, table: pd.DataFrame, basis: str, domain: Domain | None = None) -> Record:
    form = record.form
    sample = Sample.of(form.inputs, table, table[form.output.name])
    return make_record(
        record.name,
        record.title,
        record.source,
        form,
        record.coefficients,
        sample,
        basis=f"its residuals on {basis}",
        domain=domain,
    )


def _down_to_vacuum(record: Record, fluid: pd.DataFrame) -> Record:
    """For a form that goes as 1/rho, whose error stays what it is at the lowest simulated density."""
    inputs = record.form.inputs
    hull = supported_domain(inputs, Sample.of(inputs, fluid, fluid["D"]))
    upper = (limit for limit in hull.limits if (limit.input, limit.relation) != ("rho", ">="))
    return _measured(record, fluid, _LENNARD_JONES, Domain(inputs, (_positive("rho"), *upper, _ONE_PHASE)))


def _tube_equation(record: Record, table: pd.DataFrame) -> Record:
    """Domain and accuracy are those of the paper's table, but the band shows the table's own error too."""
    solved = Sample.of(record.form.inputs, table, flow_rate(table["p"], table["l"], table["delta"]))
    basis = "its distance from flow_rate, since the table on which it was fitted is wrong at high p and delta"
    band = conformal_band(solved, record.predict(solved.inputs), basis, _TUBE_REGIMES)
    return replace(_measured(record, table, ""), band=band)


def measure_printed() -> list[Record]:
    """The shipped records of the printed equations, with domain, band and accuracy measured anew."""
    shipped = {name: equation.record for name, equation in catalog.items()}
    # In a supercooled liquid the classical relations fall to zero, and say nothing.
    own = usable(Data().rows("mie"), "train").query("lambda_r == 12 and T <= 10 and diffusion > 0.03")
    own = own.rename(columns={"diffusion": "D", "viscosity": "eta"})[["rho", "T", "eta", "D"]]
    bulk, fluid, tube = reference.bulk(), pd.concat([reference.lennard_jones(), own]), reference.tube()
    liquid = fluid[fluid["rho"] >= 0.6]

    # The paper does not give this constant.
    proportional = shipped["papastamatiou"]
    rows = Sample.of(proportional.form.inputs, fluid, fluid["D"])
    constant = significant(fit_coefficients(proportional.form, proportional.coefficients, rows)["a"], 3)

    sphere = shipped["stokes_einstein"]
    return [
        _measured(shipped["angelis_fluid"], bulk, _MOLECULAR),
        _measured(shipped["angelis_bulk"], bulk, _MOLECULAR),
        _measured(shipped["angelis_confined"], reference.confined(), _MOLECULAR),
        *(
            _down_to_vacuum(shipped[name], fluid)
            for name in ("chapman_enskog", "speedy", "zhu", "zhu_printed")
        ),
        _down_to_vacuum(replace(proportional, coefficients={"a": constant}), fluid),
        _measured(
            sphere,
            liquid.assign(radius=0.5),
            f"{_LENNARD_JONES}, at rho ≥ 0.6 with radius 0.5",
            domain=Domain(sphere.form.inputs, tuple(map(_positive, sphere.form.input_names))),
        ),
        *(_tube_equation(shipped[name], tube) for name in ("sofos", "sofos_piecewise")),
    ]
