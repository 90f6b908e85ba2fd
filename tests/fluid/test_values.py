import numpy as np
import pytest

from equations import DomainError, Fluid, diffusion_bulk
from equations.si.fluid import library
from equations.si.fluid.constants import AVOGADRO, GAS_CONSTANT

# cm²/s at 373.15 K and 1 atm: Marrero and Mason (1972) and Kestin et al. (1984), as in the CRC Handbook.
BINARY = {
    ("Ar", "air"): 0.289,
    ("methane", "air"): 0.321,
    ("CO", "air"): 0.315,
    ("CO2", "air"): 0.252,
    ("H2", "air"): 1.153,
    ("He", "air"): 1.057,
    ("SF6", "air"): 0.150,
    ("Ar", "He"): 1.088,
    ("Ar", "Kr"): 0.210,
    ("Ar", "Ne"): 0.475,
    ("Ar", "Xe"): 0.171,
    ("methane", "H2"): 1.084,
}


def test_the_parameters_were_fitted_through_todays_equations():
    assert library.content()["equations"] == library.fingerprints(), "run `python -m fitting.fluids`"


@pytest.mark.parametrize(("method", "tolerance"), [("auto", 0.04), ("correlated", 0.12), ("predicted", 0.3)])
def test_hexane_against_experiment(fluid, method, tolerance):
    d = fluid("n-hexane").diffusion(T=298.15, P=1e5, method=method)
    assert d.value == pytest.approx(4.18e-9, rel=tolerance) and d.low < 4.18e-9 < d.high
    assert d.method.startswith(method.replace("auto", "fitted")) and d.unit == "m²/s"


def test_toluene_over_its_liquid_range(fluid):
    d = fluid("toluene").diffusion(T=np.linspace(250, 380, 27), P=101325)
    assert (np.diff(d.value) > 0).all() and (d.phase == "liquid").all() and (d.high < 1.3 * d.value).all()


def test_many_measurements_give_a_narrow_band(fluid):
    d = fluid("toluene").diffusion(T=298.15, P=101325)
    assert d.low < 2.28e-9 < d.high < 1.08 * d.value


@pytest.mark.parametrize(
    ("name", "sigma", "epsilon"),
    [("methane", 3.73e-10, 148), ("argon", 3.405e-10, 119.8), ("krypton", 3.633e-10, 167)],
)
def test_a_spherical_molecule_follows_one_mie_fluid_from_gas_to_liquid(fluid, name, sigma, epsilon):
    own = fluid(name)
    T = own.constants.Tc * np.array([[0.65], [0.75], [0.9], [1.1], [1.35], [1.57], [1.86]])
    state = {"T": T, "P": own.constants.Pc * np.array([0.01, 0.45, 1.1, 2, 4, 6.5, 9])}
    reduced = diffusion_bulk(own.state(**state).molar_density * AVOGADRO * sigma**3, T / epsilon)
    expected = reduced * sigma * np.sqrt(GAS_CONSTANT * epsilon / own.molar_mass)
    np.testing.assert_allclose(own.diffusion(**state).value, expected, rtol=0.05)


@pytest.mark.parametrize(
    "name", ["methane", "n-hexane", "toluene", "benzene", "n-butane", "hydrogen", "ethanol"]
)
def test_a_fit_to_the_liquid_leaves_the_gas_right(fluid, name):
    """Kinetic theory gives ρD/η = 1.2 A*, and A* is 1.09 to 1.12 for any realistic potential."""
    state = {"T": 500, "P": 1e3}
    ratio = fluid(name).state(**state).mass_density * fluid(name).diffusion(**state).value
    assert ratio / fluid(name).viscosity(**state).value == pytest.approx(1.33, rel=0.07)


def test_every_shipped_fluid_has_a_dilute_gas_and_nearly_every_one_a_liquid(fluid):
    refused = []
    for name in Fluid.names():
        constants = fluid(name).constants
        assert fluid(name).diffusion(T=max(1.1 * constants.Tc, 200), P=1e3).phase == "gas"
        T = min(
            max(0.55 * constants.Tc, constants.melting_T + 15, 298 * (constants.Tc > 450)), 0.8 * constants.Tc
        )
        if not constants.hydrogen_bonds and constants.Tc > 40:
            refused.append(bool(fluid(name).diffusion(T=T, saturated="liquid", outside="nan").reason))
    assert np.mean(refused) < 0.06


@pytest.mark.parametrize(("name", "T"), [("CO2", 315), ("methane", 250), ("n-hexane", 530), ("argon", 160)])
def test_diffusion_falls_along_a_supercritical_isotherm(fluid, name, T):
    d = fluid(name).diffusion(T=T, P=np.geomspace(1e3, 5e7, 300))
    assert (np.diff(d.value) < 0).all() and set(d.phase) == {"gas", "supercritical"}


def test_the_band_widens_away_from_the_data_and_with_the_level(fluid):
    def width(**state):
        d = fluid("n-hexane").diffusion(**state)
        return d.high / d.low

    assert width(T=298, P=1e5, level=0.5) < width(T=298, P=1e5) < width(T=298, P=1e8)
    assert width(T=298, P=1e5) < width(T=450, P=3e6)


@pytest.mark.parametrize(("method", "tolerance"), [("auto", 0.003), ("mie", 0.03), ("predicted", 0.06)])
def test_argon_viscosity(fluid, method, tolerance):
    eta = fluid("argon").viscosity(T=300, P=1e7, method=method)
    assert eta.value == pytest.approx(25.6e-6, rel=tolerance) and ("reference" in eta.method) == (
        method == "auto"
    )


@pytest.mark.parametrize("quantity", ["viscosity", "thermal_conductivity"])
def test_small_molecules_are_predicted_from_their_critical_points(fluid, quantity):
    errors = []
    for name in ("argon", "nitrogen", "oxygen", "methane", "ethane", "CO2", "xenon"):
        Tc, Pc = fluid(name).constants.Tc, fluid(name).constants.Pc
        state = {"T": Tc * np.array([[0.78], [1.2], [1.6]]), "P": Pc * np.array([0.02, 1.5, 6])}
        function = getattr(fluid(name), quantity)
        errors.append(
            np.mean(np.abs(function(**state, method="predicted").value / function(**state).value - 1))
        )
    assert np.median(errors) < 0.07


def test_fluids_without_a_correlation_in_coolprop(fluid):
    """The check values are the CRC Handbook's."""
    for estimate, expected in [
        (fluid("neon").viscosity(T=300, P=1e5), 31.9e-6),
        (fluid("neon").thermal_conductivity(T=300, P=1e5), 49.4e-3),
        (fluid("chlorobenzene").viscosity(T=298.15, P=1e5), 0.753e-3),
        (fluid("2-butanone").viscosity(T=298.15, P=1e5), 0.405e-3),
    ]:
        assert estimate.value == pytest.approx(expected, rel=0.05) and estimate.low < expected < estimate.high


def test_an_unlisted_liquid_gets_diffusion_from_its_viscosity(fluid):
    d, alike = (fluid(name).diffusion(T=298.15, P=1e5) for name in ("3-pentanone", "2-pentanone"))
    assert (
        "3-pentanone" not in Fluid.names()
        and d.method.startswith("correlated")
        and d.low < alike.value < d.high
    )


def test_binary_diffusion(fluid):
    errors = []
    for (first, second), expected in BINARY.items():
        d = fluid(first).diffusion_in(fluid(second), T=373.15, P=101325)
        assert d.value == pytest.approx(fluid(second).diffusion_in(first, T=373.15, P=101325).value)
        errors.append(abs(d.value * 1e4 / expected - 1))
        assert d.low < expected * 1e-4 < d.high
    assert np.median(errors) < 0.04


def test_water_vapor_in_air(fluid):
    d = fluid("water").diffusion_in("air", T=[293.15, 473.15], P=101325)
    np.testing.assert_allclose(d.value, [0.242e-4, 0.638e-4], rtol=0.06)


def test_binary_diffusion_of_a_gas_in_itself_is_self_diffusion(fluid):
    state = {"T": 400, "P": 100}
    expected = fluid("argon").diffusion(**state).value
    assert fluid("argon").diffusion_in("argon", **state).value == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("first", "second", "P", "message"),
    [("O2", "water", 1e5, "water condenses"), ("CO2", "air", 1e7, "not dilute")],
)
def test_binary_diffusion_needs_a_dilute_gas(fluid, first, second, P, message):
    with pytest.raises(DomainError, match=message):
        fluid(first).diffusion_in(second, T=298, P=P)


@pytest.mark.parametrize("solvent", ["water", "ethanol", "acetic acid", "nitrogen"])
def test_binary_diffusion_finds_the_solvents_phase_as_every_method_does(fluid, solvent):
    boiling = fluid(solvent).constants.boiling_T
    T = np.linspace(boiling - 12, boiling + 12, 49)
    answered = np.isfinite(fluid("O2").diffusion_in(solvent, T=T, P=101325, outside="nan").value)
    assert answered.tolist() == (fluid(solvent).state(T=T, P=101325).phase == "gas").tolist()
    assert answered.any() and not answered.all()


def test_a_slit(fluid):
    hexane, state = fluid("n-hexane"), {"T": 300, "P": 1e5}
    bulk, slit = hexane.diffusion(**state), hexane.diffusion(**state, width=[3e-9, 1e-8])
    assert (np.abs(np.log(slit.value / bulk.value)) < 1).all() and (
        slit.high / slit.low > bulk.high / bulk.low
    ).all()
    assert hexane.diffusion(**state, width=3e-9).value == pytest.approx(slit.value[0])
    with pytest.raises(DomainError, match="must be at least"):
        hexane.diffusion(**state, width=1e-10)
    with pytest.raises(DomainError, match="adsorption"):
        hexane.diffusion(T=400, P=1e5, width=5e-9)
