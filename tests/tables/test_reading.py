import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluxforms.tables import TableError, grids, read_table


def states(content, **options):
    data = content.encode() if isinstance(content, str) else content
    picked = read_table(data, expect=["rho", "T"], **options).pick(["rho", "T"])
    return {name: values.tolist() for name, values in picked.items()}


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


STATES = {"rho": [0.8, 0.25], "T": [1.0, 1.125]}
SHEET = [["rho", "T"], [0.8, 1], [0.25, 1.125]]


@pytest.mark.parametrize(
    "text",
    [
        "rho,T\n0.8,1\n0.25,1.125\n",
        "\ufeffrho,T\r\n0.8,1\r\n0.25,1.125",
        "rho,T\r0.8,1\r0.25,1.125\r",
        "rho\tT\n0.8\t1\n0.25\t1.125\n",
        "rho;T\n0.8;1\n0.25;1.125\n",
        "rho;T\n0,8;1\n0,25;1,125\n",
        "sep=;\nrho;T\n0,8;1,0\n0,25;1,125\n",
        "rho\tT\n0,8\t1\n0,25\t1,125\n",
        'rho,T\n"0,8",1\n"0,25","1,125"\n',
        "RHO , t \n 8E-1, +1.\n.25\u00a0,1.125\n",
        "Argon, dense, cold, run 4\nRows,2\n\nrho,T\n0.8,1\n0.25,1.125\n",
        "rho,T,\n0.8,1,\n\n   \n0.25,1.125,\n,,\n,,\n",
        ',T,note,rho\n0,1,"a, b\nc",0.8\n1,1.125,,0.25\n',
        "rho,T,note\n0.8,1\n0.25,1.125,short rows are padded\n",
        "rho;T\n0.800;1.000\n0.250;1.125\n",
        "```csv\nrho,T\n0.8,1\n0.25,1.125\n```\n",
        "rho,T,yield\n-,-,wt%\n0.8,1,5\n0.25,1.125,6\n",
        "rho*,T*\n0.8,1\n0.25,1.125\n",
        "ρ (reduced),Temperature\n0.8,1\n0.25,1.125\n",
        "t,rho,Temp\n5,0.8,1\n6,0.25,1.125\n",
        "Values,\nrho,T\n[-],-\n0.8,1\n0.25,1.125\n",
        "# rho,T\n8.0e-01,1.0e+00\n# the second run\n2.5e-01,1.125e+00\n",
        "# rho, T\n8.0e-01 1.0e+00\n2.5e-01 1.125e+00\n",
        "# Time-averaged data for fix 1\n# TimeStep rho T\n100 0.8 1\n# TimeStep rho T\n200 0.25 1.125\n",
        "   Step   Temp   Density\n   0   1   0.8\n  50   1.125   0.25\n",
        "rho T\n0,8 1\n0,25 1,125\n",
        "run id\trho\tT\nrun 1\t0.8\t1\nrun 2\t0.25\t1.125\n",
        "id,rho,T\n#1,0.8,1\n# 2,0.25,1.125\n",
        "kind,rho,T\nmean,0.8,1\nmean,0.25,1.125\n",
        "N,cutoff,dt,steps\nmany,2.5,0.005,1000\n\nrho,T\n0.8,1\n0.25,1.125\n",
        "rho\tT\r\n0.8\t1\r\n0.25\t1.125\r\n".encode("utf-16"),
        "rho,T,µ\n0.8,1,°\n0.25,1.125,\n".encode("cp1252"),
    ],
)
def test_text_as_people_save_it(text):
    assert states(text) == STATES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("0.8,1\n", "no row of column names"),
        ("rho,T\n\n", "no rows below its header"),
        ("n,T\n0.8,1\n", "no column 'rho'; its columns are 'n', 'T'.*mapping={'rho': 'NAME'}"),
        ("t,rho,x\n1,0.8,2.5\n", "'t' differs in letter case"),
        ("rho,T\n0.8,1\n\nrho,T,note\n0.5,2,rerun\n", "row 4 starts a second table"),
        ("rho,T\n0.8,1\n\nT,rho\n2,0.5\n", "row 4, column 'rho': 'T' starts a second table"),
        ("rho,x\n0.8,1\n\nrho,T\n0.5,2\n", "two tables, at rows 1 and 4.*header_row=4"),
        ("0.8,1\nrho,T\n0.5,2\n", "two tables, at rows 1 and 2"),
        ("# rho T\n0.8 1\n# T rho\n2 0.5\n", "row 3 starts a second table"),
        ("# step rho T\n1 0.8 1\n0.7 1.2\n", "row 3: 2 cells under the 3 names"),
        ("rho,T\nn/a,n/a\n0.8,1\n", "row 2, column 'rho'"),
        ("case,rho,T\na,0.8,1\nb,0.7,1.2\nMean,0.75,1.1\nSD,0.07,0.14\n", "row 4: 'Mean' is a summary"),
        ("case,rho,T\na,0.8,1\nSubtotal,0.8,1\n" + "b,0.7,1\n" * 20, "row 3: 'Subtotal' is a summary"),
        ("rho,T\n0.1,1\n0.2,1.5\n0.4,2\n0.7,4.5\n", "row 5 is a summary"),
        ("rho,T\n0.1,1\n0.2,1.5\n0.4,2\n\n0.233,1.5\n", "row 6 is a summary"),
        ("n,rho,T\n1,0.1,2\n2,0.2,1\n3,0.4,3\nMin,0.1,1\n", "row 5 is a summary"),
        ("rho;T\n1;101,325\n2;500,000\n", "'101,325' is ambiguous"),
        ("rho\tT\n1\t101,325\n", "'101,325' has a comma"),
        ("rho;T\n0,8;2.600,3\n", "has thousands separators"),
        ("rho,T,T\n0.8,1,2\n", "several columns"),
        ("Title\n\nrho,T\n0.8,1\n\n0.8,hot\n", "row 6, column 'T': 'hot' is not a finite number"),
        ("rho,T\n0.8,\n0.7,\n", r"row 2, column 'T': the cell is empty \(the first of 2"),
        ("rho,T\n0.8,nan\n", "row 2, column 'T'"),
        ("rho,T\n0.8,1e999\n", "row 2, column 'T'"),
        ("rho,T\n-,K\n0.8,1\n", r"'T \(K\)' is not in reduced units"),
        ('rho,T\n1,"1,250"\n', "row 2, column 'T': '1,250' has a comma"),
        ("rho;T\n0,8;1.250\n", "row 2, column 'T': '1.250' has a point"),
        ("rho;T\n1;1.250\n", "decimal='.'"),
        ("rho,T\n0.8,1\n0,8,1,5\n", "row 3: 4 cells under the 2 names"),
        ('rho,T,note\n0.8,1,"open\n0.7,1,b\n', "quotation mark"),
        ("case,rho,T\na,0.4,1\nb,0.3,1\nTotal,0.7,2\n", "row 4: 'Total' is a summary row"),
        (b"PK\x03\x04 and no more", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "save it as plain .xlsx"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(TableError, match=message):
        states(text)


def test_options_settle_what_the_file_leaves_open():
    assert states("rho;T\n1;1.250\n", decimal=".")["T"] == [1.25]
    assert states("rho,T\n0.8,1\n0.25,1.125\n".encode("utf-16"), encoding="utf-16") == STATES
    assert states("rho,T\nrho,T\n0.8,1\n0.25,1.125\n", header_row=2) == STATES


@pytest.mark.parametrize(
    "rows",
    [
        "min,0.1,1\nlow,0.2,2\nhigh,0.3,3\nmax,0.4,4",
        "m,1,1\nb,0.2,2",
        "a,0.1,1\nb,0.3,3\nc,0.1,3\nd,0.3,1\ncentre,0.2,2",
        "a,0.8,1\nb,0.8,1\nc,0.8,1\n\nd,0.8,1",
        "\n".join(f"a,{2**k},{2**k}" for k in range(14)),
    ],
)
def test_rows_that_only_resemble_a_summary_are_data(rows):
    assert len(states(f"case,rho,T\n{rows}")["T"]) == len(rows.split())


def test_a_gromacs_file_is_headed_by_its_legends():
    text = """# gmx energy
@    title "GROMACS Energies"
@    xaxis  label "Time (ps)"
@    yaxis  label "(K), (bar)"
@TYPE xy
@ s0 legend "Temperature"
@ s1 legend "Pressure"
    0.000000  298.15  1.5
    2.000000  299.00  2.5
"""
    table = read_table(text.encode())
    assert table.names == ("Time (ps)", "Temperature (K)", "Pressure (bar)")
    assert (table.numbers("pressure").tolist(), table.rows.tolist()) == ([1.5, 2.5], [8, 9])


@pytest.mark.parametrize(
    "top", ["Diffusion runs, sample 3, lab B, January\na,b,y", "Runs,of,May\na,b,y", "a,b,y\nK,bar,m2/s"]
)
def test_the_header_is_found_with_no_names_to_go_by(top):
    table = read_table(f"{top}\n1,2,3\n4,5,6\n".encode())
    assert [table.numbers(name)[0] for name in "aby"] == [1, 2, 3]


def test_formats_far_from_the_table_cost_nothing():
    book = openpyxl.Workbook()
    for row in SHEET:
        book.active.append(row)
    for row, column in [(1, 16_000), (200_000, 1)]:
        book.active.cell(row, column).number_format = "0.00"
    book.save(content := io.BytesIO())
    assert states(content.getvalue()) == STATES


def test_a_long_row_is_found_beyond_the_first_batch():
    with pytest.raises(TableError, match="row 25002: 3 cells"):
        states("rho,T\n" + "0.8,1\n" * 25_000 + "0,8,1\n")


def test_mapping_and_optional_columns():
    table = read_table(b"Rho reduced,t,T,Fluid\n0.8,5,1, argon \n")
    picked = table.pick(["rho", "T"], {"RHO": "rho_reduced"}, optional=["lambda_r"])
    assert {name: values.tolist() for name, values in picked.items()} == {"rho": [0.8], "T": [1.0]}
    assert table.text("fluid") == ["argon"]
    assert read_table(b"a,b,c,d\n1,,x,1.5 \xc2\xb1 0.1\n2,,y,2\n3,4,,3\n").numeric_names() == ["a", "b", "d"]
    assert table.numeric_names() == ["Rho reduced", "t", "T"]
    with pytest.raises(TableError, match="no column 'lr'"):
        table.pick(["T"], {"lambda_r": "lr"}, optional=["lambda_r"])
    with pytest.raises(TableError, match="'lambda' is not one of T, lambda_r"):
        table.pick(["T"], {"lambda": "t"}, optional=["lambda_r"])


def test_workbook_finds_its_sheet_and_header():
    offset = [["Results"], [], *([None, *row] for row in SHEET)]
    data = workbook(notes=[["written in", 2024]], data=offset)
    assert states(data) == STATES
    assert read_table(data, sheet="DATA").rows.tolist() == [4, 5]


def test_two_sheets_that_fit_need_a_choice():
    data = workbook(first=[["density", "Temp"], [0.1, 2]], second=SHEET)
    with pytest.raises(TableError, match="one of 'first', 'second', as in sheet='first'"):
        states(data)
    assert states(data, sheet="second") == STATES


def test_limits_of_size(monkeypatch):
    with pytest.raises(TableError, match="the limit is 1,000 columns"):
        states("rho,T\n" + "1," * 2000)
    packed = workbook(data=SHEET + [[0.5, 1]] * 3000)
    monkeypatch.setattr(grids, "MAX_BYTES", len(packed))
    with pytest.raises(TableError, match="MB; the limit"):
        states(packed)


@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1, max_size=5),
    st.sampled_from([(",", "."), ("\t", "."), (";", "."), (";", ","), ("\t", ",")]),
)
def test_numbers_are_read_to_the_last_bit(rows, dialect):
    separator, decimal = dialect
    rows = [(0.5, 0.5), *rows]
    lines = [separator.join(repr(value).replace(".", decimal) for value in row) for row in rows]
    read = states("\n".join([f"rho{separator}T", *lines]))
    assert np.array_equal(np.transpose([read["rho"], read["T"]]), rows)
