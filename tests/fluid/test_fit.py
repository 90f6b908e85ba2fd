import json
from pathlib import Path

import numpy as np
import pytest

from equations import DomainError, Fluid, viscosity
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN

T = np.linspace(260, 370, 12)
# Toluene's constants, rounded.
CONSTANTS = {"formula": "C7H8", "Tc": 591.75, "Pc": 4.126e6, "omega": 0.266, "melting_T": 178.0}


@pytest.fixture(scope="module")
def faster(fluid):
    """Toluene with a diffusion that is a fifth faster, and more so when warm."""
    values = fluid("toluene").diffusion(T=T, P=1e5).value * 1.2 * (T / 300) ** 0.5
    return fluid("toluene").fit(T=T, P=1e5, diffusion=values), values


def test_a_fit_follows_the_measurements_and_leaves_the_rest(fluid, faster):
    fitted, values = faster
    np.testing.assert_allclose(fitted.diffusion(T=T, P=1e5).value, values, rtol=0.025)
    assert "12 of your measurements" in fitted.diffusion(T=300, P=1e5).method
    gas = {"T": 500, "P": 100}
    assert fitted.diffusion(**gas).value == pytest.approx(fluid("toluene").diffusion(**gas).value, rel=1e-4)
    assert fitted.viscosity(T=300, P=1e5) == fluid("toluene").viscosity(T=300, P=1e5)
    assert "published" in fluid("toluene").diffusion(T=300, P=1e5).method


def test_a_fit_to_a_mie_fluid_finds_it(fluid):
    sigma, epsilon, lambda_r, mass = 3.42e-10, 122.0, 13.0, fluid("argon").molar_mass / AVOGADRO

    def truth(T, density):
        reduced = viscosity(density * AVOGADRO * sigma**3, T / epsilon, lambda_r)
        return reduced * (mass * epsilon * BOLTZMANN) ** 0.5 / sigma**2

    T, density = (x.ravel() for x in np.meshgrid([160, 220, 300, 400], [1, 5e3, 2e4, 2.8e4, 3.3e4]))
    fitted = fluid("argon").fit(T=T, molar_density=density, viscosity=truth(T, density))
    assert fitted.viscosity(T=250, molar_density=2.4e4).value == pytest.approx(truth(250, 2.4e4), rel=0.02)
    assert fitted.model("viscosity").parameters.sigma == pytest.approx(sigma, rel=0.03)
    assert fitted.viscosity(T=250, P=1e5, method="reference") == fluid("argon").viscosity(T=250, P=1e5)


@pytest.mark.parametrize(
    ("name", "quantity", "T", "P", "values"),
    [
        ("helium", "viscosity", [200, 300], 1e5, [15.5e-6, 20.5e-6]),
        ("hydrogen", "viscosity", 300, 1e8, 1.25e-5),
        ("methanol", "diffusion", 298, [1e5, 1e8, 2e8], [2.4e-9, 1.65e-9, 1.25e-9]),
    ],
)
def test_a_fit_of_a_gas_or_a_compressed_fluid(fluid, name, quantity, T, P, values):
    fitted = fluid(name).fit(T=T, P=P, **{quantity: values})
    np.testing.assert_allclose(getattr(fitted, quantity)(T=T, P=P).value, values, rtol=0.02)


def test_scattered_measurements_give_a_wider_band(fluid, faster):
    fitted, values = faster
    noisy = fluid("toluene").fit(T=T, P=1e5, diffusion=values * np.resize([0.85, 1.15], len(T)))
    smooth, rough = (f.diffusion(T=300, P=1e5) for f in (fitted, noisy))
    assert rough.high / rough.value > 1.25 > smooth.high / smooth.value


def test_one_measurement_sets_the_level_of_a_defined_fluid(fluid):
    mine = Fluid.define("mine", **CONSTANTS, liquid_density=(293.15, 867), rings=1, double_bonds=3)
    truth = fluid("toluene").diffusion(T=[300, 350], P=1e5).value
    guess = mine.diffusion(T=300, P=1e5)
    assert guess.low < truth[0] < guess.high
    fitted = mine.fit(T=300, P=1e5, diffusion=truth[0]).diffusion(T=[300, 350], P=1e5)
    assert fitted.value[0] == pytest.approx(truth[0], rel=0.02) and fitted.low[1] < truth[1] < fitted.high[1]
    with pytest.raises(ValueError, match="heat_capacity"):
        mine.thermal_conductivity(T=300, P=1e5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Pc": 41.0}, "Pc = 41 must lie"),
        ({"formula": "toluene"}, "formula"),
        ({"Tc": -1}, "above 0"),
        ({"smiles": "CCO"}, "formula C7H8"),
    ],
)
def test_bad_definitions(change, message):
    with pytest.raises(ValueError, match=message):
        Fluid.define("mine", **{**CONSTANTS, **change})


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"T": 300, "P": 1e5}, TypeError, "give measurements"),
        ({"T": 300, "P": 1e5, "diffusion": 2.3e-5}, ValueError, "check that it is in m²/s"),
        ({"T": 300, "P": 1.0, "diffusion": 2.3e-9}, ValueError, "phase"),
        ({"T": [300, 25], "P": 1e5, "viscosity": 5e-4}, DomainError, "index 1"),
        ({"T": 300, "P": 1e5, "viscosity": [5e-4, -1]}, DomainError, "above 0"),
        ({"T": [], "P": 1e5, "viscosity": []}, ValueError, "1 to 20,000"),
    ],
)
def test_bad_measurements(fluid, arguments, error, message):
    with pytest.raises(error, match=message):
        fluid("toluene").fit(**arguments)


def test_save_and_load(faster, tmp_path):
    fitted, path = faster[0], tmp_path / "mine.json"
    fitted.save(path)
    fitted.save(path)
    assert Fluid.load(path).diffusion(T=300, P=2e6) == fitted.diffusion(T=300, P=2e6)
    (tmp_path / "data.json").write_text("[1, 2]")
    with pytest.raises(ValueError, match="not a saved fluid"):
        fitted.save(tmp_path / "data.json")
    assert (tmp_path / "data.json").read_text() == "[1, 2]"


def test_saving_loses_no_earlier_fit(fluid, faster, tmp_path):
    faster[0].save(path := tmp_path / "mine.json")
    thicker = fluid("toluene").fit(T=300, P=1e5, viscosity=6e-4)
    for other, message in (
        (thicker, "holds a fit of the self-diffusion"),
        (fluid("benzene"), "another fluid"),
    ):
        with pytest.raises(ValueError, match=message):
            other.save(path)
    Fluid.load(path).fit(T=300, P=1e5, viscosity=6e-4).save(path)
    assert Fluid.load(path).measured == ("diffusion", "viscosity")
    thicker.save(path, overwrite=True)
    assert Fluid.load(path).measured == ("viscosity",)


def test_a_smiles_string_gives_a_defined_fluid_a_viscosity():
    """2-Butoxyethanol, which has 2.8 mPa·s."""
    constants = {"formula": "C6H14O2", "Tc": 634, "Pc": 3.27e6, "omega": 0.52, "melting_T": 198}
    with pytest.raises(DomainError, match="too little is known"):
        Fluid.define("mine", **constants, hydrogen_bonds=1).viscosity(T=298.15, P=1e5)
    eta = Fluid.define("mine", **constants, liquid_density=(293, 901), smiles="CCCCOCCO").viscosity(
        T=298.15, P=1e5
    )
    assert eta.low < 2.8e-3 < eta.high and eta.value == pytest.approx(2.8e-3, rel=0.3)


@pytest.mark.parametrize("name", ["toluene", "defined", "handbook"])
def test_fluids_saved_in_format_1_open_whole(name, tmp_path):
    path = Path(__file__).with_name("format_1") / f"{name}.json"
    fields, loaded = json.loads(path.read_text(encoding="utf-8")), Fluid.load(path)
    assert (fields["version"], loaded.name) == (1, fields["constants"]["name"])
    for quantity, rows in fields["measurements"].items():
        T, P, _, values = np.transpose(rows)
        found = getattr(loaded, quantity)(T=T, P=P)
        assert "your measurements" in found.method
        np.testing.assert_allclose(found.value, values, rtol=0.05)
    loaded.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes())["measurements"] == fields["measurements"]


def test_a_saved_fluid_survives_a_change_of_the_equations(faster, tmp_path):
    fitted, path = faster[0], tmp_path / "mine.json"
    fitted.save(path)
    fields = json.loads(path.read_text())
    fields["equations"]["diffusion_bulk"] = "another"
    fields["models"][0]["parameters"]["sigma"] *= 1.02
    path.write_text(json.dumps(fields))
    expected = fitted.diffusion(T=300, P=1e5).value
    assert Fluid.load(path).diffusion(T=300, P=1e5).value == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    "damage",
    [
        lambda fields: fields.update(version=99),
        lambda fields: fields.pop("constants"),
        lambda fields: fields["constants"].update(Tc="hot"),
        lambda fields: fields["models"][0].update(parameters=[1.0]),
        lambda fields: fields["models"][0]["gas"].update(spread=[float("nan")] * 16),
        lambda fields: fields["measurements"].update(diffusion=[[300, 1e5, 9e3, -1]]),
    ],
)
def test_a_damaged_file_is_refused(faster, tmp_path, damage):
    faster[0].save(path := tmp_path / "mine.json")
    damage(fields := json.loads(path.read_text()))
    path.write_text(json.dumps(fields))
    with pytest.raises(ValueError, match="is not a saved fluid"):
        Fluid.load(path)
