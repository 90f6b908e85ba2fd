import asyncio

import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser

from fluxforms.explorer import server

HOSTILE = "![x](/x.png) <img src=x> **b** $x$"


def accuracy(page):
    table = next(frame.value for frame in page.app.dataframe if "measured on" in frame.value)
    return table.set_index("measured on")["AARD %"]


def column(page, quantity):
    return next(box for box in page.app.selectbox if box.label == f"Column for `{quantity}`")


def test_a_refit_maps_columns_and_reaches_the_noise(open_page, runs):
    page = open_page("fit").upload(runs("n,Temp,D"))
    assert "rho" in page.app.info[0].value and column(page, "T").value == "Temp"
    column(page, "rho").select("n")
    errors = accuracy(page.run().press("Refit"))
    assert errors["20 % test rows"] < 1.5 < errors["before the fit"]
    assert {"Parity", "Residuals"} == set(page.charts)
    assert {"Record", "C", "Python"} < {button.label for button in page.app.get("download_button")}


def test_a_result_goes_when_its_inputs_change_and_no_other_session_sees_it(open_page, runs):
    page = open_page("fit").upload(runs()).press("Refit")
    assert page.charts
    other = open_page("fit")
    assert not other.charts and not other.app.dataframe
    assert not other.upload(runs()).charts
    page.app.number_input(key="scale").set_value(2.0)
    assert not page.run().charts


def test_a_table_with_semicolons_and_decimal_commas_fits_the_same(open_page, runs):
    saved = b"My runs\n\n" + runs().replace(b",", b";").replace(b".", b",")
    clean, other = (accuracy(open_page("fit").upload(table).press("Refit")) for table in (runs(), saved))
    assert other.equals(clean)


def test_a_search_shows_its_front_and_keeps_headings_out_of_markdown(open_page, runs):
    page = open_page("fit", {"method": "search", "seconds": 2})
    page.upload(runs(f"{HOSTILE},T,=1+1"), name="**bold**.csv").press("Search")
    front = page.chart("Pareto front").query("series == 'training rows'")
    assert front["x"].is_monotonic_increasing and front["y"].iloc[-1] < front["y"].iloc[0]
    marked_up = [element.value for element in (*page.app.markdown, *page.app.caption)]
    assert not any("![x]" in text or "<img" in text or "bold" in text for text in marked_up)
    assert "<img" not in str(page.specs)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "runs.csv"),
        (b"\xff\xfe\x00\x01\x02", "runs.csv"),
        (b"PK\x03\x04 not a workbook", "runs.csv"),
        (f"rho,T,D\n1,1,1\n2,2,2\n1,{HOSTILE},1\n".encode(), "row 4, column 'T'"),
        (b"rho,T,D\n1,1,1\n2,2,-2\n", "must be positive"),
        (b"rho,T,D\n" + b"1,1,1\n" * 200_001, "at most 200,000 rows"),
    ],
    ids=["empty", "binary", "broken workbook", "text in a cell", "negative", "too long"],
)
def test_a_bad_upload_gets_its_cause(open_page, content, cause):
    page = open_page("fit").upload(content)
    assert page.refused and cause in page.text


def test_too_few_rows_are_refused_when_the_fit_starts(open_page):
    page = open_page("fit").upload(b"rho,T,D\n1,1,1\n2,2,2\n").press("Refit")
    assert page.refused and "needs at least" in page.text


@pytest.mark.parametrize(
    ("content", "field"),
    [(b"rho;T;D\n1;1,250;1\n", "“Decimal mark”"), (b"rho,x\n1,2\nrho,T,D\n1,1,1\n", "“Header row”")],
)
def test_an_error_names_the_pages_field_and_not_an_option(open_page, content, field):
    page = open_page("fit").upload(content)
    assert page.refused and field in page.text and "--" not in page.text


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (lambda k: f"{k + 1}.600,3", "thousands separators"),
        (lambda k: "0,5" * (k % 3 == 0), "the cell is empty"),
        (lambda k: "n/a" if k % 3 else "0,5", "not a finite number"),
    ],
)
def test_a_faulty_last_column_is_not_passed_over(open_page, cell, cause):
    rows = "".join(f"{k},5;{k % 7},25;{cell(k)}\n" for k in range(40))
    page = open_page("fit", {"method": "search"}).upload(f"a;b;y\n{rows}".encode())
    assert page.refused and "column 'y'" in page.text and cause in page.text


def test_an_error_column_is_neither_the_target_nor_an_input(open_page):
    rows = "".join(f"{k},{k % 7},500,{k + 1},0.{k}\n" for k in range(40))
    page = open_page("fit", {"method": "search"}).upload(f"a,b,N,D (m2/s),D_err (m2/s)\n{rows}".encode())
    assert next(box.value for box in page.app.selectbox if box.label == "Column to predict") == "D (m2/s)"
    assert page.app.multiselect[0].value == ["a", "b"]


def test_the_largest_upload_is_not_spooled_to_disk(monkeypatch):
    async def start():
        async with server.lifespan(None):
            return MultiPartParser.spool_max_size

    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    monkeypatch.setattr(server, "PAGES", {})
    monkeypatch.setattr(server.gc, "freeze", lambda: None)
    monkeypatch.setattr(server.webbrowser, "open", lambda address: None)
    assert asyncio.run(start()) > st.get_option("server.maxUploadSize") * 2**20
