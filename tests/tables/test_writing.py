import csv
import io
import tempfile
from datetime import datetime, time
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fluxforms.tables import TableError, read_table, write_table


def table_bytes(table, kind="csv"):
    with tempfile.TemporaryDirectory() as folder:
        write_table(table, path := Path(folder, f"table.{kind}"))
        return path.read_bytes()


def with_result(text):
    table = read_table(text.encode())
    return table.with_columns({"D": np.where(np.arange(len(table)), np.nan, 0.125)})


def test_the_users_cells_and_dialect_are_kept():
    table = with_result("id;rho;d\n007;0,80;a\n008;-1,5;\n")
    assert table_bytes(table) == b"id;rho;d;D_2\n007;0,80;a;0,125\n008;-1,5;;\n"


def test_text_never_becomes_a_formula():
    table = with_result("=name,rho\n=1+1,-0.8\n@SUM(A1),1\n-2+3,1\n-,1\n")
    first = [row[0] for row in csv.reader(io.StringIO(table_bytes(table).decode()))]
    assert first == ["'=name", "'=1+1", "'@SUM(A1)", "'-2+3", "-"]
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(table, "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (-0.8, "n"), (0.125, "n")]
    assert sheet["A1"].data_type == "s"


def test_identifiers_stay_text_in_a_workbook():
    table = with_result("a;b;c\n007;12345678901234567;0,5\n")
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(table, "xlsx"))).active
    assert [cell.value for cell in sheet[2]] == ["007", "12345678901234567", 0.5, 0.125]
    with pytest.raises(TableError, match="'note': xlsx cannot hold control characters"):
        table_bytes(with_result("rho,note\n1,a\x00\n"), "xlsx")


@given(st.lists(st.text("0123456789.-+eE_x", min_size=1, max_size=20), min_size=1, max_size=4))
@example(["1E5", "1.10", "1.1", "-007", "0.12345678901234567890", "12e34", "_x000D_"])
@settings(max_examples=40)
def test_a_cell_reads_the_same_in_a_workbook(cells):
    table = read_table("\n".join(["rho,id", *(f"0.5,{cell}" for cell in cells)]).encode())
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(table, "xlsx"))).active
    for cell, (_, written) in zip(cells, list(sheet.values)[1:], strict=True):
        assert cell in (str(written), f"{written}.0")


def test_a_workbooks_cells_keep_their_type_and_format():
    book = openpyxl.Workbook()
    book.active.append([None, "id", "date", "time", "share", "ok", "text", "formula", "error"])
    book.active.append([None, 7, datetime(2024, 3, 1), time(12, 30), 0.25, True, "12", "=1+1", "#N/A"])
    book.active["B2"].number_format, book.active["E2"].number_format = "00000", "0%"
    book.active["H2"].data_type = "s"
    book.save(content := io.BytesIO())
    table = read_table(content.getvalue())

    def cells(data):
        row = openpyxl.load_workbook(io.BytesIO(data)).active[2]
        return [(cell.value, cell.data_type, cell.number_format) for cell in row if cell.value]

    assert cells(table_bytes(table, "xlsx")) == cells(content.getvalue())
    assert table_bytes(table).splitlines()[1] == b"00007,2024-03-01,12:30:00,0.25,TRUE,12,'=1+1,#N/A"


def test_the_input_is_never_overwritten(tmp_path):
    source = tmp_path / "states.csv"
    source.write_text("rho\n0.8\n")
    (tmp_path / "link.csv").symlink_to(source)
    table = read_table(source).with_columns({"D": np.ones(1)})
    for name in ("states.csv", "link.csv"):
        with pytest.raises(TableError, match="is the input"):
            write_table(table, tmp_path / name)
    assert source.read_text() == "rho\n0.8\n"


@pytest.mark.parametrize("name", ["out.csv", "out.TSV", "out.xlsx"])
def test_each_format_reads_back(tmp_path, name):
    write_table(with_result('rho,note\n0.8,"µ, ""x"""\n'), tmp_path / name)
    table = read_table(tmp_path / name)
    assert (table.text("note"), table.numbers("D").tolist()) == (['µ, "x"'], [0.125])


@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=12), min_size=1, max_size=5))
def test_any_text_survives_or_is_defused(notes):
    table = read_table(b"rho\n" + b"0.5\n" * len(notes)).with_columns({"note": notes})
    rows = list(csv.reader(io.StringIO(table_bytes(table).decode("utf-8-sig"), newline="")))
    for note, (_, written) in zip(notes, rows[1:], strict=True):
        assert written in (note, "'" + note)
        assert not written.startswith("=") or not written[1:].strip()
