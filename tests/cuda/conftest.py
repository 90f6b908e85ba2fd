"""The `gpu` fixture: a real GPU, numba's simulator, or else the kernels' code compiled for the CPU."""

import threading
import time
from functools import cache

import numpy as np
import pytest
from numba import njit

from simulate.md import cuda as back_end


class HostArray(np.ndarray):
    """Stands in for a device array."""

    def copy_to_host(self, out=None):
        if out is None:
            return np.array(self)
        out[...] = self
        return out

    def copy_to_device(self, source):
        self[...] = source


@pytest.fixture(scope="module")
def host_memory():
    """Keeps a batch's arrays on the host. Yields the patcher."""
    pytest.importorskip("numba_cuda")
    from numba import cuda

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cuda, "to_device", lambda array: array.copy().view(HostArray))
        # Device memory starts as rubbish.
        patch.setattr(cuda, "device_array", lambda *form: np.full(form[0], 60_000, form[1]).view(HostArray))
        patch.setattr("simulate.md.cuda.batch.multiprocessors", lambda: 132)
        yield patch


@njit
def no_barrier(grid):
    pass


@njit
def plain_add(array, index, value):
    before = array[index]
    array[index] += value
    return before


@njit
def no_exchange(value, distance):
    return value


@cache
def one_thread_kernel():
    """The time loop as a team of one. Unlike the simulator it has numba's typing, and is fast."""
    from simulate.md.cuda.steps import advance
    from simulate.md.cuda.team import Team

    @njit(error_model="numpy")
    def kernel(memory):
        for index in range(len(memory.systems)):
            sites = np.zeros(3 * memory.systems[index]["n"], np.int32)
            advance(Team(0, 1, None), memory, index, sites)

    def launch(batch):
        arrays = batch.memory._make(map(np.asarray, batch.memory))
        # One type of list entry, so that one compilation serves both kinds of batch.
        kernel(arrays._replace(partners=arrays.partners.astype(np.uint32, copy=False)))

    return launch


@pytest.fixture(scope="module")
def gpu(request):
    """Says which it is: "gpu", "simulator" or "compiled"."""
    if back_end.is_simulated():
        from numba.cuda.simulator.kernel import BlockThread

        # The simulator polls its threads without a pause, which starves them of the interpreter.
        BlockThread.is_alive = lambda thread: time.sleep(1e-4) or threading.Thread.is_alive(thread)
        return "simulator"
    if back_end.why_unusable() is None:
        return "gpu"
    patch = request.getfixturevalue("host_memory")
    from simulate.md import potential
    from simulate.md.cuda import batch, hardware, probe, replicas

    stand_ins = {"barrier": no_barrier, "atomic_add": plain_add, "exchange": no_exchange}
    for name, value in (stand_ins | {"WARP": 1, "excess": potential.excess}).items():
        patch.setattr(hardware, name, value)
    patch.setattr(batch.Batch, "_launch", one_thread_kernel())
    patch.setattr(back_end, "why_unusable", lambda: None)
    for module in (probe, replicas):
        patch.setattr(module, "multiprocessors", lambda: 132)
    patch.setattr(replicas, "device_name", lambda: "cuda:compiled for the CPU")
    return "compiled"
