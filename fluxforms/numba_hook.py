"""numba's entry point, which every numba program in the environment runs before it first compiles."""

import sys


def register() -> None:
    """Tell numba of the equations if the program has imported them. A later import tells numba itself."""
    # Only our `equations` has this module; a user's own equations.py has not.
    if "equations.runtime.dispatch" in sys.modules:
        from equations.registry import register_with_numba

        register_with_numba()
