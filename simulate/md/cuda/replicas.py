"""Replicas on a GPU."""

from collections.abc import Sequence

from numba import cuda

from ..backend import Block, Order, Replica, Snapshot
from . import is_simulated, parity, tuning
from .batch import Batch
from .probe import multiprocessors


def device_name() -> str:
    """What results record as their device."""
    name = "simulator" if is_simulated() else cuda.get_current_device().name
    return f"cuda:{name.decode() if isinstance(name, bytes) else name}"


class GpuReplicas:
    """Gives each replica to the kernel that suits it, once that kernel has agreed with the CPU."""

    def __init__(self, replicas: Sequence[Replica]) -> None:
        self.device = device_name()
        in_blocks = tuning.suit_blocks(replicas, multiprocessors())
        self._batches: list[tuple[Batch, list[int]]] = []
        for kind in set(in_blocks):
            members = [index for index, choice in enumerate(in_blocks) if choice == kind]
            batch = Batch([replicas[index] for index in members], kind)
            for system in batch.systems:
                parity.check(kind, int(system["lane_bits"]), bool(system["n_solutes"]))
            self._batches.append((batch, members))

    def advance(self, orders: Sequence[Order | None]) -> list[Block | None]:
        """Carry out one order per replica."""
        blocks: dict[int, Block | None] = {}
        for batch, members in self._batches:
            blocks.update(zip(members, batch.advance([orders[index] for index in members]), strict=True))
        return [blocks[index] for index in range(len(orders))]

    def snapshot(self, index: int) -> Snapshot:
        """The present state of one replica."""
        for batch, members in self._batches:
            if index in members:
                return batch.snapshot(members.index(index))
        raise IndexError(f"there is no replica {index}")

    def restarted(self, replicas: Sequence[Replica]) -> "GpuReplicas":
        """A new back end on the same GPU."""
        return GpuReplicas(replicas)
