"""What the GPU is, and whether the installed toolkit can make code for it."""

from numba import cuda

from . import is_simulated


def multiprocessors() -> int:
    """How many the GPU has."""
    return 2 if is_simulated() else cuda.get_current_device().MULTIPROCESSOR_COUNT


def obstacle() -> str | None:
    """Why a GPU that the driver sees cannot run the kernels, if it cannot."""
    from numba.cuda.cudadrv import driver, nvrtc, runtime  # The simulator lacks them.

    toolkit, supported = runtime.get_version()[0], driver.get_version()[0]
    if supported < toolkit:
        return (
            f"the NVIDIA driver is for CUDA {supported} and the toolkit is CUDA {toolkit}: update the driver"
        )
    capability, oldest = tuple(cuda.get_current_device().compute_capability), nvrtc.get_lowest_supported_cc()
    if capability < oldest:
        have, need = (f"{major}.{minor}" for major, minor in (capability, oldest))
        return f"the GPU has compute capability {have}, and CUDA {toolkit} needs {need} or more"
    return None
