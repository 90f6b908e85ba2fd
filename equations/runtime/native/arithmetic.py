"""LLVM values with Python's operators, so that a formula for machine code reads as a formula."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir

DOUBLE, INTEGER = ir.DoubleType(), ir.IntType(64)


@dataclass(frozen=True)
class Code:
    """Where instructions go, and for how many points at once.

    With `vectorisable`, they call no library. With `fused`, a product and a sum may be rounded as one, so
    that the last digits are not Python's.
    """

    builder: ir.IRBuilder
    vectorisable: bool
    fused: bool = True
    lanes: int = 1

    def type_of(self, element: Any) -> Any:
        return ir.VectorType(element, self.lanes) if self.lanes > 1 else element

    def constant(self, number: float, element: Any = DOUBLE) -> "Value":
        one = element(float(number) if element == DOUBLE else number)
        if self.lanes == 1:
            return Value(self, one)
        # llvmlite would write the number out for every lane, which LLVM then has to read.
        splat = ir.FormattedConstant(element, f"splat ({one})")
        splat.type = self.type_of(element)
        return Value(self, splat)

    def any(self, flags: Any) -> Any:
        """One flag: whether that of any lane is set."""
        bits = self.builder.bitcast(flags, ir.IntType(self.lanes))
        return self.builder.icmp_unsigned("!=", bits, bits.type(0))

    def spread(self, number: Any) -> "Value":
        """A number that is known only when the code runs, in every lane."""
        empty = self.type_of(number.type)(None)
        first = self.builder.insert_element(empty, number, INTEGER(0))
        return Value(
            self, self.builder.shuffle_vector(first, empty, self.type_of(ir.IntType(32))([0] * self.lanes))
        )


def _operator(real: str, integer: str = "", reflected: bool = False) -> Callable[["Value", Any], "Value"]:
    def emit(self: "Value", other: Any) -> "Value":
        operands = (self.ir, self.alike(other).ir)[:: -1 if reflected else 1]
        builder = self.code.builder
        if self.element != DOUBLE:
            return Value(self.code, getattr(builder, integer)(*operands))
        return Value(self.code, getattr(builder, real)(*operands, flags=["contract"] * self.code.fused))

    return emit


@dataclass(frozen=True)
class Value:
    """A double, a 64-bit integer or a flag for each lane. A Python number beside one takes its type."""

    code: Code
    ir: Any

    __add__, __radd__ = _operator("fadd", "add"), _operator("fadd", "add", reflected=True)
    __sub__, __rsub__ = _operator("fsub", "sub"), _operator("fsub", "sub", reflected=True)
    __mul__, __rmul__ = _operator("fmul"), _operator("fmul", reflected=True)
    __truediv__, __rtruediv__ = _operator("fdiv"), _operator("fdiv", reflected=True)
    __lshift__, __rshift__ = _operator("", "shl"), _operator("", "ashr")
    __and__, __or__ = _operator("", "and_"), _operator("", "or_")

    def __neg__(self) -> "Value":
        return Value(self.code, self.code.builder.fneg(self.ir))

    @property
    def element(self) -> Any:
        return getattr(self.ir.type, "element", self.ir.type)

    def alike(self, other: Any) -> "Value":
        return other if isinstance(other, Value) else self.code.constant(other, self.element)

    def compared(self, relation: str, other: Any) -> "Value":
        """A flag, which is false if either side is NaN."""
        return Value(self.code, self.code.builder.fcmp_ordered(relation, self.ir, self.alike(other).ir))

    def is_nan(self) -> "Value":
        return Value(self.code, self.code.builder.fcmp_unordered("uno", self.ir, self.ir))

    def choose(self, if_true: "Value | float", if_false: "Value | float") -> "Value":
        """One of two doubles by this flag, without a branch."""
        double = self.code.constant(0)
        chosen = self.code.builder.select(self.ir, double.alike(if_true).ir, double.alike(if_false).ir)
        return Value(self.code, chosen)

    def reinterpreted(self) -> "Value":
        """A double's bits as an integer, or the reverse."""
        other = self.code.type_of(INTEGER if self.element == DOUBLE else DOUBLE)
        return Value(self.code, self.code.builder.bitcast(self.ir, other))

    def library(self, name: str, *more: "Value") -> "Value":
        """The function of this name in C's maths library, or the instruction that stands for it."""
        builder, operands = self.code.builder, [value.ir for value in (self, *more)]
        full_name = f"llvm.{name}." + (f"v{self.code.lanes}f64" if self.code.lanes > 1 else "f64")
        signature = ir.FunctionType(self.ir.type, [self.ir.type] * len(operands))
        return Value(
            self.code, builder.call(builder.module.declare_intrinsic(full_name, (), signature), operands)
        )
