import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluxforms.quantities import format_quantity, gauge_notes, parse_quantity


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
        *((f"2 {unit}", "W/(m·K)", 2) for unit in ("W/mK", "W/m*K", "W/m.K", "W/m-K", "W/m K", "w/mk")),
        *((f"2 {unit}", "W/(m·K)", 2) for unit in ("W/(mK)", "W/m/K", "W m⁻¹ K⁻¹", "W/m°C", "W/(m·K)")),
        ("2 mW/mK", "W/(m·K)", 0.002),
        *((f"2 {unit}", "Pa·s", 0.002) for unit in ("mPas", "cp", "CP", "cps", "mPa s", "mPa-s", "MPa.s")),
        ("2 uPa*s", "Pa·s", 2e-6),
        ("2 µPas", "Pa·s", 2e-6),
        ("2 kg/m·s", "Pa·s", 2),
        ("2 KPa", "Pa", 2000),
        ("2 MPa", "Pa", 2e6),
        ("2 mPa", "Pa", 0.002),
        ("2 Bar", "Pa", 2e5),
        ("2 MBAR", "Pa", 200),
        ("2 PSI", "Pa", 13_789.51),
        ("760 mm Hg", "Pa", 101_325),
        ("2 psig", "Pa", 13_789.51 + 101_325),
        *((f"2 {unit}", "Pa", 301_325) for unit in ("barg", "bar(g)", "Bar g", "bar gauge")),
        ("0 kPag", "Pa", 101_325),
        *((f"20 {unit}", "K", 293.15) for unit in ("deg C", "°c", "° C", "℃", "ºC", "Celsius", "deg. C")),
        ("760 micron", "Pa", 101.325),
        ("760 microns", "m", 7.6e-4),
        ("1 scc/s", "mol/s", 1 / 22_413.97),
        *((f"1 {unit}", "mol/s", 1000 / 22.41397 / 3600) for unit in ("nm3/h", "Nm³/h", "Nm^3/hr")),
        *((f"1 {unit}", "mol/s", 1 / 22.41397 / 60) for unit in ("nl/min", "NL/min", "SLPM")),
        *((text, "m", 0.00635) for text in ("1/4in", '1/4"', "¼ in", "1/4 inch")),
        *((text, "m", 0.0381) for text in ("1-1/2in", "1 1/2 in", "1½in")),
        *((f"2 {unit}", "m²/s", 2e-9) for unit in ("10^-9 m2/s", "1e-9 m^2/s", "×10⁻⁵ cm²/s", "10-9 m2 s-1")),
    ],
)
def test_units_as_people_type_them(text, unit, value):
    assert parse_quantity(text, "x", unit, "1 Pa") == pytest.approx(value, rel=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.1", "needs a unit"),
        ("1 m", "wrong kind of unit"),
        ("1 psix", "not a known unit"),
        ("1 mpa", "milli .* or mega"),
        ("1 Mbar", "milli .* or mega"),
        ("1/0 Pa", "not a known unit"),
        ("1 Pa**9**9**9", "not a known unit"),
        ("1 000 Pa", "not a known unit"),
        ("1,013 mbar", "ambiguous"),
        ("mbar", "not a finite number"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(ValueError, match=f"--P1: .*{message}"):
        parse_quantity(text, "--P1", "Pa", "1mbar")


def test_a_gauge_pressure_is_noted_and_shown_as_one():
    (note,) = gauge_notes("2 barg", None, "1 bar", "barg")
    assert "barg" in note and "101,325 Pa" in note
    assert format_quantity(301_325, "Pa", "barg") == "2 barg"


@given(st.text("0129.,e- *^/()%mbarPK°C", max_size=14))
def test_any_text_gives_a_number_or_a_value_error(text):
    with contextlib.suppress(ValueError):
        assert isinstance(parse_quantity("1" + text, "x", "Pa", "1 Pa"), float)
