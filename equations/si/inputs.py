"""The checked inputs of an SI call, and errors that point at the first state refused."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

import numpy as np

from equations.model.form import Variable
from equations.runtime.arrays import Batch
from equations.runtime.dispatch import DomainError
from equations.si.elementwise import any_of, element
from equations.si.estimate import Estimate

_variable = cache(Variable)


def unchecked_batch(given: Mapping[str, Any]) -> Batch:
    """Numbers, lists, arrays or Series, broadcast together."""
    given = {name: x.value if isinstance(x, Estimate) else x for name, x in given.items()}
    for name, argument in given.items():
        # numpy would drop the unit of a pint or astropy quantity and keep its number.
        if hasattr(argument, "units") or hasattr(argument, "unit"):
            raise TypeError(f"{name} must be a plain number or array in SI units, not {argument!r:.60}")
    return Batch.of([_variable(name) for name in given], list(given.values()))


def si_batch(given: Mapping[str, Any], may_be_zero: Collection[str] = ()) -> Batch:
    """The batch of inputs that must each be finite and above 0."""
    batch = unchecked_batch(given)
    for name, values in batch.values.items():
        allowed = (values >= 0 if name in may_be_zero else values > 0) & (values < np.inf)
        if allowed is not True and not np.all(allowed):
            limit = "at least 0" if name in may_be_zero else "above 0"
            first = int(np.argmin(allowed))
            raise DomainError(
                f"{name} = {element(values, first):g} must be finite and {limit}"
                + batch.position(np.logical_not(allowed), "are refused")
            )
    return batch


def refuse(batch: Batch, refused: Any, reason: Callable[[int], str]) -> None:
    """Raise DomainError if any state is `refused`; `reason` explains the state at a flat index."""
    if any_of(refused):
        raise DomainError(reason(int(np.argmax(refused))) + batch.position(refused, "are refused"))
