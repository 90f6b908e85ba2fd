"""Chaparro and Müller's networks, retrained: the parts of `benchmarks.papers` that need the `ann` extra."""

from dataclasses import replace

from fitting.networks.network import Network
from fitting.networks.shipped import dilute_values, train_residual
from fitting.networks.training import Training, train
from fitting.networks.tuning import tune
from fitting.papers import reference
from fitting.papers.mie_networks import RESIDUAL_MODELS, MieModel, architecture, mie_dataset

# The paper's AARD in per cent on its training and test rows. The last is in its text, not its table.
TABLE_2 = {
    MieModel("diffusion", "plain", inverse_temperature=False): (8.43, 8.74),
    MieModel("diffusion", "plain"): (5.84, 6.15),
    MieModel("diffusion", "log", inverse_temperature=False): (0.72, 0.72),
    MieModel("diffusion", "log"): (0.89, 0.91),
    MieModel("diffusion", "density", inverse_temperature=False): (1.00, 0.98),
    MieModel("diffusion", "density"): (0.55, 0.56),
    MieModel("diffusion", "scaled"): (6.15, 6.30),
    MieModel("viscosity", "plain", inverse_temperature=False): (5.80, 5.94),
    MieModel("viscosity", "plain"): (5.76, 5.90),
    MieModel("viscosity", "log", inverse_temperature=False): (5.61, 5.55),
    MieModel("viscosity", "log"): (5.61, 5.54),
    MieModel("viscosity", "scaled"): (6.14, 6.22),
    MieModel("conductivity", "plain", inverse_temperature=False): (6.15, 6.36),
    MieModel("conductivity", "plain"): (6.38, 6.60),
    MieModel("conductivity", "log", inverse_temperature=False): (5.94, 6.22),
    MieModel("conductivity", "log"): (5.95, 6.12),
    MieModel("conductivity", "scaled"): (6.77, 6.91),
    MieModel("viscosity", "log", penalised=True): (5.73, 5.67),
}
RESIDUAL = {"diffusion": (0.70, 0.68), "viscosity": (5.86, 6.07), "conductivity": (6.38, 6.57)}
_HEADING = f"{'AARD %':32}{'paper: train':>13}{'test':>7}{'ours: train':>13}{'test':>7}{'ratio':>7}"


def _trained(model: MieModel, training: Training) -> Network:
    rows = reference.mie(model.quantity)
    rows = rows[~mie_dataset(rows).held_out]
    return train(model.problem(rows, rows["value"].to_numpy()), training)


def _print_row(model: MieModel, network: Network, paper: tuple[float, float]) -> None:
    rows = reference.mie(model.quantity)
    dilute = None if network.anchor is None else dilute_values(model.quantity, rows)
    accuracy = mie_dataset(rows).accuracy(model.predict(network, rows, dilute))
    fitted, test = (100 * errors["aard"] for errors in accuracy.values())
    print(
        f"{model!s:32}{paper[0]:13.2f}{paper[1]:7.2f}{fitted:13.2f}{test:7.2f}{test / paper[1]:7.2f}",
        flush=True,
    )


def table_2() -> None:
    print(_HEADING)
    for model, paper in TABLE_2.items():
        _print_row(model, _trained(model, architecture(model.quantity)), paper)


def residual_networks() -> None:
    print(_HEADING)
    for quantity, model in RESIDUAL_MODELS.items():
        _print_row(model, train_residual(quantity), RESIDUAL[quantity])


def tuning() -> None:
    """Short trials choose the diffusion network's layers, which are then trained in full."""
    model, rows = MieModel("diffusion", "density"), reference.mie("diffusion")
    rows = rows[~mie_dataset(rows).held_out]
    best = tune(model.problem(rows, rows["value"].to_numpy()), Training(epochs=150), trials=20)
    print(f"{best.depth} × {best.width} neurons at rate {best.rate:.2g}\n{_HEADING}")
    _print_row(model, _trained(model, replace(best, epochs=Training.epochs)), TABLE_2[model])
