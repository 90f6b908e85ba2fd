"""What an equation is inside a user's compiled code."""

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numba import njit, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic

from equations.model.form import Variable
from equations.model.program import Program, worth_fixing
from equations.model.record import Record
from equations.runtime.dispatch import MODES, DomainError
from equations.runtime.kernel import Kernel
from equations.runtime.native import emit
from equations.runtime.native.arithmetic import Code
from equations.runtime.native.loop import loop
from equations.runtime.numba_cache import Stamp, stamped_kernel
from equations.runtime.numba_threads import can_raise

# numba reads a function's parameters, so each equation needs one with its own. The names are validated.
_SCALARS = """
def {function}({parameters}):
    _state = ({converted},)
    value = _kernel(({free}))
    if _refuses and value != value and _can_raise():
        raise _Error(_name, _digest, _state)
    return value
"""
_ARRAYS = """
def {function}({parameters}):
    _shape = _np.broadcast_shapes({shapes})
    _state = ({converted},)
    _out = _np.empty(_shape)
    if _out.size and _kernel(_out, ({free})) and _refuses and _can_raise():
        _refused, _first = _nans(_out.ravel())
        raise _Error(_name, _digest, ({at_first},), _refused, _first)
    return _out
"""


class CompiledDomainError(DomainError):
    """Compiled code can raise but not format, so this takes the state and looks up the reason.

    With a state, `text` and `digest` are the equation's stamp.
    """

    def __init__(
        self, text: str, digest: str = "", state: tuple[float, ...] = (), refused: int = 0, first: int = 0
    ) -> None:
        if state:
            text += f": {stamped_kernel(text, digest).evaluator.explain_one(state)}"
        if refused:
            text += f" ({refused:,} points are outside the domain; this is the first, at flat index {first})"
        super().__init__(text)


def implementation(
    function: Callable[..., Any], kernel: Kernel, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Callable[..., Any]:
    """The function that numba compiles for a call with arguments of these types."""
    record, signature, stamp = kernel.record, inspect.signature(function), Stamp.of(kernel)
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    kinds = bound.arguments
    mode = _constant(kinds.pop("outside"))
    if mode not in MODES:
        raise TypingError(f"in compiled code, outside must be written out as one of {MODES}")
    if not record.form.is_compilable:
        raise TypingError(f"{record.name} is too large to compile")
    program = Program.of(record, worth_fixing(record, _constants(record, kinds)))
    program = program if mode == "extrapolate" else program.deciding_all()
    # Code from numba's cache is linked by name, so no two records may share one.
    unique_name = f"_equation_{stamp.digest}"
    arrays = [name for name, kind in kinds.items() if getattr(kind, "ndim", 0)]
    places = {name: f"_state[{index}]" for index, name in enumerate(kinds)}
    source = (_ARRAYS if arrays else _SCALARS).format(
        function=unique_name,
        parameters=", ".join(str(p.replace(annotation=p.empty)) for p in signature.parameters.values()),
        converted=", ".join(_converted(variable, kinds[variable.name]) for variable in record.form.inputs),
        free="".join(f"{places[name]}, " for name in program.input_names),
        shapes=", ".join(f"{name}.shape" for name in arrays),
        at_first=", ".join(place + "[_first]" * (name in arrays) for name, place in places.items()),
    )
    selector = record.domain.selector
    scope = {
        "__name__": __name__,  # Without it, a function from numba's cache cannot raise.
        "_kernel": _loop(program, stamp) if arrays else _point(program, stamp, mode),
        "_refuses": mode == "raise",
        "_name": stamp.name,
        "_digest": stamp.digest,
        "_can_raise": can_raise,
        "_choices": tuple(choice.lower() for choice in selector.choices) if selector else (),
        "_Error": CompiledDomainError,
        "_np": np,
        "_flat": _flat,
        "_index": _index,
        "_nans": _nans,
    }
    exec(source, scope)
    return scope[unique_name]


def _constant(kind: Any) -> Any:
    """The value of a literal or a default; the type itself for any other argument."""
    return getattr(kind, "literal_value", kind.value if isinstance(kind, types.Omitted) else kind)


def _constants(record: Record, kinds: Mapping[str, Any]) -> dict[str, Any]:
    constants = {name: _constant(kind) for name, kind in kinds.items()}
    if (selector := record.domain.selector) and isinstance(constants[selector.name], str):
        constants[selector.name] = selector.index(constants[selector.name])
    return constants


def _converted(variable: Variable, kind: Any) -> str:
    """The expression that makes a float, or a flat array of them, from this argument."""
    name, constant = variable.name, _constant(kind)
    if variable.choices:
        if isinstance(constant, str):
            return "_np.nan" if math.isnan(index := variable.index(constant)) else repr(index)
        if isinstance(kind, types.UnicodeType):
            return f"_index({name}, _choices)"
        raise TypingError(f"in compiled code, {name} must be one name")
    element = kind.dtype if isinstance(kind, types.Array) else kind
    if not isinstance(element, types.Integer | types.Float) and type(constant) not in (int, float):
        raise TypingError(f"{name} must be a real number or an array of them, not {kind}")
    if isinstance(kind, types.Array):
        return f"_flat({name}, _shape)" if kind.ndim else f"float({name}.item())"
    return f"float({name})"


def _point(program: Program, stamp: Stamp, mode: str) -> Any:
    @intrinsic
    def kernel(_: Any, state: Any) -> Any:
        def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            context.environment.consts.append(stamp)
            inputs = cgutils.unpack_tuple(builder, args[0], len(state))
            # A loop that may raise is never vectorised, and one point at a time the library is quicker.
            code = Code(builder, vectorisable=mode != "raise")
            return emit.point(code, program, inputs).ir

        return types.float64(state), code

    return kernel


def _loop(program: Program, stamp: Stamp) -> Any:
    @intrinsic
    def kernel(_: Any, out: Any, state: Any) -> Any:
        def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            context.environment.consts.append(stamp)
            inputs = [
                context.make_array(kind)(context, builder, x).data if isinstance(kind, types.Array) else x
                for kind, x in zip(state, cgutils.unpack_tuple(builder, args[1], len(state)), strict=True)
            ]
            result = context.make_array(out)(context, builder, args[0])
            return loop(builder, program, result.data, result.nitems, inputs)

        return types.int64(out, state), code

    return kernel


@njit
def _flat(given: Any, shape: Any) -> Any:
    size = 1
    for length in shape:
        size *= length
    if given.size == size:
        return np.asarray(given, dtype=np.float64).ravel()
    return np.broadcast_to(given, shape).astype(np.float64).ravel()


@njit
def _index(given: str, choices: tuple[str, ...]) -> float:
    for index, choice in enumerate(choices):
        if given == choice:
            return float(index)
    return math.nan


@njit
def _nans(values: Any) -> tuple[int, int]:
    """How many there are, and the index of the first."""
    count, first = 0, 0
    for index in range(len(values) - 1, -1, -1):
        if values[index] != values[index]:
            count, first = count + 1, index
    return count, first
