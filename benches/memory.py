"""The memory of a process together with all that it starts."""

import subprocess
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

SAMPLE_SECONDS = 0.02


def peak_of_tree(process: "subprocess.Popen[bytes]") -> int:
    """Waits for the process, and gives the largest sum that was seen, in bytes."""
    peak = 0
    while process.poll() is None:
        peak = max(peak, sum(proportional_size(pid) for pid in tree(process.pid)))
        time.sleep(SAMPLE_SECONDS)
    return peak


def tree(root: int) -> list[int]:
    children = defaultdict(list)
    for stat in Path("/proc").glob("[0-9]*/stat"):
        # A process may end at any moment.
        with suppress(OSError, ValueError):
            _state, parent, *_ = stat.read_bytes().rpartition(b")")[2].split()
            children[int(parent)].append(int(stat.parent.name))
    found, waiting = [], [root]
    while waiting:
        pid = waiting.pop()
        found.append(pid)
        waiting += children[pid]
    return found


def proportional_size(pid: int) -> int:
    """PSS splits a shared page among its users, so sizes can be added up. A process that has ended has none."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
            if line.startswith("Pss:"):
                return int(line.split()[1]) * 1024
    return 0
