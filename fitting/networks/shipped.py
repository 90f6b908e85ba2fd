"""The three `chaparro_*` equations: `python -m fitting.networks.shipped` rewrites their records."""

import hashlib
from dataclasses import replace

import pandas as pd

from equations import catalog, forms, generate
from equations.forms.neurons import network_coefficients
from equations.model.record import RECORDS, Record
from equations.model.tree import Floats
from fitting.metrics import significant
from fitting.networks.network import Network
from fitting.networks.training import train
from fitting.papers import reference
from fitting.papers.mie_domain import mie_domain
from fitting.papers.mie_networks import RESIDUAL_MODELS, Quantity, architecture, mie_dataset

_TITLES = {"diffusion": "Self-diffusion", "viscosity": "Viscosity", "conductivity": "Thermal conductivity"}


def dilute_values(quantity: Quantity, rows: pd.DataFrame) -> Floats:
    gas = catalog[f"dilute_{quantity}"]
    return gas(*(rows[variable.name].to_numpy() for variable in gas.inputs))


def train_residual(quantity: Quantity) -> Network:
    """The paper's eq. 19, trained on nine tenths of its table."""
    model = RESIDUAL_MODELS[quantity]
    rows = reference.mie(quantity)
    rows = rows[~mie_dataset(rows).held_out]
    problem = model.problem(rows, rows["value"].to_numpy(), dilute_values(quantity, rows))
    if model.output == "density":
        # The error in ρD counts relative to ρD, or slow liquids would be neglected.
        problem = replace(problem, scales=problem.targets)
    return train(problem, architecture(quantity))


def shipped_records(networks: dict[Quantity, Network]) -> list[Record]:
    coefficients = {"xi": reference.YEH_HUMMER, "particles": float(reference.MIE_PARTICLES)}
    for quantity, network in networks.items():
        weights = network_coefficients(RESIDUAL_MODELS[quantity].letter, network.layers)
        coefficients |= {name: significant(weight, 7) for name, weight in weights.items()}
        coefficients |= catalog[f"dilute_{quantity}"].record.coefficients
    return [_record(quantity, networks["viscosity"], coefficients) for quantity in networks]


def _record(quantity: Quantity, viscosity: Network, coefficients: dict[str, float]) -> Record:
    name, file = f"chaparro_{quantity}", reference.mie_path(quantity)
    form, rows = forms.builders()[name](), reference.mie(quantity)
    source = (
        "Chaparro and Müller, J. Phys. Chem. B 128, 551 (2024), eq. 19, retrained on their table "
        f"{file.name} (github.com/gustavochm/Transport-Properties-Mie-Fluid at 9dd7e4d, MIT licence)"
    )
    if quantity == "diffusion":
        source += ", and corrected to infinite size with chaparro_viscosity by their eq. 17"
        eta = RESIDUAL_MODELS["viscosity"].predict(viscosity, rows, dilute_values("viscosity", rows))
        rows["value"] += reference.box_correction(rows, eta)
    domain, dataset = mie_domain(rows, vacuum=quantity != "diffusion"), mie_dataset(rows)
    inside = dataset[domain.contains(dataset.sample.inputs)]
    return replace(
        replace(inside, inputs=form.inputs).record(name, source, form, coefficients, domain),
        title=f"{_TITLES[quantity]} of the Mie fluid by a neural network",
        data_hash="sha256:" + hashlib.sha256(file.read_bytes()).hexdigest(),
    )


if __name__ == "__main__":
    for shipped in shipped_records({quantity: train_residual(quantity) for quantity in RESIDUAL_MODELS}):
        shipped.write(RECORDS / f"{shipped.name}.json")
    generate.update()
