"""What stands behind a generated function. It loads no library until a call needs one."""

from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias
from weakref import WeakSet

if TYPE_CHECKING:
    from equations.model.record import Record
    from equations.runtime.evaluator import Evaluator

Formula: TypeAlias = Callable[..., float]


class Kernel:
    """`formula` takes every input as a float, and `at_defaults` those that have no default.

    Both are Python at first, and machine code after so many calls that compiling pays. The record is the
    shipped one of this name unless another is assigned, with its `origin`.
    """

    alive: ClassVar["WeakSet[Kernel]"] = WeakSet()

    def __init__(
        self, name: str, formula: Formula, at_defaults: Formula | None = None, calls_before_compiling: int = 0
    ) -> None:
        self.name, self.origin = name, "shipped"
        self._python, self._calls_before_compiling = (formula, at_defaults or formula), calls_before_compiling
        self.formula, self.at_defaults = (
            map(self._counted, self._python) if calls_before_compiling else self._python
        )
        self.alive.add(self)

    def _counted(self, formula: Formula) -> Formula:
        calls_left = count(self._calls_before_compiling, -1).__next__

        def counted(*state: float) -> float:
            if not calls_left():
                self.compile()
            return formula(*state)

        return counted

    def compile(self) -> None:
        """Give scalars to machine code from now on, if any can run here."""
        compiled = self.evaluator.scalar_functions()
        self.formula = compiled.get("formula", self._python[0])
        self.at_defaults = compiled.get("at_defaults", self._python[1])

    @cached_property
    def record(self) -> "Record":
        from equations.model.record import RECORDS, Record

        return Record.read(RECORDS / f"{self.name}.json")

    @cached_property
    def evaluator(self) -> "Evaluator":
        from equations.runtime.evaluator import Evaluator

        return Evaluator(self.record)

    def __reduce__(self) -> tuple[Any, ...]:
        """Machine code stays behind."""
        arguments = self.name, *self._python, self._calls_before_compiling
        return Kernel, arguments, {"record": self.record, "origin": self.origin}
