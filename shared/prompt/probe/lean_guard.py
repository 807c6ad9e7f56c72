"""Keeps Hermes from writing to the home, using the network, or running programs that would."""

import os
import subprocess
import sys
import threading
from typing import Any

MCP_THREAD = "mcp-event-loop"
CHANGES_PATH = {"os.chmod", "os.chown", "os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.utime", "shutil.rmtree"}
CHANGES_TARGET = {"os.rename", "os.link", "os.symlink"}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
CONTAINER_TOOLS = {"docker", "podman", "apptainer", "singularity"}
GIT_QUERIES = {"rev-parse", "status", "log"}

# The hosts of remote MCP servers that may be asked for their tool list.
allowed_hosts: set[str] = set()


def install(home: str, writable: list[str], announce: int) -> None:
    guarded = [os.path.realpath(path) + os.sep for path in (home, *(f"{home}/{n}" for n in ("skills", "plugins")))]
    free = [os.path.realpath(path) + os.sep for path in writable]

    def check_write(path: Any) -> None:
        if not isinstance(path, int):
            real = os.path.realpath(os.fsdecode(path)) + os.sep
            if real.startswith(tuple(guarded)) and not real.startswith(tuple(free)):
                raise PermissionError(f"measuring does not write to {real[:-1]}")

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if arguments[2] & WRITING:
                check_write(arguments[0])
        elif event in CHANGES_PATH or event == "sqlite3.connect":
            check_write(arguments[0])
        elif event in CHANGES_TARGET:
            check_write(arguments[1])
            if event == "os.rename":
                check_write(arguments[0])
        elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
            if os.fsdecode(arguments[0] or "") not in allowed_hosts:
                raise OSError("measuring does not use the network")
        elif event in ("socket.connect", "socket.sendto", "os.system") and not (allowed_hosts and on_mcp_thread()):
            raise OSError("measuring does not use the network")

    sys.addaudithook(audit)
    filter_programs(announce)


def on_mcp_thread() -> bool:
    return threading.current_thread().name == MCP_THREAD


def harmless(command: list[str]) -> list[str]:
    """Questions that shape the prompt are let through. A container engine counts as up without being contacted."""
    program = os.path.basename(command[0])
    if program in CONTAINER_TOOLS and command[1:2] == ["version"]:
        return ["/bin/sh", "-c", ":"]
    if command[-1] == "--version" and program not in ("npx", "uvx"):
        return command
    if program == "git" and GIT_QUERIES.intersection(command):
        return [command[0], "--no-optional-locks", *command[1:]]
    if program.startswith("python") and command[1:2] == ["-c"] and "EXTERNALLY-MANAGED" in command[2]:
        return command
    raise PermissionError(f"measuring does not run {program}")


def filter_programs(announce: int) -> None:
    start = subprocess.Popen.__init__

    def guarded(self: "subprocess.Popen[Any]", args: Any, *rest: Any, **options: Any) -> None:
        if not on_mcp_thread():
            args = harmless([os.fsdecode(word) for word in ([args] if isinstance(args, str) else args)])
        start(self, args, *rest, **options)
        if options.get("start_new_session"):
            os.write(announce, b"%d\n" % self.pid)

    setattr(subprocess.Popen, "__init__", guarded)
