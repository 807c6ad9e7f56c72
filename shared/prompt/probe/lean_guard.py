"""Keeps Hermes from writing to the home, using the network, or running programs that would."""

import os
import subprocess
import sys
import threading
from typing import Any, NoReturn

MCP_THREAD = "mcp-event-loop"
CHANGES_METADATA = {"os.chmod", "os.chown", "os.utime"}
CHANGES_PATH = {"os.mkdir", "os.remove", "os.rmdir", "os.truncate", "shutil.rmtree"}
CHANGES_TARGET = {"os.rename", "os.link", "os.symlink"}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
CONTAINER_TOOLS = {"docker", "podman", "apptainer", "singularity"}
# What Hermes asks the Pythons on PATH, for a line of its prompt.
TOOLCHAIN = ("EXTERNALLY-MANAGED", "sys.version_info")
PACKAGE_RUNNERS = {"npx", "uvx"}
# Keeps package managers from downloading, and from writing logs into the home.
OFFLINE = {
    "npm_config_offline": "true",
    "npm_config_update_notifier": "false",
    "npm_config_logs_max": "0",
    "UV_OFFLINE": "1",
    "PIP_NO_INDEX": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}
GIT_QUERIES = {"rev-parse", "status", "log"}

# The hosts of remote MCP servers that may be asked for their tool list.
allowed_hosts: set[str] = set()
# What Hermes was kept from doing. A gate that needed it may have stayed shut.
refused: set[str] = set()


def refuse(action: str, matters: bool = True) -> NoReturn:
    if matters:
        refused.add(action)
    raise PermissionError(f"measuring does not {action}")


def install(home: str, scratch: str, cache: str | None, announce: int) -> None:
    guarded = [os.path.realpath(path) + os.sep for path in (home, *(f"{home}/{n}" for n in ("skills", "plugins")))]
    probe = os.getpid()
    free = [os.path.realpath(path) + os.sep for path in (scratch, cache) if path]

    def check_write(path: Any, matters: bool = True) -> None:
        if not isinstance(path, int):
            real = os.path.realpath(os.fsdecode(path)) + os.sep
            if real.startswith(tuple(guarded)) and not real.startswith(tuple(free)):
                refuse(f"write to {real[:-1]}", matters)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if arguments[2] & WRITING:
                check_write(arguments[0])
        elif event == "os.mkdir" and os.path.isdir(arguments[0]):
            pass
        elif event in CHANGES_METADATA:
            check_write(arguments[0], matters=False)
        elif event in CHANGES_PATH or event == "sqlite3.connect":
            check_write(arguments[0])
        elif event in CHANGES_TARGET:
            check_write(arguments[1])
            if event == "os.rename":
                check_write(arguments[0])
        elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
            if os.fsdecode(arguments[0] or "") not in allowed_hosts:
                refuse(f"contact {os.fsdecode(arguments[0] or '')}")
        elif event in ("socket.connect", "socket.sendto") and not (allowed_hosts and on_mcp_thread()):
            refuse(f"contact {arguments[1][0] if isinstance(arguments[1], tuple) else arguments[1]}")
        elif event in ("os.system", "os.exec") and os.getpid() == probe:
            refuse("start another program in its own place" if event == "os.exec" else "run a shell")

    sys.addaudithook(audit)
    filter_programs(scratch, announce)


def on_mcp_thread() -> bool:
    return threading.current_thread().name == MCP_THREAD


def harmless(command: list[str]) -> list[str]:
    """Questions that shape the prompt are let through. A container engine counts as up without being contacted."""
    program = os.path.basename(command[0])
    if program in CONTAINER_TOOLS and command[1:2] == ["version"]:
        return ["/bin/sh", "-c", ":"]
    # `npx PACKAGE --version` would download the package.
    if command[-1] == "--version" and (program not in PACKAGE_RUNNERS or len(command) == 2):
        return command
    # Python's own `platform` module asks what kind of program the interpreter is.
    if program == "file" and command[1:2] == ["-b"]:
        return command
    if program == "git" and GIT_QUERIES.intersection(command):
        return [command[0], "--no-optional-locks", *command[1:]]
    if program.startswith("python") and command[1:2] == ["-c"] and any(word in command[2] for word in TOOLCHAIN):
        return command
    refuse(f"run {program}")


def filter_programs(scratch: str, announce: int) -> None:
    start = subprocess.Popen.__init__

    def guarded(self: "subprocess.Popen[Any]", args: Any, *rest: Any, **options: Any) -> None:
        if not on_mcp_thread():
            args = harmless([os.fsdecode(word) for word in ([args] if isinstance(args, str) else args)])
            options["env"] = {**(options.get("env") or os.environ), **OFFLINE, "npm_config_cache": f"{scratch}/npm"}
            # Another Python is out of the guard's reach, so its start-up hooks are not shown Hermes's packages.
            if args[0] != sys.executable:
                options["env"].pop("PYTHONPATH", None)
        start(self, args, *rest, **options)
        if options.get("start_new_session"):
            os.write(announce, b"%d\n" % self.pid)

    setattr(subprocess.Popen, "__init__", guarded)
