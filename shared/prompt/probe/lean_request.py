"""Builds each platform's first request the way that the CLI, the scheduler and the gateway do."""

import contextlib
import functools
import inspect
import os
import sys
from pathlib import Path
from typing import Any

from lean_hermes import find, section

NOT_SET = {"", ".", "auto", "cwd"}
NO_GATEWAY_CONTEXT = {"cli", "cron", "api_server"}
NEVER_IN_CRON = ["cronjob", "messaging", "clarify"]


def call(function: Any, **arguments: Any) -> Any:
    """Passes only the arguments that this release knows."""
    known = inspect.signature(function).parameters
    return function(**{name: value for name, value in arguments.items() if name in known})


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


def session_context(platform: str, in_use: list[str]) -> str:
    """The gateway's block about the chat, for a direct message from a user with a short name."""
    kinds, homes = {}, {}
    for name in in_use:
        with contextlib.suppress(ValueError):
            kinds[name] = kind = find("Platform", "gateway.config")(name)
            if chat := os.environ.get(f"{name.upper()}_HOME_CHANNEL"):
                homes[kind] = find("HomeChannel", "gateway.config")(platform=kind, chat_id=chat, name="Home")
    if platform not in kinds:
        return ""
    source = find("SessionSource", "gateway.session")(platform=kinds[platform], chat_id="1", user_name="user")
    if platform == "webhook":
        source.chat_type, source.chat_name = "webhook", "webhook/route"
    context = find("SessionContext", "gateway.session")(
        source=source, connected_platforms=list(kinds.values()), home_channels=homes
    )
    return str(find("build_session_context_prompt", "gateway.session")(context))


@functools.cache
def enter_gateway() -> None:
    """A gateway adds the system's folders to a PATH that lacks them, which can open gates."""
    missing = [name for name in ("/bin", "/sbin", "/usr/bin", "/usr/sbin") if name not in os.environ["PATH"].split(":")]
    source = Path(find("__file__", "hermes_cli")).with_name("gateway.py")
    if "/usr/bin" in missing and source.exists() and b'os.environ["PATH"] =' in source.read_bytes():
        os.environ["PATH"] = ":".join([os.environ["PATH"], *missing])
        if browser := sys.modules.get("tools.browser_tool"):
            setattr(browser, "_cached_chromium_installed", None)
        for forget in (
            find("invalidate_check_fn_cache", "tools.registry"),
            find("_clear_tool_defs_cache", "model_tools"),
        ):
            if forget:
                forget()


def gate_messaging(platform: str) -> None:
    """Up to 0.16, `send_message` is offered inside a gateway."""
    entry = find("registry", "tools.registry").get_entry("send_message")
    if entry and (forget := find("_clear_tool_defs_cache", "model_tools")):
        entry.check_fn = lambda: platform != "cli"
        forget()


def first_request(
    platform: str, config: dict[str, Any], raw: dict[str, Any], in_use: list[str], cwd: str
) -> dict[str, Any]:
    # The gateway and the scheduler read the file without defaults or ${VAR}.
    toolsets = sorted(
        find("_get_platform_tools", "hermes_cli.tools_config")(config if platform == "cli" else raw, platform)
    )
    disabled = None if platform == "api_server" else section(config, "agent").get("disabled_toolsets") or None
    if platform == "cron":
        disabled = [*(disabled or []), *NEVER_IN_CRON]
    # A CLI runs wherever its user stands, so it is measured in an empty folder.
    os.environ["TERMINAL_CWD"] = os.getcwd() if platform == "cli" else cwd
    os.environ["HERMES_PLATFORM"] = "" if platform in ("cli", "cron") else platform
    if platform not in ("cli", "cron"):
        enter_gateway()
    gate_messaging(platform)
    selection = {"enabled_toolsets": toolsets, "disabled_toolsets": disabled, "quiet_mode": True}
    unattended = {"skip_memory": True, "skip_context_files": True, "load_soul_identity": True}
    agent = call(
        find("AIAgent", "run_agent"),
        platform=platform,
        **selection,
        **model_arguments(config),
        **(unattended if platform == "cron" else {}),
    )
    parts = [agent._build_system_prompt()]
    if platform not in NO_GATEWAY_CONTEXT:
        parts.append(session_context(platform, [name for name in in_use if name not in ("cli", "cron")]))
    if platform not in ("cron", "api_server"):
        parts.append(personality(config))
    offered = call(find("get_tool_definitions", "model_tools"), **selection, skip_tool_search_assembly=True)
    return {
        "system": "\n\n".join(part for part in parts if part),
        "tools": agent.tools or [],
        "offered": [tool["function"]["name"] for tool in offered],
        "toolsets": toolsets,
        "context_length": getattr(getattr(agent, "context_compressor", None), "context_length", None),
    }


def personality(config: dict[str, Any]) -> str:
    own = os.environ.get("HERMES_EPHEMERAL_SYSTEM_PROMPT") or section(config, "agent").get("system_prompt")
    return str(own or "").strip()


def own_texts(home: Path, config: dict[str, Any]) -> dict[str, str]:
    """The user's own words in the prompt, by the place where they can be edited."""
    soul = (home / "SOUL.md").read_text("utf-8", "replace") if (home / "SOUL.md").exists() else ""
    return {"SOUL.md": soul.strip(), "agent.system_prompt": personality(config)}
