"""Direct simulation against its limits and published values."""

import numpy as np
import pytest

from simulate import bgk
from simulate.particles import Elbow, Round, flow, transmission
from simulate.particles.case import DSMC
from simulate.particles.collisional import _gas
from simulate.particles.dsmc import PARTICLE, advance
from simulate.particles.grid import lay_out
from simulate.particles.parts import table_of


def test_without_collisions_a_line_passes_its_test_particles():
    line = [Round(0.5, 1, 0.8), Round(0.5, 1)]
    result = flow(line, 0, 0, refinement=0.5, target_error=0.02)
    assert abs(result.W - transmission(line).probability) < 3.5 * result.stderr


def test_collisions_raise_an_orifices_flow_as_published():
    # Varoutis, Valougeorgis, Sazhin and Sharipov (2008); not checked against the original.
    result = flow(Round(0, 1), 0, 1)
    assert abs(result.W - 1.129) < 3.5 * result.stderr + 0.011


def test_a_campaign_case_agrees_with_the_kinetic_solver_within_its_models_error():
    row = DSMC.run(DSMC.prepare(l=1, p=0.1, delta=2, target_error=0.01), 1, "cpu")
    assert row["W"] == pytest.approx(bgk.solve(p=0.1, l=1, delta=2, level=3).W, rel=0.06)


def test_a_gas_at_rest_keeps_its_density_and_temperature_on_every_level():
    gas, free_path, cell = _gas(2.0, 1.0, 1.0, 1.0)
    sections, grid = lay_out(table_of(Round(2, 1, 1.5)), free_path, cell)
    reach, heaviest = sections[0]["radius"], grid.growth ** (grid.levels - 1)
    inflow = np.full(2, 1.5 * np.sqrt(np.pi) * reach**2 * gas.particles * gas.dt / heaviest)
    particles, rng = np.zeros(10**6, PARTICLE), np.random.default_rng(0)
    # From a vacuum, so that the boundaries, walls and weights alone make the gas.
    count, _ = advance(sections, grid, gas, inflow, particles, 0, 900, rng)
    particles = particles[:count]
    for level in range(grid.levels):
        own = particles[(particles["level"] == level) & (particles["section"] != 1)]
        volume = 2 * np.pi * (grid.innermost * 2**level) ** 3 * (7 / 8 if level else 1)
        assert len(own) * grid.growth**level / volume == pytest.approx(gas.particles, rel=0.05)
        assert np.mean(own["velocity"] ** 2) == pytest.approx(0.5, rel=0.04)


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        (Elbow(1, 2, 2), {}, "Round parts without a core"),
        (Round(100, 1), {}, "length in entrance radii"),
        (Round(1, 1), {"p": 1}, "p .* must be"),
        (Round(40, 1), {"delta": 50, "refinement": 8}, "beyond the limit of 30,000,000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(line, options, message):
    with pytest.raises(ValueError, match=message):
        flow(line, **({"p": 0.5, "delta": 1} | options))
