"""Tells compiled code whether it may raise.

In a parallel loop numba loses an exception, and leaves the rest of that thread's share undone.
"""

import ctypes
from functools import cache
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def can_raise(_: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def python_says(name: str, returns: Any) -> Any:
            function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(returns, []), name)
            return cgutils.is_not_null(builder, builder.call(function, []))

        python, answer = (
            context.get_python_api(builder),
            cgutils.alloca_once_value(builder, cgutils.false_bit),
        )
        # numba's own threads are unknown to Python. The calling thread joins them without its lock.
        with builder.if_then(python_says("PyGILState_GetThisThreadState", cgutils.voidptr_t)):
            had_lock, lock = python_says("PyGILState_Check", cgutils.int32_t), python.gil_ensure()
            # A ufunc goes on after an exception, and a second one would garble the first.
            with builder.if_then(cgutils.is_null(builder, python.err_occurred())):
                question = python.unserialize(python.serialize_object(_is_outside_parallel_loops))
                reply, true = (
                    python.call_function_objargs(question, []),
                    python.bool_from_bool(cgutils.true_bit),
                )
                builder.store(builder.or_(had_lock, builder.icmp_unsigned("==", reply, true)), answer)
                for reference in (question, reply, true):
                    python.decref(reference)
            python.gil_release(lock)
        return builder.load(answer)

    return numba.boolean(), code


def _is_outside_parallel_loops() -> bool:
    """Whether this Python thread gave up its lock for another reason: `nogil=True`, or a ufunc."""
    try:
        layer = numba.threading_layer()
    except ValueError:  # No parallel code has been compiled.
        return True
    if layer == "omp" and (depth := _openmp_depth()):
        return not depth()
    # Only in a work queue does the calling thread take no share.
    return bool(layer == "workqueue")


@cache
def _openmp_depth() -> Any:
    from numba.np.ufunc import omppool

    return getattr(ctypes.CDLL(omppool.__file__), "omp_get_level", None)
