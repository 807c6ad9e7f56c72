"""Starts the runtime that Hermes manages for itself, and keeps it from installing anything."""

import contextlib
import importlib.util
import io
import os
import threading
from pathlib import Path

from lean_hermes import find, replace

STATE = "hermes_cli.runtime_state"
INSTALL_SWITCH = "HERMES_DISABLE_LAZY_INSTALLS"


def activate(home: Path) -> None:
    """Boots Hermes in the scratch home, whose `installs` leads to the real packages. It takes no lock or lease there."""
    os.environ["HERMES_HOME"] = str(home)
    if not importlib.util.find_spec("hermes_bootstrap"):
        return
    # A lock that is not held also keeps Hermes from finishing another process's install.
    replace("runtime_lock", lambda *_, **__: contextlib.nullcontext(False), STATE)
    replace("lease_generation", lambda *_, **__: lambda: None, STATE)
    importlib.import_module("hermes_bootstrap")


class LastWords(io.TextIOBase):
    """Stands in for stderr. When Hermes gives up, it prints the reason there and exits with a bare status."""

    # Hermes replaces a stream that has another.
    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-2000:]
        return len(text)

    def fileno(self) -> int:
        return 2

    def last_line(self) -> str:
        return self.text.strip().rpartition("\n")[2]


def forbid_installs() -> None:
    """Nothing may be installed. But a gate also opens for what Hermes could install, so gates still hear the truth."""
    ask = None if os.environ.get(INSTALL_SWITCH) == "1" else find("lazy_installs_allowed", "pm.install")
    if ask and ask():
        # Gates run on the main thread, where the guard stops an installer. It lets MCP servers start programs.
        replace("lazy_installs_allowed", lambda: threading.current_thread() is threading.main_thread(), "pm.install")
    os.environ[INSTALL_SWITCH] = "1"
    replace("_allow_lazy_installs", lambda *_: False, "tools.lazy_deps")
