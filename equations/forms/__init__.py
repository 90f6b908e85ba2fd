"""Every shipped equation's form, in sympy.

A form is a function in any module here, named as its equation and returning `Form`. It takes no arguments,
or the `terms` that a fit has chosen for its polynomials.
"""

import importlib
import inspect
import json
import pkgutil
from collections.abc import Callable
from functools import cache

from equations.forms.polynomial import Terms
from equations.model.form import Form
from equations.model.record import RECORDS


@cache
def builders() -> dict[str, Callable[..., Form]]:
    """Each equation's name, with the function that builds its form: by default, with the shipped terms."""
    modules = (
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    return {
        name: _with_shipped_terms(function) if "terms" in function.__annotations__ else function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__
        and function.__annotations__.get("return") is Form
        and not name.startswith("_")
    }


def _with_shipped_terms(function: Callable[[Terms], Form]) -> Callable[..., Form]:
    def build(terms: Terms | None = None) -> Form:
        if terms is None:
            terms = json.loads((RECORDS / f"{function.__name__}.json").read_bytes())["coefficients"]
        return function(terms)

    return build
