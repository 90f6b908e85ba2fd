"""Every shipped equation's form, in sympy.

A form is a function without arguments, in any module here, named as its equation and returning `Form`.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from functools import cache

from equations.model.form import Form


@cache
def builders() -> dict[str, Callable[[], Form]]:
    """Each equation's name, with the function that builds its form."""
    modules = (
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    return {
        name: function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__
        and function.__annotations__ == {"return": Form}
        and not name.startswith("_")
    }
