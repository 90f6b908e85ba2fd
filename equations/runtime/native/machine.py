"""Compiles an equation for this processor, as functions that Python can call."""

import ctypes
import struct
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import binding, ir

from equations.model.program import Program
from equations.model.tree import Floats
from equations.runtime.native import emit
from equations.runtime.native.arithmetic import DOUBLE, INTEGER, Code
from equations.runtime.native.loop import loop

binding.initialize_native_target()
binding.initialize_native_asmprinter()

_NAME = "equation"
_NUMBER, _ARRAY = ctypes.c_double, ctypes.POINTER(ctypes.c_double)


def scalar_function(program: Program) -> Callable[..., float]:
    """A function of one float per input. It rounds as Python does."""
    count = len(program.input_names)
    builder = _begin(DOUBLE, [DOUBLE.as_pointer()])
    inputs = [
        builder.load(builder.gep(builder.function.args[0], [INTEGER(k)]), align=1) for k in range(count)
    ]
    builder.ret(emit.point(Code(builder, vectorisable=False, fused=False), program, inputs).ir)
    # ctypes takes longer over each number, and over handing back the interpreter's lock, than the formula
    # takes to run. So the inputs go as one string of bytes, and the lock is kept.
    function, packed = _callable(builder.module, ctypes.PYFUNCTYPE(_NUMBER)), struct.Struct(f"{count}d").pack
    function.argtypes = None

    def compiled(*state: float) -> Any:
        return function(packed(*state))

    return compiled


def array_function(program: Program, are_arrays: Sequence[bool]) -> Callable[..., int]:
    """A function that fills its first argument, from an array or a float per input.

    The arrays must be contiguous float64, and not empty. It returns the flags of `loop`, and lets
    other threads run.
    """
    pointer = DOUBLE.as_pointer()
    builder = _begin(INTEGER, [pointer, INTEGER, *(pointer if each else DOUBLE for each in are_arrays)])
    out, count, *inputs = builder.function.args
    builder.ret(loop(builder, program, out, count, inputs))
    given = (_ARRAY if each else _NUMBER for each in are_arrays)
    function = _callable(builder.module, ctypes.CFUNCTYPE(ctypes.c_int64, _ARRAY, ctypes.c_int64, *given))

    def fill(out: Floats, *inputs: Any) -> Any:
        return function(_start(out), len(out), *[x if type(x) is float else _start(x) for x in inputs])

    return fill


def _start(array: Any) -> Any:
    """What ctypes passes as the array's address. The first way is five times as quick, where allowed."""
    return _NUMBER.from_buffer(array) if array.flags.writeable else _NUMBER.from_address(array.ctypes.data)


def _callable(source: Any, prototype: Any) -> Any:
    engine = _compiled(source)
    function = prototype(engine.get_function_address(_NAME))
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
