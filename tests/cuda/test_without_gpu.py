"""What can be known of the kernels without a GPU: how they run in the simulator, and what they compile to."""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from simulate import md
from simulate.md import cuda as back_end


def test_cuda_without_a_gpu_is_an_error(monkeypatch):
    monkeypatch.setattr(back_end, "find_spec", lambda name: None)
    with pytest.raises(RuntimeError, match="cuda extra"):
        md.transport(0.8, 1.5, device="cuda")


@pytest.mark.parametrize(
    ("capability", "driver", "message"),
    [
        ((7, 0), 13, "compute capability 7.0"),
        ((6, 1), 13, "capability 6.1"),
        ((9, 0), 11, "update the driver"),
        ((8, 6), 99, None),
    ],
)
def test_a_gpu_that_the_toolkit_cannot_serve_is_unusable(monkeypatch, capability, driver, message):
    pytest.importorskip("numba_cuda")
    from numba import cuda

    monkeypatch.setattr(cuda, "is_available", lambda: True)
    monkeypatch.setattr(cuda, "get_current_device", lambda: SimpleNamespace(compute_capability=capability))
    monkeypatch.setattr("numba.cuda.cudadrv.driver.get_version", lambda: (driver, 0))
    assert message in back_end.why_unusable() if message else back_end.why_unusable() is None


class Chosen(BaseException):
    """Ends a run once its device is known."""


@pytest.mark.parametrize(
    ("requests", "device"),
    [
        ([md.Request(0.8, 1.5)], "cpu"),
        ([md.Request(0.8, 1.5, max_seconds=10)], "cpu"),
        ([md.Request(0.8, 1.5, protocol="chaparro")], "cuda"),
        ([md.Request(0.1, 2, n_particles=64, steps=10**7, replicas=200)], "cuda"),
    ],
)
def test_auto_takes_the_device_that_should_finish_first(monkeypatch, requests, device):
    pytest.importorskip("numba_cuda")

    def choose(name):
        def opened(*_):
            raise Chosen(name)

        return opened

    monkeypatch.delitem(sys.modules, "simulate.md.cuda.kernels", raising=False)
    monkeypatch.setattr("simulate.md.devices.cores", lambda: 8)
    monkeypatch.setattr("simulate.md.devices.CpuBackend", choose("cpu"))
    monkeypatch.setattr("simulate.md.cuda.probe.multiprocessors", lambda: 132)
    monkeypatch.setattr(back_end, "CudaBackend", choose("cuda"))
    monkeypatch.setattr(back_end, "why_unusable", lambda: None)
    with pytest.raises(Chosen, match=device):
        md.transport_many(requests)


def test_auto_goes_on_with_the_cpu_when_the_gpu_fails(monkeypatch):
    monkeypatch.setattr("simulate.md.devices._gpu_is_faster", lambda *_: True)
    monkeypatch.setattr(back_end, "CudaBackend", lambda replicas: 1 / 0)
    with pytest.warns(RuntimeWarning, match="the GPU failed.*division by zero"):
        assert md.System(0.8, 1.5).device == "cpu"


def test_parity_in_the_simulator():
    pytest.importorskip("numba_cuda")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_parity.py"]
    environment = os.environ | {"NUMBA_ENABLE_CUDASIM": "1"}
    done = subprocess.run(
        command, cwd=Path(__file__).parent, env=environment, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"\b7 passed", done.stdout)


def compile_for_hopper(name, patch):
    """The kernel as a launch would build it, with only the device made up."""
    from numba.cuda import dispatcher
    from numba.cuda.cudadrv import devices

    from simulate.md.cuda import batch, kernels, parity

    device = SimpleNamespace(compute_capability=(9, 0))
    patch.setattr(dispatcher, "get_current_device", lambda: device)
    patch.setattr(devices, "get_context", lambda *number: SimpleNamespace(device=device))
    patch.setattr(batch.Batch, "_take_steps", lambda self, steps: None)
    memory = batch.Batch([parity.shaken_lattice((5, 5, 5))], name == "block_per_system").memory
    kernel = getattr(kernels, name)
    types = (kernel.typeof_pyval(memory._make(array.base for array in memory)),)
    return dispatcher._Kernel(kernel.py_func, types, **kernel.targetoptions)


def pair_loops(ptx):
    """The loops of one basic block that hold a float32 reciprocal."""
    loops = re.findall(r"^(\$L__\w+):\n((?:(?!\$L__\w+:).*\n)*?).*bra\s+\1;", ptx, re.MULTILINE)
    return [body for _, body in loops if re.search(r"(rcp|div)\.approx\.ftz\.f32", body)]


@pytest.mark.parametrize(("name", "space"), [("block_per_system", "shared"), ("grid_per_system", "global")])
def test_kernels_compile_for_sm_90_with_float32_pair_loops(host_memory, monkeypatch, name, space):
    kernel = compile_for_hopper(name, monkeypatch)
    assert bytes(kernel.library.get_cubin().code)[:4] == b"\x7fELF"
    # A cooperative launch must fit on the GPU at once, which a large batch would not.
    assert kernel.cooperative == (name == "grid_per_system")
    ptx = kernel.library.get_asm_str()
    assert ".target sm_90" in ptx and ".f64" in ptx  # The integrator is float64.
    loops = pair_loops(ptx)
    assert len(loops) == 6  # 12-6, any exponent or a mixture; the near forces or a sweep
    assert sum("ex2.approx" in loop for loop in loops) == 4
    for loop in loops:
        assert not re.search(r"\.f64|%fd|call|\.local|bra", loop)
        assert len(re.findall(rf"ld\.{space}\.[usb]32", loop)) >= 12  # three coordinates of four partners
