"""One table, written in many ways, gives the same numbers or a refusal."""

import csv
import io
from unittest import mock

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fluxforms.tables import TableError, read_table, reading

VALUES = st.integers(1, 999_999).map(lambda thousandths: thousandths / 1000)
ROWS = st.lists(st.tuples(VALUES, VALUES), min_size=1, max_size=3)
TITLES = [[], [["Argon, dense, run 4"]], [["Exported", "2024-03-01"], ["Runs", "2"], []], [["# T scan"]]]
NOTES = ["a", "two words", "1, 2, 3", "x;y", 'say "hi"', "µm", "run 7", "no. 4"]


@st.composite
def grids(draw, rows, number):
    """The rows as cells, with other columns, titles, units and empty rows around them."""
    columns = {
        draw(st.sampled_from(["rho", "RHO", "ρ", "rho*", "Density", "rho [-]"])): [
            number(r) for r, _ in rows
        ],
        draw(st.sampled_from(["T", "T*", "Temp", "temperature", "T_reduced"])): [number(T) for _, T in rows],
    }
    if draw(st.booleans()):
        columns["note"] = [draw(st.sampled_from(NOTES)) for _ in rows]
    if draw(st.booleans()):
        columns["t"] = [number(float(k)) for k in range(len(rows))]
    names = draw(st.permutations(list(columns)))
    body = [list(row) for row in zip(*map(columns.get, names), strict=True)]
    body.insert(draw(st.integers(0, len(body))), [])
    return [*draw(st.sampled_from(TITLES)), names, *[["-"] * len(names)] * draw(st.booleans()), *body]


def as_text(draw, grid, separator):
    text = io.StringIO()
    quoting = (
        csv.QUOTE_MINIMAL if separator == " " else draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    )
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(grid)
    encodings = ["utf-8", "utf-8-sig", "utf-16", *["cp1252"] * ("ρ" not in text.getvalue())]
    return text.getvalue().encode(draw(st.sampled_from(encodings)))


def read(content):
    picked = read_table(content, expect=["rho", "T"]).pick(["rho", "T"])
    return list(zip(picked["rho"].tolist(), picked["T"].tolist(), strict=True))


@given(ROWS, st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]), st.data())
@settings(max_examples=300)
def test_any_plain_way_gives_the_same_numbers(rows, dialect, data):
    separator, mark = dialect
    style = data.draw(st.sampled_from([".3f", ".4f", ".8e"]))
    grid = data.draw(grids(rows, lambda x: format(x, style).replace(".", mark)))
    assert read(as_text(data.draw, grid, separator)) == rows


@given(ROWS, st.data())
@settings(max_examples=30)
def test_a_workbook_gives_the_same_numbers(rows, data):
    book, margin = openpyxl.Workbook(), [None] * data.draw(st.integers(0, 2))
    book.active.append(["Notes on the runs of", 2024])
    sheet = book.create_sheet("Data")
    for row in data.draw(grids(rows, float)):
        sheet.append([*margin, *row])
    book.save(content := io.BytesIO())
    assert read(content.getvalue()) == rows


@given(
    st.lists(st.integers(1000, 9_999_999), min_size=1, max_size=3),
    st.sampled_from([";.", ";,", "\t,", ",,"]),
    st.data(),
)
def test_thousands_are_never_read_as_decimals(values, dialect, data):
    separator, mark = dialect
    grid = [["rho", "T"], *(["2", f"{value:,}".replace(",", mark)] for value in values)]
    with pytest.raises(TableError, match="thousands"):
        read(as_text(data.draw, grid, separator))


@given(ROWS, ROWS, st.sampled_from(",;\t "), st.data())
def test_no_block_is_dropped(first, second, separator, data):
    grid = [row for rows in (first, second) for row in data.draw(grids(rows, "{:.4f}".format))]
    with pytest.raises(TableError):
        read(as_text(data.draw, grid, separator))


@given(
    st.lists(
        st.lists(
            st.sampled_from(["1", "", " ", " 2", '"a,b"', '"a\nb"', "# c", '"', 'a"']), min_size=1, max_size=3
        ),
        max_size=4,
    )
)
@settings(max_examples=300)
def test_the_fast_way_for_regular_tables_changes_nothing(rows):
    def outcome():
        try:
            table = read_table(
                "\n".join(["rho,T", "1,2", *map(",".join, rows)]).encode(), expect=["rho", "T"]
            )
        except TableError as error:
            return str(error)
        return table.to_arrow().to_pydict(), table.rows.tolist()

    fast = outcome()
    with mock.patch.object(reading, "regular_columns", return_value=None):
        assert outcome() == fast


@given(st.text('rhoT ,;\t"#@()[]01.-e\n\r', max_size=60) | st.binary(max_size=40))
@settings(max_examples=300)
def test_any_content_gives_numbers_or_a_refusal(content):
    try:
        assert read(
            b"rho,T\n" * (len(content) % 2) + (content.encode() if isinstance(content, str) else content)
        )
    except TableError as error:
        assert "the table" in str(error)
