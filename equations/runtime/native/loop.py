"""The loop that takes an equation over arrays, a vector of points at a time."""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir

from equations.model.program import HAS_NAN, HAS_UNDECIDED, UNDECIDED, Program
from equations.runtime.native import emit
from equations.runtime.native.arithmetic import DOUBLE, INTEGER, Code

# Several of the processor's vectors: a formula is one long chain of dependent operations, so further,
# independent chains run nearly for free.
_LANES, _LANES_OF_LARGE_FORMS = 32, 16


def loop(builder: Any, program: Program, out: Any, count: Any, inputs: Sequence[Any]) -> Any:
    """Fill `out` with `count` points, at least one. Returns HAS_NAN and HAS_UNDECIDED, as found.

    Each input is a pointer to `count` doubles, or one double for all points. The last few points go through
    a buffer, so that one copy of the formula serves them too.
    """
    code = Code(builder, vectorisable=True, lanes=_LANES_OF_LARGE_FORMS if program.is_large else _LANES)
    whole = builder.and_(count, INTEGER(-code.lanes))
    left = builder.sub(count, whole)
    buffers = {array: _buffer(code) for array in (out, *inputs) if array.type != DOUBLE}
    for array in inputs:
        if array in buffers:
            _copy(builder, buffers[array], builder.gep(array, [whole]), left)

    before, body, after = builder.block, builder.append_basic_block("points"), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    index, so_far = builder.phi(INTEGER), builder.phi(INTEGER)

    def place(array: Any) -> Any:
        start = builder.select(
            builder.icmp_signed("<", index, whole), builder.gep(array, [index]), buffers[array]
        )
        return builder.bitcast(start, code.type_of(DOUBLE).as_pointer())

    given = [builder.load(place(x), align=1) if x in buffers else code.spread(x).ir for x in inputs]
    value = emit.point(code, program, given)
    builder.store(value.ir, place(out), align=1)
    lanes = code.type_of(INTEGER)(list(range(code.lanes)))
    are_points = builder.icmp_signed("<", lanes, code.spread(builder.sub(count, index)).ir)
    has_nan, has_undecided = (
        builder.zext(code.any(builder.and_(flags.ir, are_points)), INTEGER)
        for flags in (value.is_nan(), value.compared("==", UNDECIDED))
    )
    here = builder.or_(
        builder.mul(has_nan, INTEGER(HAS_NAN)), builder.mul(has_undecided, INTEGER(HAS_UNDECIDED))
    )
    found = builder.or_(so_far, here)
    following = builder.add(index, INTEGER(code.lanes))
    for phi, later in ((index, following), (so_far, found)):
        phi.add_incoming(INTEGER(0), before)
        phi.add_incoming(later, builder.block)
    builder.cbranch(builder.icmp_signed("<", following, count), body, after)

    builder.position_at_end(after)
    _copy(builder, builder.gep(out, [whole]), buffers[out], left)
    return found


def _buffer(code: Code) -> Any:
    builder = code.builder
    # Space reserved later in a function would be reserved anew in each turn of a caller's loop.
    with builder.goto_entry_block():
        buffer = builder.alloca(DOUBLE, code.lanes)
    builder.store(code.constant(1).ir, builder.bitcast(buffer, code.type_of(DOUBLE).as_pointer()), align=1)
    return buffer


def _copy(builder: Any, target: Any, source: Any, count: Any) -> None:
    memcpy = builder.module.declare_intrinsic("llvm.memcpy", [target.type, source.type, INTEGER])
    builder.call(memcpy, [target, source, builder.mul(count, INTEGER(8)), ir.IntType(1)(False)])
