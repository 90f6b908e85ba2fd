"""The walls' field against a plain sum over their atoms."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulate import md
from simulate.md.walls import wall_force


def plain_sum(slit, point):
    counts = np.ceil(np.divide(60, slit.cell) / 2).astype(int)
    cells = np.indices(2 * counts).reshape(2, -1, 1).transpose(1, 2, 0) - counts
    basis = np.array([[0, 1 / 3], [0, 2 / 3], [1 / 2, 1 / 6], [1 / 2, 5 / 6]])
    sheet = ((cells + basis) * slit.cell).reshape(-1, 2)
    apart = point - np.concatenate([np.column_stack([sheet, np.full(len(sheet), z)]) for z in (0, slit.gap)])
    r2 = np.sum(apart**2, axis=1)
    s6, depth = (slit.sigma**2 / r2) ** 3, slit.epsilon_wall**0.5
    return np.sum(4 * depth * (s6**2 - s6)), (24 * depth * (2 * s6**2 - s6) / r2) @ apart


@pytest.mark.parametrize(
    "slit",
    [
        md.Slit(6),
        md.Slit(6, bond=0.4, sigma_wall=1.0, epsilon_wall=0.5),
        md.Slit(4, bond=0.6, epsilon_wall=1),
        md.Slit(2, bond=0.65, epsilon_wall=0.05),
    ],
    ids=str,
)
@settings(max_examples=25)
@given(x=st.floats(-3, 3), y=st.floats(-3, 3), height=st.floats(0.1, 2.5), is_upper=st.booleans())
def test_the_field_is_the_sum_over_the_atoms_wherever_a_particle_can_go(slit, x, y, height, is_upper):
    point = np.array([x, y, slit.gap - height if is_upper else height])
    energy, force = plain_sum(slit, point)
    u, *ours = wall_force(slit.field(), *point)
    if energy > 30:
        assert u > 29
        return
    assert u == pytest.approx(energy, rel=1e-3, abs=3e-3)
    assert np.linalg.norm(ours - force) < 3e-3 * np.linalg.norm(force) + 0.02
    # The force along the wall is small, and is all of its friction.
    assert np.linalg.norm(ours[:2] - force[:2]) < 0.01 * np.linalg.norm(force[:2]) + 2e-4 * abs(energy) + 1e-3


def test_a_strong_open_wall_has_no_hole_and_holds_its_fluid():
    slit = md.Slit(5, bond=0.6, epsilon_wall=1)
    lowest = min(wall_force(slit.field(), 0.0, 0.0, z)[0] for z in np.linspace(0, 1.5, 150))
    assert lowest == pytest.approx(
        min(plain_sum(slit, [0, 0, z])[0] for z in np.linspace(0.5, 0.8, 31)), rel=1e-3
    )
    system = md.System(0.8, 1.5, slit=slit, device="cpu")
    system.equilibrate(4000)
    assert np.all(np.abs(system.positions[:, 2] - slit.gap / 2) < slit.gap / 2 - 0.3)
