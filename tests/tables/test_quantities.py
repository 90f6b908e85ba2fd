import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluxforms.quantities import parse_quantity


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("1e-3mbar", "Pa", 0.1),
        ("0,1 mbar", "Pa", 10),
        ("760 Torr", "Pa", 101_325),
        ("760 mTorr", "Pa", 101.325),
        ("0", "Pa", 0),
        ("20°C", "K", 293.15),
        ("−20 C", "K", 253.15),
        ("68 °F", "K", 293.15),
        ("1in", "m", 0.0254),
        ("50 µm", "m", 5e-5),
        ("3.4 Å", "m", 3.4e-10),
        ("36 m3/h", "m³/s", 0.01),
        ("36 m³/h", "m^3/s", 0.01),
        ("10 l s-1", "m³/s", 0.01),
        ("1 cfm", "m³/s", 4.719474e-4),
        ("1 mbar·L/s", "Pa·m³/s", 0.1),
        ("1 mbar l/s", "Pa·m³/s", 0.1),
        ("1 Torr*L/s", "Pa·m³/s", 0.1333224),
        ("1 sccm", "mol/s", 1 / 22_413.97 / 60),
        ("1 slm", "mol/s", 1 / 22.41397 / 60),
        ("1 g/cm3", "kg/m³", 1000),
        ("80%", "%", 80),
    ],
)
def test_units_as_people_type_them(text, unit, value):
    assert parse_quantity(text, "x", unit, "1 Pa") == pytest.approx(value, rel=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.1", "needs a unit"),
        ("1 m", "wrong kind of unit"),
        ("1 psig", "not a known unit"),
        ("1 Pa**9**9**9", "not a known unit"),
        ("1 000 Pa", "not a known unit"),
        ("1,013 mbar", "ambiguous"),
        ("mbar", "not a finite number"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(ValueError, match=f"--P1: .*{message}"):
        parse_quantity(text, "--P1", "Pa", "1mbar")


@given(st.text("0129.,e- *^/()%mbarPK°C", max_size=14))
def test_any_text_gives_a_number_or_a_value_error(text):
    with contextlib.suppress(ValueError):
        assert isinstance(parse_quantity("1" + text, "x", "Pa", "1 Pa"), float)
