"""Test particles against integral equations, reciprocity and published simulations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulate import campaign
from simulate.bgk import clausing_factor
from simulate.particles import Elbow, Rectangle, Round, bellows, transmission

QUICK = {"target_error": 0.003, "max_hits": 4_000_000}


def agrees(result, expected, error=0.0):
    return abs(result.probability - expected) <= 4 * np.hypot(result.stderr, error)


def by_view_factors(length, end_radius, rings=300):
    """A cone's transmission from the exact exchange between coaxial discs."""
    z = np.linspace(0, length, rings + 1)
    r = 1 + (end_radius - 1) * z / length
    s = (z[:, None] - z) ** 2 + r[:, None] ** 2 + r**2
    discs = np.pi / 2 * (s - np.sqrt(np.maximum(s**2 - 4 * (r[:, None] * r) ** 2, 0)))
    between = -np.diff(np.diff(discs, axis=0), axis=1)
    np.fill_diagonal(between, 0)
    entrance, outlet = -np.diff(discs[0]), np.diff(discs[-1])
    brightness = np.linalg.solve(np.diag(between.sum(axis=1) + entrance + outlet) - between, entrance)
    return (discs[0, -1] + brightness @ outlet) / np.pi


@pytest.mark.parametrize("l", [0, 0.3, 2, 20])
def test_a_tube_has_clausings_factor(l):
    assert agrees(transmission(Round(0.02 * l, 0.02), **QUICK), clausing_factor(l))


@pytest.mark.parametrize(("length", "end_radius"), [(1, 0.4), (5, 0.63), (2, 3), (0.1, 0.2)])
def test_a_cone_matches_its_integral_equation(length, end_radius):
    assert agrees(transmission(Round(length, 1, end_radius), **QUICK), by_view_factors(length, end_radius))


sizes = st.floats(0.5, 2)
parts = st.one_of(
    st.builds(Round, st.floats(0, 2), sizes),
    st.builds(Round, sizes, sizes, sizes, st.sampled_from([0, 0.3])),
    st.builds(Rectangle, st.floats(0, 2), st.floats(1, 3), st.floats(1, 3)),
    st.builds(Elbow, st.just(0.9), st.floats(0.9, 2), st.floats(0.9, 2)),
)


def turned_round(part):
    if isinstance(part, Elbow):
        return Elbow(part.radius, part.length2, part.length1)
    if isinstance(part, Round) and part.end_radius:
        return Round(part.length, part.end_radius, part.radius, part.core)
    return part


@settings(max_examples=12)
@given(st.lists(parts, min_size=1, max_size=4), st.sampled_from([1, 0.6]))
def test_a_line_conducts_as_well_in_both_directions(line, accommodation):
    forward, backward = (
        transmission(way, accommodation=accommodation, max_hits=1, seed=seed)
        for seed, way in enumerate([line, [turned_round(part) for part in reversed(line)]])
    )
    ratio = backward.area / forward.area
    assert agrees(forward, ratio * backward.probability, ratio * backward.stderr)


@pytest.mark.parametrize(
    ("part", "wall_over_openings"),
    [(Round(3, 1), 3), (Rectangle(3, 2, 1), 4.5), (Elbow(1, 2, 2), 4)],
    ids=str,
)
def test_walls_that_mirror_pass_more_and_are_hit_as_often(part, wall_over_openings):
    rough, smooth = (transmission(part, accommodation=share, max_hits=1) for share in (1, 0.3))
    assert smooth.probability > 1.3 * rough.probability
    # At equilibrium every surface receives the same flux.
    for result in (rough, smooth):
        assert result.hits / result.molecules == pytest.approx(wall_over_openings, rel=0.01)


def test_a_pump_takes_its_share_and_returns_the_rest():
    assert agrees(transmission(Round(0, 1), sticking=0.3, **QUICK), 0.3)
    # What the pump returns is diffuse, so the resistances add exactly (Oatley, 1957).
    assert agrees(
        transmission(Round(4, 1), sticking=0.3, **QUICK), 1 / (1 / clausing_factor(4) + 1 / 0.3 - 1)
    )


def test_a_bellows_with_no_depth_is_a_tube():
    assert agrees(transmission(bellows(1, 1, 0.25, 16), **QUICK), clausing_factor(4))


def test_published_shapes(reference):
    shapes = {
        "elbow": lambda a, b: Elbow(1, a, b),
        "rectangle": lambda a, b: Rectangle(b, a, 1),
        "annulus": lambda a, b: Round(b, 1, core=a),
    }
    # The table's cones lie 5 to 8 % below their integral equation, so they are left out.
    for row in pd.read_csv(reference / "vacuum" / "shapes.csv").query("shape != 'cone'").itertuples():
        assert agrees(
            transmission(shapes[row.shape](row.a, row.b), max_hits=1), row.transmission, row.sigma
        ), row


def test_published_lines(reference):
    quarter_speed = np.sqrt(8.314462 * 293.15 / (2 * np.pi * 0.0280134)) / 1000  # L/s through a mm²
    for row in pd.read_csv(reference / "vacuum" / "lines.csv").itertuples():
        sizes = [tuple(map(float, word.split("x"))) for word in row.length_x_bore_mm.split()]
        mouth = quarter_speed * np.pi * sizes[-1][1] ** 2 / 4
        sticking = 1 if np.isnan(row.pump_L_s) else row.pump_L_s / mouth
        result = transmission(
            [Round(length, bore / 2) for length, bore in sizes], sticking=sticking, max_hits=1
        )
        expected = row.L_s / (quarter_speed * result.area)
        assert agrees(result, expected, expected * row.relative_error), row


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        ([], {}, "from 1 to 20,000 parts"),
        (["tube"], {}, "a Round, a Rectangle or an Elbow"),
        (Round(-1, 1), {}, "length must be"),
        (Round(0, 1, 2), {}, "cone needs a length"),
        (Round(1, 1, core=1), {}, "core must be"),
        (Elbow(1, 0.5, 2), {}, "length1 must be"),
        (Round(1, 1), {"accommodation": 0}, "accommodation must be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(line, options, message):
    with pytest.raises(ValueError, match=message):
        transmission(line, **options)


def test_campaigns_name_shapes_and_their_sizes(tmp_path):
    file = tmp_path / "shapes.toml"
    head = 'format = 1\nsolver = "molecular"\ninputs.target_error = 0.01\nregions.all.cases = '
    file.write_text(
        head + '[{ shape = "line", sections = "1x1 1x1" }, { shape = "cone", l = 2, end_radius = 1 }]'
    )
    plan = campaign.load(file)
    for case in plan.cases:
        row = plan.solver.run(case.inputs, case.seed, "cpu")
        assert abs(row["transmission"] - clausing_factor(2)) < 4 * row["transmission_stderr"]
    file.write_text(head + '[{ shape = "cone", l = 2 }]')
    with pytest.raises(ValueError, match="cone takes l and end_radius"):
        campaign.load(file)
