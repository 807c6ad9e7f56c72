"""Runs inside Hermes's own interpreter and prints facts as one JSON line. All judging happens in Rust."""

import contextlib
import gc
import importlib.util
import json
import logging
import os
import pwd
import sys
from pathlib import Path
from typing import Any

import lean_dialect
import lean_guard
import lean_mcp
import lean_migration
import lean_prices
import lean_request
import lean_runtime
import lean_scratch
import lean_sharing
import lean_shortcuts
import lean_supervisor
from lean_hermes import CONFIG, find, need, replace


def main(job: dict[str, Any]) -> None:
    announce = lean_supervisor.fork_worker(job["scratch"])
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    complaints = lean_runtime.LastWords()
    try:
        with contextlib.redirect_stderr(complaints):
            text = json.dumps(gather(job, announce), default=str)
    except SystemExit as stop:
        text = json.dumps({"error": stop.code if isinstance(stop.code, str) else complaints.last_line() or repr(stop)})
    except BaseException as error:
        text = json.dumps({"error": f"{type(error).__name__}: {error}"})
    answer.write(text + "\n")
    answer.flush()
    os._exit(0)


def gather(job: dict[str, Any], announce: int) -> dict[str, Any]:
    home = lean_scratch.build(job)
    lean_guard.install(job["root"], job["scratch"], job["bytecode"], announce)
    prepare_interpreter(job)
    enter_home(home, job)
    unread: dict[str, str] = {}
    facts = {"agent": "hermes", "version": find("__version__", "hermes_cli"), "unread": unread}
    if job["migrates"]:
        facts["migrated"] = lean_migration.migrate()
    config = need("read_raw_config", CONFIG)()
    facts["has_no_config"] = not config
    recordings: dict[str, str] = {}
    if job["platforms"]:
        sharing = lean_sharing.Sharing(job["recordings"] or {}, job["scratch"])
        if job["recordings"] is not None:
            sharing.install()
        facts |= measure(home, job)
        facts["prices"] = lean_dialect.attempt("prices", lean_prices.table, unread) or {}
        recordings = sharing.finish()
    elif config:
        facts["config"] = config
    facts["refused"] = sorted(lean_guard.refused)
    facts["bundled_skills"] = lean_dialect.attempt("bundled_skills", bundled_skills, unread)
    facts["memory_providers"] = lean_dialect.attempt("memory_providers", memory_providers, unread)
    facts["dialect"] = lean_dialect.learn(home, unread)
    return {"facts": facts, "recordings": recordings}


def prepare_interpreter(job: dict[str, Any]) -> None:
    gc.disable()
    os.nice(10)
    logging.disable(logging.CRITICAL)
    if "HOME" not in os.environ:
        os.environ["HOME"] = job["home"]
        with contextlib.suppress(KeyError):
            os.environ["HOME"] = pwd.getpwuid(os.getuid()).pw_dir
    if job["checkout"]:
        sys.path.insert(0, job["checkout"])
    spec = importlib.util.find_spec("run_agent")
    if spec and spec.cached and not os.path.exists(spec.cached) and job["bytecode"]:
        # A read-only install without bytecode would be compiled anew on every run.
        sys.pycache_prefix, sys.dont_write_bytecode = job["bytecode"], False


def enter_home(home: Path, job: dict[str, Any]) -> None:
    lean_runtime.activate(home)
    os.environ[lean_runtime.INSTALL_SWITCH] = job["install_switch"]
    replace("_apply_external_secret_sources", lambda *_, **__: None, "hermes_cli.env_loader")
    need("load_hermes_dotenv", "hermes_cli.env_loader")(hermes_home=home)
    lean_runtime.forbid_installs()


def measure(home: Path, job: dict[str, Any]) -> dict[str, Any]:
    config = need("load_config", CONFIG)()
    raw = need("read_raw_config", CONFIG)()
    raw = (find("apply_managed_overlay", "hermes_cli.managed_scope") or dict)(raw)
    lean_request.bridge_terminal(raw)
    if job["shortcuts"]:
        lean_shortcuts.before_imports()

    servers = lean_mcp.start(config, job["servers"], job["not_contacted"], job["server_seconds"])
    importlib.import_module("run_agent")
    if job["shortcuts"]:
        lean_shortcuts.after_imports()
    # Stands in for what a remote terminal would say about itself.
    replace("_probe_remote_backend", lambda *_: "  OS: Linux", "agent.prompt_builder")
    servers.join(job["server_seconds"] + 5)

    setup = lean_request.Setup(
        config=config,
        raw=raw,
        gateway_platforms=[name for name in job["platforms"] if name not in lean_request.OUTSIDE_GATEWAY],
        gateway_directory=lean_request.gateway_directory(),
    )
    # Before the platforms, which turn this process into a gateway.
    jobs = [lean_request.job_request(shape, setup) | {"shape": shape} for shape in job["job_shapes"]]
    platforms = lean_request.first_requests(job["platforms"], setup)
    for request in [*platforms.values(), *jobs]:
        lean_scratch.restore_paths(request, home, job)
    identify = find("tool_pin_version", "tools.mcp_tool_agent")
    return {
        "platforms": platforms,
        "jobs": jobs,
        "model": str(lean_request.model_arguments(config)["model"]),
        "own_texts": lean_request.own_texts(home, config),
        "directory": setup.gateway_directory,
        "servers": lean_mcp.connected(job["servers"]),
        "owners": dict(need("registry", "tools.registry").get_tool_to_toolset_map()),
        "code": identify() if identify else None,
    }


def memory_providers() -> list[str]:
    """Their names alone: to load one may contact its server."""
    with_packages = find("list_memory_provider_names", "plugins.memory")
    if with_packages:
        return list(with_packages())
    return [name for name, _ in need("_iter_provider_dirs", "plugins.memory")()]


def bundled_skills() -> str:
    return str(need("_get_bundled_dir", "tools.skills_sync")())
