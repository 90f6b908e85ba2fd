"""Each export is compiled or evaluated by its real tool and compared with the library."""

import ctypes
import io
import shutil
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.formula.translate import Translator

from equations import Equation, catalog
from equations.export import LANGUAGES, excel
from equations.model import tree
from equations.model.band import LEVELS, Band, Regime
from equations.model.domain import Domain, Limit
from equations.model.form import Form, Variable
from equations.model.record import Record
from fluxforms.cli.main import main

TOLERANCE = 1e-12
HOSTILE = 'a */ b \\\n#error c ??/\n=1+1\t"\nraise SystemExit\r\\input{x} coding: utf-7 \\'


def made(name, inputs, result, steps=(), coefficients=None, text="A test"):
    variables = tuple(Variable(name, text) for name in inputs)
    limits = [
        Limit(name, relation, edge, text) for name in inputs for relation, edge in ((">", 0), ("<=", 2))
    ]
    zeros = (0.0,) * len(LEVELS)
    form = Form(variables, Variable("y", text), result, tuple(steps))
    band = Band("none", (Regime("all", {}, 1, zeros, zeros),))
    domain, example = Domain(variables, tuple(limits)), dict.fromkeys(inputs, 1.0)
    return Equation(Record(name, text, text, form, coefficients or {}, domain, band, example, ""))


def network():
    """Three layers with over a thousand weights."""
    rng, weights, steps, layer = np.random.default_rng(1), {}, [], ["a", "b"]
    for depth, width in enumerate((24, 24, 20)):
        for unit in range(width):
            own = {f"w{depth}_{unit}_{k}": float(rng.normal(0, 0.3)) for k in range(len(layer))}
            weights |= own
            steps.append(
                (
                    f"h{depth}_{unit}",
                    ["tanh", ["+", *(["*", *pair] for pair in zip(own, layer, strict=True))]],
                )
            )
        layer = [name for name, _ in steps[-width:]]
    return made("network", ["a", "b"], ["exp", ["+", *layer]], steps, weights)


def long_sum():
    """One statement that is too long for a cell, and for Fortran's continuation lines."""
    rng = np.random.default_rng(2)
    rows = [["+", *(["*", rng.random(), ["pow", "x", rng.random()]] for _ in range(150))] for _ in range(4)]
    return made("long_sum", ["x"], ["where", ["<", rows[0], rows[1]], rows[2], rows[3]])


def awkward():
    """Names that clash in C or Fortran, signs beside powers, a result that turns negative, hostile text."""
    steps = [
        (
            "EXP",
            ["+", ["neg", ["pow", "T", 2]], ["pow", ["neg", "t"], 2], ["pow", -1.5, 3], ["pow", "t", -2]],
        ),
        ("np", ["-", "T", ["-", "t", ["/", 1, ["/", 2, ["*", "int", -3]]]]]),
        ("NAN", ["pow", ["pow", "T", "t"], ["pow", "t", ["neg", "dp"]]]),
        ("A1", ["min", "EXP", ["max", "np", -1, "NAN"], ["abs", ["log", "int"]], ["sqrt", "T"]]),
    ]
    result = ["+", "A1", ["*", "EXP", "np", 1e-5], ["where", ["==", "T", 1], "NAN", ["neg", -0.5]], "gamma"]
    return made("gamma", ["T", "t", "int"], result, steps, {"dp": 0.3, "gamma": 2.5}, HOSTILE)


@pytest.fixture(scope="module", params=["closed forms", pytest.param("networks", marks=pytest.mark.slow)])
def cases(request):
    """Each equation with states, as numbers, and the library's value or NaN for each."""
    found = []
    networks = request.param == "networks"
    shipped = [equation for equation in catalog.values() if equation.record.form.is_large == networks]
    for equation in shipped if networks else (*shipped, network(), long_sum(), awkward()):
        rng, columns = np.random.default_rng(3), {}
        for variable in equation.inputs:
            example = equation.record.example[variable.name]
            edges = [edge for edge in equation.domain.bounds(variable.name) if np.isfinite(edge)]
            near = example * np.exp(rng.normal(0, [[0.03], [0.7]], (2, 10)).ravel())
            drawn = rng.choice([example, example, *edges, -1.0, 1e9], 20)
            if variable.choices:
                near = rng.choice([example] * 9 + list(range(len(variable.choices))), 20)
                drawn = rng.choice([example, -1, 0.5, 99], 20)
            columns[variable.name] = np.array([example, *near, *drawn], dtype=float)
        states = np.column_stack(list(columns.values()))
        expected = np.array([equation(*named(equation, state), outside="nan") for state in states])
        assert 5 <= np.isfinite(expected).sum() < len(expected), equation
        found.append((equation, states, expected))
    return found


def named(equation, state):
    return [
        dict(enumerate(variable.choices)).get(x, "unknown") if variable.choices else float(x)
        for variable, x in zip(equation.inputs, state, strict=True)
    ]


def function_name(equation):
    return "my_gamma" if equation.name == "gamma" else equation.name


def assert_same(equation, values, expected):
    np.testing.assert_allclose(values, expected, rtol=TOLERANCE, atol=0, err_msg=equation.name)


def run(*command, folder, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def test_c(cases, tmp_path):
    (tmp_path / "all.c").write_text("".join(equation.export("c") for equation, *_ in cases), "utf-8")
    flags = ["-std=c99", "-Wall", "-Werror", "-Wno-unused-variable", "-pedantic", "-shared", "-fPIC"]
    run("gcc", *flags, "all.c", "-o", "all.so", "-lm", folder=tmp_path)
    library = ctypes.CDLL(str(tmp_path / "all.so"))
    for equation, states, expected in cases:
        function = getattr(library, function_name(equation))
        function.restype, function.argtypes = ctypes.c_double, [ctypes.c_double] * states.shape[1]
        assert_same(equation, [function(*state) for state in states], expected)
        assert np.isnan(function(np.nan, *states[0, 1:]))


def test_fortran(cases, tmp_path):
    uses, calls = [], []
    for equation, states, _ in cases:
        rows, count = states.shape
        arguments = ", ".join(f"x({k + 1}, :)" for k in range(count))
        uses.append(f"use {equation.name}_module")
        calls.append(f"block\ndouble precision :: x({count}, {rows})\nread *, x")
        calls.append(f"print '(es26.17e3)', {equation.name}({arguments})\nend block")
    modules = [equation.export("fortran") for equation, *_ in cases]
    (tmp_path / "all.f90").write_text("\n".join([*modules, "program check", *uses, *calls, "end\n"]), "utf-8")
    run("gfortran", "-std=f2008", "-pedantic", "-Werror", "all.f90", "-o", "check", folder=tmp_path)
    numbers = "\n".join(" ".join(map(repr, states.ravel().tolist())) for _, states, _ in cases)
    printed = iter(run(str(tmp_path / "check"), folder=tmp_path, input=numbers + "\n").split())
    for equation, states, expected in cases:
        assert_same(equation, [float(next(printed)) for _ in states], expected)


def python_function(equation):
    module = {}
    exec(compile(equation.export("python").encode(), "export", "exec"), module)
    return module[equation.name]


def test_python(cases):
    for equation, states, expected in cases:
        function, inside = python_function(equation), np.isfinite(expected)
        columns = zip(*(named(equation, state) for state in states[inside]), strict=True)
        assert_same(equation, function(*map(np.array, columns)), expected[inside])
        assert type(function(*named(equation, states[0]))) is float
        for state in states[~inside]:
            with pytest.raises(ValueError, match="must be"):
                function(*named(equation, state))


def test_excel(cases, tmp_path):
    book = openpyxl.Workbook()
    for equation, states, _ in cases:
        exported = openpyxl.load_workbook(io.BytesIO(excel.excel_workbook(equation.record))).active
        *top, formulas = exported.iter_rows()
        assert not any(cell.data_type == "f" for row in top for cell in row)
        count = len(equation.inputs)
        assert [cell.value for cell in formulas[count:]] == equation.export("excel").split("\n")[-2].split(
            "\t"
        )[count:]
        assert max(len(cell.value) for cell in formulas[count:]) <= excel.MAX_FORMULA
        sheet, fillers = (
            book.create_sheet(equation.name),
            [Translator(c.value, c.coordinate) for c in formulas[count:]],
        )
        # The last row is left empty, which must not count as zeros.
        for row, state in enumerate([*states.tolist(), [None] * count]):
            sheet.append(
                [*state, *(filler.translate_formula(row_delta=row - len(top)) for filler in fillers)]
            )
    book.save(tmp_path / "all.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    run(
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "out",
        "all.xlsx",
        folder=tmp_path,
    )
    computed = openpyxl.load_workbook(tmp_path / "out" / "all.xlsx", data_only=True, read_only=True)
    for equation, states, expected in cases:
        cells = [row[states.shape[1]] for row in computed[equation.name].iter_rows(values_only=True)]
        assert_same(equation, [np.nan if cell == "#N/A" else cell for cell in cells], [*expected, np.nan])


def test_a_short_form_is_one_formula_and_a_sheet_too_wide_is_refused(monkeypatch):
    assert catalog["angelis_bulk"].export("excel").count("\t=") == 1
    monkeypatch.setattr(excel, "MAX_COLUMNS", 50)
    with pytest.raises(ValueError, match="more than a sheet's 50 columns"):
        network().export("excel")


def test_latex(cases, tmp_path):
    body = "\n".join(
        equation.export("latex") for equation, *_ in cases if equation.name not in ("long_sum", "network")
    )
    document = "\\documentclass{article}\\usepackage{amsmath}\\begin{document}\n" + body + "\\end{document}\n"
    (tmp_path / "all.tex").write_text(document, "utf-8")
    for number in cases[0][0].record.coefficients.values():
        assert f"&= {float(number)!r}".partition("e")[0] in body
    run("pdflatex", "-halt-on-error", "-draftmode", "-no-shell-escape", "all.tex", folder=tmp_path)


@pytest.mark.parametrize("language", LANGUAGES)
def test_source_and_domain_come_along(language):
    text = catalog["sofos"].export(language)
    assert "doi:10.1007/s10404-023-02689-6" in text
    assert "Domain: l from 0 to 5" in text


leaves = st.sampled_from(["x", "z", -2, 3, 0.5, -0.25])
trees = st.recursive(
    leaves,
    lambda operands: (
        st.tuples(st.sampled_from(["neg", "abs", "tanh"]), operands)
        | st.tuples(st.sampled_from(["-", "/", "pow"]), operands, operands)
        | st.tuples(st.sampled_from(list(tree.VARIADIC)), operands, operands, operands)
    ).map(list),
    max_leaves=10,
)


@settings(max_examples=150)
@given(trees)
def test_brackets_keep_any_tree(expression):
    equation = made("any_tree", ["x", "z"], ["abs", ["+", "x", expression]])
    expected = equation([0.7], [1.3], outside="nan")
    if np.isfinite(expected).all():
        assert_same(equation, python_function(equation)([0.7], [1.3]), expected)


def test_the_command(tmp_path, capsys):
    record = tmp_path / "mine.json"
    replace(catalog["speedy"].record, name="mine").write(record)
    assert main(["export", str(record), "C"]) == 0
    assert "double mine(double rho, double T)" in capsys.readouterr().out
    assert main(["export", "speedy", "excel", "-o", str(tmp_path / "speedy.xlsx")]) == 0
    assert zipfile.is_zipfile(tmp_path / "speedy.xlsx")
    assert main(["export", str(record), "c", "-o", str(record)]) == 2
    assert "the record itself" in capsys.readouterr().err
    with pytest.raises(ValueError, match="one of latex, c, fortran"):
        catalog["speedy"].export("cobol")


@pytest.mark.parametrize("name", ["flow_rate", "finite_size_correction"])
def test_a_formula_can_be_typed_as_printed(name):
    for text in (catalog[name].latex, catalog[name].export("latex")):
        assert "e^" not in text and ".666666" not in text and ".333333" not in text
    assert r"\frac{2 m}{3 \sqrt{\pi}}" in catalog["flow_rate"].latex
