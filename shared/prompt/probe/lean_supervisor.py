"""Ends every process of the probe and removes its scratch folder, even when the caller is killed."""

import contextlib
import os
import select
import shutil
import signal
import sys
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def fork_worker(scratch: str) -> int:
    """Returns only in the worker, with a descriptor to which it writes the id of each process that it starts."""
    started, announce = os.pipe()
    worker = os.fork()
    if worker == 0:
        os.close(started)
        os.setsid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        return announce
    os.close(announce)
    os.close(1)
    try:
        adopt_orphans()
        kill([worker, *watch(started)])
        while orphans := children():
            kill(orphans)
            os.wait()
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def adopt_orphans() -> None:
    """A server that detaches itself then still counts among our children."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError):
            import ctypes

            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def watch(started: int) -> list[int]:
    """Collects process ids until the worker ends, or stdin closes because the caller is done or gone."""
    ids = b""
    while started in select.select([0, started], [], [])[0] and (more := os.read(started, 4096)):
        ids += more
    return [int(pid) for pid in ids.split()]


def children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(stat.parent.name))
    return found


def kill(pids: list[int]) -> None:
    own = children()
    for pid in pids:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
        if pid in own:
            os.kill(pid, signal.SIGKILL)
