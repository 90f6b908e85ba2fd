"""The few operations of the kernels that belong to the GPU. All the rest is plain numba code."""

from queue import SimpleQueue
from typing import Any

from numba import cuda
from numba.extending import register_jitable

from .. import potential
from . import is_simulated

inline = register_jitable(forceinline=True)

# Each simulated thread is a Python thread, so the simulator gets short warps.
WARP = 4 if is_simulated() else 32

if is_simulated():
    excess = potential.excess
    _mail: dict[tuple[int, int], SimpleQueue] = {}

    @cuda.jit(device=True)
    def exchange(value: Any, distance: int) -> Any:
        """The simulator has no shuffle, so its threads send each other the values."""
        own, other = cuda.threadIdx.x, cuda.threadIdx.x ^ distance
        _mail.setdefault((own, other), SimpleQueue()).put(value)
        return _mail.setdefault((other, own), SimpleQueue()).get()

else:
    # With fastmath, a real power is one log2 and one exp2 instruction.
    excess = cuda.jit(device=True, fastmath=True)(potential.excess)

    @cuda.jit(device=True)
    def exchange(value: Any, distance: int) -> Any:
        """The value held by the thread whose place in the warp differs by the bit `distance`."""
        return cuda.shfl_xor_sync(0xFFFFFFFF, value, distance)


@cuda.jit(device=True)
def barrier(grid: Any) -> None:
    """Wait for all threads of the grid or, given None, of the block, and see what they wrote."""
    if grid is None:
        cuda.syncthreads()
    else:
        grid.sync()


@cuda.jit(device=True)
def atomic_add(array: Any, index: Any, value: Any) -> Any:
    """Add, and return the earlier value."""
    return cuda.atomic.add(array, index, value)
