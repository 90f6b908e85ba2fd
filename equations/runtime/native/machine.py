"""Compiles an equation for this processor, as functions that Python can call."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import binding, ir

from equations.model.program import Program
from equations.runtime.native import emit
from equations.runtime.native.arithmetic import DOUBLE, INTEGER, Code
from equations.runtime.native.loop import loop

binding.initialize_native_target()
binding.initialize_native_asmprinter()

_POINTER, _OBJECT = DOUBLE.as_pointer(), ir.IntType(8).as_pointer()
_NAME = "equation"
_METH_FASTCALL = 0x80


class _MethodDefinition(ctypes.Structure):
    """PyMethodDef, of Python's stable interface."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def scalar_function(program: Program) -> Callable[..., float]:
    """A function of exactly one float per input, which gives NaN for a refused point.

    It is a built-in function, since a call through ctypes would take five times as long as the formula.
    """
    builder = _begin(_OBJECT, [_OBJECT, _OBJECT.as_pointer(), INTEGER])

    def python(name: str, returns: Any, argument: Any) -> Any:
        address = INTEGER(ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)
        return builder.call(
            builder.inttoptr(address, ir.FunctionType(returns, [argument.type]).as_pointer()), [argument]
        )

    places = (builder.gep(builder.function.args[1], [INTEGER(k)]) for k in range(len(program.input_names)))
    inputs = [python("PyFloat_AsDouble", DOUBLE, builder.load(place)) for place in places]
    value = emit.point(Code(builder, vectorisable=False, fused=False), program, inputs, checked=True)
    builder.ret(python("PyFloat_FromDouble", _OBJECT, value.ir))
    engine = _compiled(builder.module)
    definition = _MethodDefinition(_NAME.encode(), engine.get_function_address(_NAME), _METH_FASTCALL, None)
    prototype = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
    # As the function's `self`, its definition and its machine code live as long as it does.
    return prototype(("PyCFunction_NewEx", ctypes.pythonapi))(
        ctypes.addressof(definition), (definition, engine), None
    )


def array_function(program: Program, are_arrays: Sequence[bool], checked: bool) -> Callable[..., int]:
    """A function of the result, its length, and an array or a float per input.

    The arrays must be contiguous float64. It returns whether any result is NaN, and lets other threads run.
    """
    builder = _begin(INTEGER, [_OBJECT, INTEGER, *(_OBJECT if each else DOUBLE for each in are_arrays)])

    def data(array: Any) -> Any:
        """numpy's PyArray_DATA, which `array.ctypes.data` takes a microsecond to fetch."""
        field = builder.gep(array, [INTEGER(object.__basicsize__)])
        return builder.load(builder.bitcast(field, _POINTER.as_pointer()))

    out, count, *inputs = (data(x) if x.type == _OBJECT else x for x in builder.function.args)
    builder.ret(builder.zext(loop(builder, program, out, count, inputs, checked), INTEGER))
    engine = _compiled(builder.module)
    given = (ctypes.py_object if each else ctypes.c_double for each in are_arrays)
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.py_object, ctypes.c_int64, *given)
    function: Any = prototype(engine.get_function_address(_NAME))
    function.engine = engine  # It owns the machine code.
    return function


def _begin(returns: Any, parameters: Sequence[Any]) -> Any:
    return ir.IRBuilder(
        ir.Function(ir.Module(), ir.FunctionType(returns, parameters), _NAME).append_basic_block()
    )


def _compiled(source: Any) -> Any:
    machine = binding.Target.from_default_triple().create_target_machine(
        cpu=binding.get_host_cpu_name(), features=binding.get_host_cpu_features().flatten(), jit=True
    )
    source.triple, source.data_layout = machine.triple, str(machine.target_data)
    module = binding.parse_assembly(str(source))
    options = binding.create_pipeline_tuning_options(2)
    options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False
    passes = binding.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    return engine
