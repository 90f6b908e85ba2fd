"""numba's entry point, which every numba program in the environment runs before it first compiles."""

import sys


def register() -> None:
    """Tell numba of the equations if the program has imported them. A later import tells numba itself."""
    if dispatch := sys.modules.get("equations.runtime.dispatch"):
        dispatch.register_with_numba()
