"""Vectors for numba: sixteen lanes for a cluster, and `TILE` lanes for pairs.

They are generic LLVM vectors, so the compiler maps them to AVX-512, AVX2, SSE or NEON. Loops that the
compiler vectorises by itself are several times slower. Arithmetic with a scalar converts the scalar to the
lanes' type.
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
# Without AVX-512, the pair loops' sixteen-lane values would not fit in the registers.
TILE = 16 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[-1] else 8
_I32 = ir.IntType(32)


class Vector(types.Type):
    """Numbers of one type, or flags."""

    def __init__(self, dtype: Any, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(name=f"Vector({dtype}, {lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(
            manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), vector.lanes)
        )


def _lanes(indices: Iterable[int]) -> Any:
    chosen = list(indices)
    return ir.Constant(ir.VectorType(_I32, len(chosen)), chosen)


def _widen(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return value
    empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, kind, vector.dtype), _I32(0))
    return builder.shuffle_vector(first, empty, _lanes([0] * vector.lanes))


def _llvm(builder: Any, name: str, returns: Any, *args: Any) -> Any:
    """Call the LLVM intrinsic of this name for its first argument's type."""
    element = args[0].type.element
    signature = ir.FunctionType(returns, [arg.type for arg in args])
    name = f"llvm.{name}.v{args[0].type.count}{element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any, count: int) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    element = context.get_value_type(kind.dtype)
    return builder.bitcast(builder.gep(data, [offset]), ir.VectorType(element, count).as_pointer())


def loader(indices: Iterable[int]) -> Any:
    """A function of an array and a flat offset that reads these elements from there on, unchecked."""
    chosen = list(indices)

    @intrinsic
    def read(_: Any, array: Any, offset: Any) -> Any:
        def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            part = builder.load(_address(context, builder, array, args[0], args[1], max(chosen) + 1), align=4)
            return builder.shuffle_vector(part, part, _lanes(chosen))

        return Vector(array.dtype, len(chosen))(array, types.intp), code

    return read


load, load_tile = loader(range(LANES)), loader(range(TILE))
load_one = loader([0] * LANES)


@intrinsic
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write a vector at a flat offset, unchecked."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, args[0], args[1], vector.lanes), align=4)

    return types.none(array, types.intp, Vector(array.dtype, vector.lanes)), code


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start bringing the cache line at a flat offset."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, args[0], args[1], 1), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])

    return types.none(array, types.intp), code


@intrinsic
def align_spills(_: Any) -> Any:
    """Align the caller's stack, which LLVM does not: in some processes a spill would straddle two pages."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.function.attributes.alignstack = 64
        builder.function.attributes.add("noinline")

    return types.none(), code


def _splatter(lanes: int) -> Any:
    @intrinsic
    def fill(_: Any, scalar: Any) -> Any:
        vector = Vector(scalar, lanes)

        def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _widen(context, builder, args[0], scalar, vector)

        return vector(scalar), code

    return fill


splat, splat_tile = _splatter(LANES), _splatter(TILE)  # one number in every lane


def shuffler(indices: Iterable[int]) -> Any:
    """A function of two vectors that picks these lanes, counting on from the first into the second."""
    chosen = _lanes(indices)

    @intrinsic
    def shuffle(_: Any, a: Any, b: Any) -> Any:
        result = Vector(a.dtype, chosen.type.count)
        return result(a, a), lambda context, builder, _, args: builder.shuffle_vector(*args, chosen)

    return shuffle


def _unary(emit: Callable[[Any, Any, Any], Any], returns: Callable[[Any], Any] = lambda same: same) -> Any:
    @intrinsic
    def unary(_: Any, a: Any) -> Any:
        result = returns(a)
        return result(a), lambda context, builder, _, args: emit(
            builder, args[0], context.get_value_type(result)
        )

    return unary


def _converter(instruction: str, dtype: Any) -> Any:
    return _unary(
        lambda builder, a, to: getattr(builder, instruction)(a, to), lambda a: Vector(dtype, a.lanes)
    )


int_to_single = _converter("sitofp", types.float32)
single_to_double = _converter("fpext", types.float64)
double_to_single = _converter("fptrunc", types.float32)
_single_bits = _converter("bitcast", types.int32)
_bits_single = _converter("bitcast", types.float32)
low_bits = _unary(
    lambda builder, a, to: builder.trunc(builder.bitcast(a, ir.VectorType(ir.IntType(64), LANES)), to),
    lambda _: Vector(types.int32, LANES),
)
magnitude = _unary(lambda builder, a, to: _llvm(builder, "fabs", to, a))
_sqrt = _unary(lambda builder, a, to: _llvm(builder, "sqrt", to, a))
any_lane = _unary(lambda builder, a, to: _llvm(builder, "vector.reduce.or", to, a), lambda _: types.boolean)
flag_bits = _unary(
    lambda builder, a, to: builder.zext(builder.bitcast(a, ir.IntType(LANES)), to), lambda _: types.intp
)


def _folder(combine: Callable[[Any, Any, Any], Any]) -> Any:
    def emit(builder: Any, a: Any, _: Any) -> Any:
        half = count = a.type.count
        while half := half // 2:
            a = combine(builder, a, builder.shuffle_vector(a, a, _lanes(n ^ half for n in range(count))))
        return builder.extract_element(a, _I32(0))

    return _unary(emit, lambda vector: vector.dtype)


def _binary(emit: Callable[[Any, Any, Any], Any], compares: bool = False) -> Any:
    @intrinsic
    def binary(_: Any, a: Any, b: Any) -> Any:
        vector = a if isinstance(a, Vector) else b

        def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            left, right = (_widen(context, builder, *pair, vector) for pair in zip(args, (a, b), strict=True))
            return emit(builder, left, right)

        return (Vector(types.boolean, vector.lanes) if compares else vector)(a, b), code

    return binary


def _is_integer(value: Any) -> bool:
    return isinstance(value.type.element, ir.IntType)


def _arithmetic(name: str) -> Callable[[Any, Any, Any], Any]:
    # Integers wrap round. "contract" allows fused multiply-add and nothing else of fast-math.
    return lambda builder, a, b: (
        getattr(builder, name)(a, b)
        if _is_integer(a)
        else getattr(builder, "f" + name)(a, b, flags=["contract"])
    )


def _less(builder: Any, a: Any, b: Any) -> Any:
    return builder.icmp_signed("<", a, b) if _is_integer(a) else builder.fcmp_ordered("<", a, b)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(_less(builder, b, a), a, b)


larger = _binary(_larger)
smaller = _binary(lambda builder, a, b: builder.select(_less(builder, a, b), a, b))
total = _folder(_arithmetic("add"))
largest = _folder(_larger)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a b + c, fused even where the product is used twice."""
    return a(a, a, a), lambda context, builder, _, args: _llvm(builder, "fmuladd", args[0].type, *args)


@intrinsic
def keep(_: Any, flags: Any, vector: Any) -> Any:
    """The vector where flagged, and zero elsewhere."""
    return vector(flags, vector), lambda context, builder, _, args: builder.select(*args, args[1].type(None))


@intrinsic
def choose(_: Any, flags: Any, a: Any, b: Any) -> Any:
    """a where flagged, and b elsewhere."""
    return a(flags, a, a), lambda context, builder, _, args: builder.select(*args)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of a whole number's lowest set bit."""
    return types.intp(bits), lambda context, builder, _, args: builder.cttz(args[0], cgutils.true_bit)


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    """How many of a whole number's bits are set."""
    return types.intp(bits), lambda context, builder, _, args: builder.ctpop(args[0])


def _overload_operator(function: Any, operation: Any) -> None:
    @overload(function, jit_options={"forceinline": True, "_nrt": False})
    def _(a: Any, b: Any) -> Any:
        def apply(a: Any, b: Any) -> Any:
            return operation(a, b)

        return apply if isinstance(a, Vector) or isinstance(b, Vector) else None


for _functions, _operation in {
    (operator.add, operator.iadd): _binary(_arithmetic("add")),
    (operator.sub, operator.isub): _binary(_arithmetic("sub")),
    (operator.mul,): _binary(_arithmetic("mul")),
    (operator.truediv,): _binary(lambda builder, a, b: builder.fdiv(a, b)),
    (operator.and_,): _binary(lambda builder, a, b: builder.and_(a, b)),
    (operator.lshift,): _binary(lambda builder, a, b: builder.shl(a, b)),
    (operator.rshift,): _binary(lambda builder, a, b: builder.ashr(a, b)),
    (operator.lt,): _binary(_less, compares=True),
}.items():
    for _function in _functions:
        _overload_operator(_function, _operation)


@overload(math.sqrt, jit_options={"forceinline": True})
def _vector_sqrt(a: Any) -> Any:
    def root(a: Any) -> Any:
        return _sqrt(a)

    return root if isinstance(a, Vector) else None


@overload(operator.pow, jit_options={"forceinline": True})
def _vector_power(a: Any, b: Any) -> Any:
    def power(a: Any, b: Any) -> Any:
        """2**(b log2 a) for float32 a >= 0, to about 3e-7 (1 + b); a result below 1e-18 is rounded up."""
        # a = 2**e (1 + m), with 1 + m between sqrt(1/2) and sqrt(2).
        e = (_single_bits(a) - 0x3F3504F3) >> 23
        m = _bits_single(_single_bits(a) - (e << 23)) - 1
        m2 = m * m
        high = (0.170597602 * m2 + (-0.272692315 * m + 0.297269906)) * m2 + (-0.358962516 * m + 0.480464613)
        log = high * m2 + (-0.721375856 * m + 1.44269973)
        y = larger((log * m + int_to_single(e)) * b, -60)
        # Adding 1.5 * 2**23 rounds y and leaves the integer in the low bits.
        rounded = y + 12582912
        f = y - (rounded - 12582912)
        f2 = f * f
        high = (0.00132764715 * f + 0.00967554133) * f2 + (0.0555071327 * f + 0.240221197)
        exp = high * f2 + (0.693146967 * f + 1.00000007)
        return _bits_single(_single_bits(exp) + (_single_bits(rounded) << 23))

    return power if isinstance(a, Vector) else None
