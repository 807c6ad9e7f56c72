"""Has Hermes start its MCP servers, a few at once and offline, to learn their tools."""

import os
import threading
import time
import urllib.parse
import urllib.request
from typing import Any

import lean_guard
from lean_hermes import TOOLS_CONFIG, find, replace, section

MODULES = ("tools.mcp_tool_discovery", "tools.mcp_tool", "tools.mcp_tool_config", "tools.mcp_tool_common")
AT_ONCE = 4


def start(config: dict[str, Any], wanted: list[str], spared: list[str], seconds: float) -> threading.Thread:
    """Connects on a thread, so that the servers start while the rest of Hermes loads."""
    servers = to_start(config, wanted, spared)
    register = None
    if servers:
        register = find("register_mcp_servers", *MODULES)
        replace("_MAX_INITIAL_CONNECT_RETRIES", 0, *MODULES)
        replace("check_package_for_malware", lambda *_: None, "tools.osv_check")
        # Our supervisor does the job of this extra Python process per server.
        replace("_wrap_command_with_watchdog", lambda command, args: (command, args), *MODULES)
        # On the thread, this import would take turns with the others, and the servers would start last.
        if load_sdk := find("_ensure_mcp_sdk", *MODULES):
            load_sdk()
    thread = threading.Thread(target=connect, args=(register, servers, seconds), daemon=True)
    thread.start()
    return thread


def to_start(config: dict[str, Any], wanted: list[str], spared: list[str]) -> dict[str, Any]:
    """The wanted servers of the config, and those that a plugin brings."""
    enabled = find("enabled_mcp_server_names", TOOLS_CONFIG)
    of_plugins = set(enabled(config) if enabled else ()) - {str(name) for name in section(config, "mcp_servers")}
    names = {*wanted, *of_plugins.difference(spared)}
    if not names:
        return {}
    load = find("_load_mcp_config", *MODULES)
    configured = load() if load else section(config, "mcp_servers")
    return {
        name: confined(entry)
        for name, entry in configured.items()
        # Connecting could refresh a token.
        if str(name) in names and str(entry.get("auth")).strip().lower() != "oauth"
    }


def confined(entry: dict[str, Any]) -> dict[str, Any]:
    if "url" in entry:
        proxies = (proxy for scheme, proxy in urllib.request.getproxies().items() if scheme != "no")
        lean_guard.allowed_hosts.update(urllib.parse.urlsplit(url).hostname or "" for url in (entry["url"], *proxies))
        return entry
    arguments = list(entry.get("args") or [])
    if os.path.basename(str(entry.get("command"))) in lean_guard.CONTAINER_TOOLS and arguments[:1] == ["run"]:
        arguments.insert(1, "--pull=never")
    return {**entry, "args": arguments, "env": {**section(entry, "env"), **lean_guard.OFFLINE}}


def connect(register: Any, servers: dict[str, Any], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    names = list(servers) if register else []
    for first in range(0, len(names), AT_ONCE):
        # A server that hangs must leave time for the batches after it.
        patience = (deadline - time.monotonic()) / (2 if names[first + AT_ONCE :] else 1)
        batch = {name: servers[name] for name in names[first : first + AT_ONCE]}
        for name, entry in batch.items():
            own = entry.get("connect_timeout")
            limit = min(patience, own) if isinstance(own, (int, float)) else patience
            batch[name] = {**entry, "connect_timeout": limit, "sampling": {"enabled": False}}
        register(batch)


def connected(wanted: list[str]) -> dict[str, list[str]]:
    """The servers that answered, each with its own names for its tools."""
    servers = (find("_servers", *MODULES) if wanted else None) or {}
    return {
        str(name): [tool.name for tool in getattr(server, "_tools", [])]
        for name, server in servers.items()
        if getattr(server, "session", True) is not None
    }
