"""How many cores there are to use."""

import os


def cores() -> int:
    """Those that this process may run on, which under a batch system are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
