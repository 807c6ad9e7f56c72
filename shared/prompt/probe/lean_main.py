"""Runs inside Hermes's own interpreter and prints facts as one JSON line. All judging happens in Rust."""

import contextlib
import gc
import importlib.util
import json
import logging
import os
import pwd
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lean_guard
import lean_mcp
import lean_request
import lean_scratch
import lean_shortcuts
import lean_supervisor
import lean_tables
from lean_hermes import find, replace


def main(job: dict[str, Any]) -> None:
    announce = lean_supervisor.fork_worker(job["scratch"])
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        result = {"facts": gather(job, announce)}
        text = json.dumps(result, default=str)
    except BaseException as error:
        text = json.dumps({"error": f"{type(error).__name__}: {error}"})
    answer.write(text + "\n")
    answer.flush()
    os._exit(0)


def prepare_interpreter(job: dict[str, Any]) -> None:
    gc.disable()
    os.nice(10)
    logging.disable(logging.CRITICAL)
    if "HOME" not in os.environ:
        os.environ["HOME"] = job["home"]
        with contextlib.suppress(KeyError):
            os.environ["HOME"] = pwd.getpwuid(os.getuid()).pw_dir
    if job["checkout"]:
        # The managed runtime finds its packages through the real home.
        sys.path.insert(0, job["checkout"])
        importlib.import_module("hermes_bootstrap")
    spec = importlib.util.find_spec("run_agent")
    if spec and spec.cached and not os.path.exists(spec.cached) and job["bytecode"]:
        # A read-only install without bytecode would be compiled anew on every run.
        sys.pycache_prefix, sys.dont_write_bytecode = job["bytecode"], False


def optional(read: Callable[[], Any]) -> Any:
    """A table that a later Hermes keeps elsewhere does not spoil the measurement; the checks have their own copy."""
    try:
        return read()
    except (AttributeError, KeyError, TypeError):
        return None


def gather(job: dict[str, Any], announce: int) -> dict[str, Any]:
    home = lean_scratch.build(job)
    empty = Path(job["scratch"], "empty")
    empty.mkdir()
    os.chdir(empty)
    lean_guard.install(job["root"], [path for path in (job["scratch"], job["bytecode"]) if path], announce)
    prepare_interpreter(job)
    os.environ["HERMES_HOME"] = str(home)
    replace("_apply_external_secret_sources", lambda *_, **__: None, "hermes_cli.env_loader")
    find("load_hermes_dotenv", "hermes_cli.env_loader")(hermes_home=home)
    replace("_allow_lazy_installs", lambda *_: False, "tools.lazy_deps")
    migrated = lean_tables.migrate() if job["migrates"] else {}
    config = find("load_config", "hermes_cli.config")()
    raw = find("read_raw_config", "hermes_cli.config")()
    raw = (find("apply_managed_overlay", "hermes_cli.managed_scope") or dict)(raw)
    lean_request.bridge_terminal(raw)
    if job["shortcuts"]:
        lean_shortcuts.before_imports()

    servers = lean_mcp.start(config, job["servers"], job["server_seconds"])
    importlib.import_module("run_agent")
    if job["shortcuts"]:
        lean_shortcuts.after_imports()
    # Stands in for what a remote terminal would say about itself.
    replace("_probe_remote_backend", lambda *_: "  OS: Linux", "agent.prompt_builder")
    servers.join(job["server_seconds"] + 5)

    cwd = lean_request.gateway_directory()
    names = sorted(job["platforms"], key=lambda name: name not in ("cli", "cron"))
    platforms = {name: lean_request.first_request(name, config, raw, names, cwd) for name in names}
    # Some schemas name the home, as Hermes shows it to people.
    real, user = Path(job["home"]), os.environ["HOME"]
    shown = f"~/{real.relative_to(user)}" if real.is_relative_to(user) else str(real)
    scratch = (find("display_hermes_home", "hermes_constants") or home.__str__)()
    for request in platforms.values():
        request["tools"] = json.loads(
            json.dumps(request["tools"]).replace(json.dumps(scratch)[1:-1], json.dumps(shown)[1:-1])
        )
        text = request["system"].replace(os.getcwd(), os.environ["HOME"])
        request["system"] = text.replace(str(home), job["home"]).replace(f"{job['scratch']}/home", job["root"])
    return {
        "agent": "hermes",
        "version": find("__version__", "hermes_cli"),
        "platforms": platforms,
        "model": str(lean_request.model_arguments(config)["model"]),
        "migrated": migrated,
        "own_texts": lean_request.own_texts(home, config),
        "directory": cwd,
        "servers": lean_mcp.connected(job["servers"]),
        "owners": lean_tables.owners(),
        "catalog": optional(lean_tables.catalog),
        "commands": optional(lean_tables.commands),
        "bundled_skills": optional(lean_tables.bundled_skills),
        "skills_shadow": bool(optional(lean_tables.skills_shadow)),
    }
