"""Builds each platform's first request the way that the CLI, the scheduler and the gateway do."""

import contextlib
import importlib
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lean_hermes import call, config_version, disabled_toolsets, find, need, replace, resolve_toolsets, section

NOT_SET = {"", ".", "auto", "cwd"}
OUTSIDE_GATEWAY = ("cli", "cron")
SCHEDULER = "cron.scheduler"
DESTINATION = "HERMES_CRON_AUTO_DELIVER_PLATFORM"
# From here on jobs have memory, and a platform can skip context files. Both are decided in the middle of a turn,
# where they cannot be asked.
CONFIG_OF_0_20_6 = 39


@dataclass
class Setup:
    """What all platforms share."""

    config: dict[str, Any]
    # The gateway and the scheduler read the file without defaults or ${VAR}.
    raw: dict[str, Any]
    gateway_platforms: list[str]
    gateway_directory: str


def bridge_terminal(config: dict[str, Any]) -> None:
    """Hermes's entry points turn `terminal:` into variables, which its gates and prompt then read."""
    for key, value in section(config, "terminal").items():
        if isinstance(value, (str, int, bool)):
            os.environ["TERMINAL_ENV" if key == "backend" else f"TERMINAL_{str(key).upper()}"] = str(value)


def gateway_directory() -> str:
    configured = os.environ.get("TERMINAL_CWD", "")
    return os.path.expanduser(os.environ.get("MESSAGING_CWD") or "~" if configured in NOT_SET else configured)


def model_arguments(config: dict[str, Any]) -> dict[str, Any]:
    model = section(config, "model")
    provider = str(model.get("provider") or "auto")
    known = (find("PROVIDER_REGISTRY", "hermes_cli.auth") or {}).get(provider)
    # Resolving the provider as Hermes does would refresh tokens. The wire format does not change the schemas.
    return {
        "model": model.get("default") or model.get("model") or ("" if model else config.get("model")) or "",
        "provider": "openrouter" if provider == "auto" else provider,
        "base_url": model.get("base_url") or getattr(known, "inference_base_url", "") or "https://openrouter.ai/api/v1",
        "api_key": "unused",
        "api_mode": "chat_completions",
    }


def first_requests(platforms: list[str], setup: Setup) -> dict[str, dict[str, Any]]:
    requests = {name: first_request(name, setup) for name in platforms if name in OUTSIDE_GATEWAY}
    if setup.gateway_platforms:
        enter_gateway()
    return requests | {name: first_request(name, setup) for name in setup.gateway_platforms}


def enter_gateway() -> None:
    """Makes this process look like a gateway to Hermes's gates, and has them asked again."""
    # The gateway's command may add the system's folders to PATH as it is imported.
    if not {"/bin", "/sbin", "/usr/bin", "/usr/sbin"} <= set(os.environ["PATH"].split(":")):
        importlib.import_module("hermes_cli.gateway")
    replace("is_gateway_running", lambda *_, **__: True, "gateway.status")
    if browser := sys.modules.get("tools.browser_tool"):
        setattr(browser, "_cached_chromium_installed", None)
    for forget in (find("invalidate_check_fn_cache", "tools.registry"), find("_clear_tool_defs_cache", "model_tools")):
        if forget:
            forget()


def job_request(shape: dict[str, Any], setup: Setup) -> dict[str, Any]:
    """For a job with a list of its own."""
    toolsets = need("_resolve_cron_enabled_toolsets", SCHEDULER)({"enabled_toolsets": shape["list"]}, setup.raw)
    os.environ[DESTINATION] = shape["destination"]
    try:
        return first_request("cron", setup, toolsets)
    finally:
        del os.environ[DESTINATION]


def first_request(platform: str, setup: Setup, toolsets: list[str] | None = None) -> dict[str, Any]:
    # A CLI runs wherever its user stands, so it is measured in an empty folder.
    os.environ["TERMINAL_CWD"] = os.getcwd() if platform == "cli" else setup.gateway_directory
    os.environ["HERMES_SESSION_PLATFORM"] = "" if platform in OUTSIDE_GATEWAY else platform
    os.environ["HERMES_PLATFORM"] = os.environ["HERMES_SESSION_PLATFORM"]
    arguments = agent_arguments(platform, setup) | model_arguments(setup.config) | {"quiet_mode": True}
    if toolsets is not None:
        arguments["enabled_toolsets"] = toolsets
    agent = call(need("AIAgent", "run_agent"), platform=platform, **arguments)
    parts = [agent._build_system_prompt()]
    if platform not in (*OUTSIDE_GATEWAY, "api_server"):
        parts.append(session_context(platform, setup.gateway_platforms))
    if platform not in ("cron", "api_server"):
        parts.append(personality(setup.config))
    offered = call(need("get_tool_definitions", "model_tools"), **arguments, skip_tool_search_assembly=True)
    return {
        "system": "\n\n".join(part for part in parts if part),
        "tools": agent.tools or [],
        "offered": [tool["function"]["name"] for tool in offered],
        "toolsets": arguments["enabled_toolsets"],
        "context_length": getattr(getattr(agent, "context_compressor", None), "context_length", None),
    }


def agent_arguments(platform: str, setup: Setup) -> dict[str, Any]:
    """Those of the entry point's arguments that shape a request."""
    config = setup.config if platform == "cli" else setup.raw
    arguments: dict[str, Any] = {"enabled_toolsets": sorted(resolve_toolsets(config, platform))}
    if platform == "cron":
        return arguments | job_arguments(setup.config)
    if platform != "api_server":
        arguments["disabled_toolsets"] = disabled_toolsets(setup.config)
    if platform not in ("cli", "api_server") and skips_context_files(platform, setup.raw):
        arguments |= {"skip_context_files": True, "load_soul_identity": True}
    return arguments


def skips_context_files(platform: str, raw: dict[str, Any]) -> bool:
    own = section(section(section(raw, "gateway"), "platforms"), platform)
    return bool(own.get("skip_context_files")) and config_version() >= CONFIG_OF_0_20_6


def job_arguments(config: dict[str, Any]) -> dict[str, Any]:
    """For a job with no list and no folder of its own."""
    if construct := find("_construct_cron_agent", SCHEDULER):
        job_setup = need("_CronAgentSetup", SCHEDULER)(runtime={})
        # With `dict` in place of the agent's class, this gives the arguments back.
        arguments = construct(dict, {}, config, job_setup, workdir=None, session_id=None, session_db=None)
        shaping = ("disabled_toolsets", "load_soul_identity", "skip_")
        return {name: value for name, value in arguments.items() if name.startswith(shaping)}
    withhold = find("_resolve_cron_disabled_toolsets", SCHEDULER)
    return {
        "disabled_toolsets": withhold(config) if withhold else ["cronjob", "messaging", "clarify"],
        "skip_memory": config_version() < CONFIG_OF_0_20_6,
        "skip_context_files": True,
        "load_soul_identity": True,
    }


def session_context(platform: str, in_use: list[str]) -> str:
    """The gateway's block about the chat, for a direct message from a user with a short name."""
    kinds, homes = {}, {}
    for name in in_use:
        with contextlib.suppress(ValueError):
            kinds[name] = kind = need("Platform", "gateway.config")(name)
            if chat := os.environ.get(f"{name.upper()}_HOME_CHANNEL"):
                homes[kind] = need("HomeChannel", "gateway.config")(platform=kind, chat_id=chat, name="Home")
    if platform not in kinds:
        return ""
    source = need("SessionSource", "gateway.session")(platform=kinds[platform], chat_id="1", user_name="user")
    if platform == "webhook":
        source.chat_type, source.chat_name = "webhook", "webhook/route"
    context = need("SessionContext", "gateway.session")(
        source=source, connected_platforms=list(kinds.values()), home_channels=homes
    )
    return str(need("build_session_context_prompt", "gateway.session")(context))


def personality(config: dict[str, Any]) -> str:
    """Before Hermes had a resolver, choosing a personality wrote its text into `agent.system_prompt`."""
    resolve = find("resolve_ephemeral_system_prompt", "hermes_cli.personality")
    configured = resolve(config) if resolve else section(config, "agent").get("system_prompt")
    return str(os.environ.get("HERMES_EPHEMERAL_SYSTEM_PROMPT") or configured or "").strip()


def own_texts(home: Path, config: dict[str, Any]) -> dict[str, str]:
    """The user's own words in the prompt, by the place where they can be edited."""
    soul = (home / "SOUL.md").read_text("utf-8", "replace") if (home / "SOUL.md").exists() else ""
    chosen = find("active_personality_name", "hermes_cli.personality")
    key = "display.personality" if chosen and chosen(config) else "agent.system_prompt"
    return {"SOUL.md": soul.strip(), key: personality(config)}
