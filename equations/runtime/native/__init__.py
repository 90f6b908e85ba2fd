"""An equation as machine code, by way of numba's LLVM.

The instructions are written straight from the form's tree. That takes a tenth of the time that numba needs
to read the same formula as Python, so nothing is cached on disk and even a neural network compiles.
"""
