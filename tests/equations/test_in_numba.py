"""Equations inside a user's compiled code."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numba import njit, vectorize
from numba.core.errors import TypingError

from equations import (
    DomainError,
    angelis_bulk,
    angelis_fluid,
    catalog,
    chaparro_viscosity,
    diffusion_bulk,
    flow_rate,
    load,
    viscosity,
)


def test_scalars():
    @njit
    def total(rho, lambda_r):
        result = 0.0
        for i in range(rho.size):
            result += diffusion_bulk(rho[i], T=1) + diffusion_bulk(rho[i], 1.5, lambda_r, outside="nan")
        return result

    rho = np.linspace(0.75, 0.85, 37)
    assert total(rho, 20) == pytest.approx(
        (diffusion_bulk(rho, 1) + diffusion_bulk(rho, 1.5, 20)).sum(), rel=1e-12
    )
    with pytest.raises(DomainError, match="diffusion_bulk: rho = 5 must be at most") as caught:
        total(np.array([5.0]), 20)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("rho", "T"),
    [
        (np.linspace(0.7, 0.8, 40), np.linspace(1, 2, 40)),
        (np.array([[0.7], [0.8]], np.float32), np.arange(1, 7)[::2]),
        (np.empty(0), np.empty(0)),
        (np.array(0.8), 1),
    ],
)
def test_arrays_of_any_type_broadcast(rho, T):
    np.testing.assert_allclose(njit(lambda rho, T: viscosity(rho, T))(rho, T), viscosity(rho, T), rtol=1e-12)


def test_an_arrays_error_names_the_first_point():
    with pytest.raises(DomainError, match=r"rho = 5 .*2 points.* index 1"):
        njit(lambda rho: angelis_bulk(rho, 1.0))(np.array([0.8, 5.0, 6.0]))


def test_a_name_may_be_written_out_or_passed_in():
    both = njit(
        lambda name: (angelis_fluid(0.8, 1.0, "Toluene"), angelis_fluid(0.8, 1.0, name, outside="nan"))
    )
    assert both("ethane") == pytest.approx([angelis_fluid(0.8, 1.0, x) for x in ("toluene", "ethane")])
    assert np.isnan(both("water")[1])


def test_extrapolation_ufuncs_and_networks():
    assert njit(lambda: angelis_bulk(7, 1, "extrapolate"))() == pytest.approx(
        angelis_bulk(7, 1, "extrapolate")
    )
    delta = np.geomspace(0.01, 100, 50)
    ufunc = vectorize(lambda x: flow_rate(0.5, 1.0, x, outside="nan"))
    np.testing.assert_allclose(ufunc(delta), flow_rate(0.5, 1.0, delta), rtol=1e-12)
    assert njit(lambda T: chaparro_viscosity(0.8, T))(1.5) == pytest.approx(chaparro_viscosity(0.8, 1.5))


def test_a_loaded_equation_is_called_like_a_shipped_one(tmp_path):
    catalog["zhu"].record.write(tmp_path / "mine.json")
    mine, shipped = load(tmp_path / "mine.json"), catalog["zhu"]
    compiled = njit(lambda rho: mine(rho, 1.0) + shipped(0.8, T=1.0))
    assert compiled(0.8) == pytest.approx(2 * mine(0.8, 1.0))
    with pytest.raises(DomainError, match="zhu: rho = 5 must be"):
        compiled(5.0)


def test_a_cached_function_still_names_the_reason(tmp_path):
    (tmp_path / "solver.py").write_text("""
from numba import njit
from equations import DomainError, diffusion_bulk

@njit(cache=True)
def coefficient(rho):
    return diffusion_bulk(rho, 1.0)

try:
    coefficient(5.0)
except DomainError as error:
    print(len(coefficient.stats.cache_hits), coefficient(0.8), error)
""")
    for hits in ("0", "1"):
        words = subprocess.check_output([sys.executable, "solver.py"], cwd=tmp_path, text=True).split()
        assert words[0] == hits and float(words[1]) == pytest.approx(diffusion_bulk(0.8, 1.0))
        assert words[2:6] == ["diffusion_bulk:", "rho", "=", "5"]


def python(script, folder, **environment):
    if script:
        (folder / "program.py").write_text(script)
    command = [sys.executable, "program.py"]
    return subprocess.check_output(command, cwd=folder, text=True, env=os.environ | environment).split()


def test_a_cached_function_follows_a_refit(tmp_path):
    script = """
import numpy as np
from numba import njit
from equations import load
earlier, mine = load("earlier.json"), load("mine.json")

@njit(cache=True)
def inner(T):
    return mine(0.8, T)

@njit(cache=True)
def outer():
    return inner(1.0) + inner(np.ones(3))[0]

print(outer() / 2, mine(0.8, 1.0), len(outer.stats.cache_hits))
"""
    record = catalog["papastamatiou"].record
    record.write(tmp_path / "earlier.json")
    for run, (a, hits) in enumerate([(record.coefficients["a"], 0), (2.0, 0), (2.0, 1)]):
        replace(record, coefficients={"a": a}).write(tmp_path / "mine.json")
        printed = python("" if run else script, tmp_path)
        assert list(map(float, printed)) == pytest.approx([a / 0.8, a / 0.8, hits])


@pytest.mark.parametrize("layer", ["omp", "workqueue"])
def test_a_parallel_loop_gives_nan_for_that_state_alone(layer, tmp_path):
    if layer == "omp":
        pytest.importorskip("numba.np.ufunc.omppool", exc_type=ImportError)
    script = """
import numpy as np
from numba import njit, prange
from equations import DomainError, angelis_bulk

helper = njit(lambda rho: angelis_bulk(np.full(2, rho), 1.0)[0])

@njit(parallel=True)
def both(rho):
    out = np.zeros(rho.size)
    for i in prange(rho.size):
        out[i] = helper(rho[i]) if i % 2 else angelis_bulk(rho[i], 1.0)
    return out

for bad in range(8):
    rho = np.where(np.arange(8) == bad, 5.0, 0.8)
    np.testing.assert_allclose(both(rho), angelis_bulk(rho, 1.0, outside="nan"))
try:
    njit(nogil=True)(lambda rho: angelis_bulk(rho, 1.0))(5.0)
except DomainError:
    print("raised")
"""
    assert python(script, tmp_path, NUMBA_NUM_THREADS="2", NUMBA_THREADING_LAYER=layer) == ["raised"]


def test_code_without_the_lock_still_raises():
    with pytest.raises(DomainError, match="rho = 5"):
        vectorize(lambda rho: angelis_bulk(rho, 1.0))(np.where(np.arange(2000) % 500, 0.8, 5.0))


def test_other_numba_programs_load_nothing_of_ours_nor_their_own_equations(tmp_path):
    (tmp_path / "equations.py").write_text("print('imported')")
    script = """
import sys
from numba import njit
njit(lambda: 1)()
print(*sorted(name for name in sys.modules if name.startswith(("equations", "fluxforms"))))
"""
    assert python(script, tmp_path) == ["fluxforms", "fluxforms.numba_hook"]


@pytest.mark.parametrize(
    "start", ["import equations, numba", "import numba; numba.njit(lambda: 1)(); import equations"]
)
def test_the_order_of_imports_does_not_matter(start, tmp_path):
    (value,) = python(start + "\nprint(numba.njit(lambda: equations.speedy(0.8, 1.0))())", tmp_path)
    assert float(value) == pytest.approx(catalog["speedy"](0.8, 1.0))


def test_wrong_arguments_are_named():
    with pytest.raises(TypingError, match="outside must be written out"):
        njit(lambda: angelis_bulk(0.8, 1.0, "clip"))()
    with pytest.raises(TypingError, match="T must be a real number"):
        njit(lambda: angelis_bulk(0.8, 1j))()
