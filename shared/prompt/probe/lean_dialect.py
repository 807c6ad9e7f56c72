"""How this Hermes behaves, learnt from its tables and by trying it on small inputs. Each part fails on its own."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

from lean_hermes import CONFIG, TOOLS_CONFIG, call, config_version, find, need, resolve_toolsets

# Variables that switch toolsets on, which would make the answers depend on the home.
NO_CREDENTIALS = {"HASS_TOKEN": "", "XAI_API_KEY": ""}


def learn(home: Path, unread: dict[str, str]) -> dict[str, Any]:
    """Uses up the scratch home, so it comes last."""
    parts: dict[str, Callable[[], Any]] = {
        "config_version": config_version,
        "catalog": catalog,
        "commands": commands,
        "levers": levers,
        "lists": lambda: list_rules(cleared(home)),
        "skills": lambda: skill_rules(cleared(home)),
        "yaml": lambda: yaml_rules(cleared(home)),
    }
    return {name: attempt(name, read, unread) for name, read in parts.items()}


def attempt(name: str, read: Callable[[], Any], unread: dict[str, str]) -> Any:
    """What a later Hermes keeps elsewhere does not spoil the measurement. It is reported, and inferred instead."""
    try:
        return read()
    except Exception as error:
        unread[name] = f"{type(error).__name__}: {error}"
        return None


def cleared(home: Path) -> Path:
    """An empty home in the same place, since Hermes remembers where its home is."""
    used = home.with_name(f"{home.name}.used")
    if used.exists():
        shutil.rmtree(home)
    else:
        # Only this one has links into the real home, which must not be followed.
        home.rename(used)
    home.mkdir()
    return home


def catalog() -> dict[str, Any]:
    resolve, static = need("resolve_toolset", "toolsets"), need("TOOLSETS", "toolsets")
    restricted = need("_TOOLSET_PLATFORM_RESTRICTIONS", TOOLS_CONFIG)
    return {
        "toolsets": {name: sorted(call(resolve, name=name, include_registry=False)) for name in static},
        "composites": sorted(name for name, entry in static.items() if entry.get("includes")),
        "postures": sorted(name for name, entry in static.items() if entry.get("posture")),
        "configurable": sorted(entry[0] for entry in need("CONFIGURABLE_TOOLSETS", TOOLS_CONFIG)),
        "default_off": sorted(need("_DEFAULT_OFF_TOOLSETS", TOOLS_CONFIG)),
        "recent": sorted(find("_RECENTLY_SHIPPED_TOOLSETS", TOOLS_CONFIG) or []),
        "restricted": {name: sorted(platforms) for name, platforms in restricted.items()},
        "plugins": sorted(need("_get_plugin_toolset_keys", TOOLS_CONFIG)()),
        "bundles": {name: entry["default_toolset"] for name, entry in need("PLATFORMS", TOOLS_CONFIG).items()},
        "legacy": find("_LEGACY_TOOLSET_MAP", "model_tools") or {},
    }


def commands() -> list[str]:
    registry = need("COMMAND_REGISTRY", "hermes_cli.commands")
    return sorted({word for command in registry for word in (command.name, *command.aliases)})


def levers() -> dict[str, Any]:
    defaults = need("ToolSearchConfig", "tools.tool_search").from_raw(None)
    deferred = getattr(defaults, "effective_defer_tools", None)
    return {
        "deferred_by_default": None if deferred is None else sorted(deferred),
        "resets_chats": hasattr(need("GatewayConfig", "gateway.config"), "get_reset_policy"),
    }


def resolved(own: Any, platform: str = "cli", disabled: Any = None) -> set[str]:
    return resolve_toolsets({"platform_toolsets": {platform: own}, "agent": {"disabled_toolsets": disabled}}, platform)


def list_rules(home: Path) -> dict[str, Any]:
    with patch.dict("os.environ", NO_CREDENTIALS):
        return {
            "kanban": "listed" if "kanban" not in resolved(["file"]) else "global",
            "parses_strings": "terminal" not in resolved("['file']"),
            "parses_disabled_strings": "file" not in resolved(["file"], disabled="['file']"),
            "expands_hermes": "terminal" in resolved(["hermes"]),
            "list_wakes_restricted": "discord_admin" in resolved(["hermes-discord"], "discord"),
            "prunes_emptied": "file" not in resolved(["file"], disabled=["debugging"]),
            "disabled_bundle_spares_core": disabled_bundle_spares_core(),
            "token_wakes_homeassistant": token_wakes_homeassistant(),
            "records_declined": records_declined(),
            "jobs_get_servers": jobs_get_servers(),
            "jobs_may_schedule": jobs_may_schedule(),
        }


def disabled_bundle_spares_core() -> bool:
    define = need("get_tool_definitions", "model_tools")
    return bool(define(enabled_toolsets=["todo"], disabled_toolsets=["hermes-telegram"], quiet_mode=True))


def token_wakes_homeassistant() -> bool:
    with patch.dict("os.environ", {"HASS_TOKEN": "trial"}):
        is_built_in = "homeassistant" in need("TOOLSETS", "toolsets")
        return is_built_in and "homeassistant" in resolved(None)


def records_declined() -> bool:
    config: dict[str, Any] = {}
    with patch(f"{TOOLS_CONFIG}.save_config"):
        need("_save_platform_tools", TOOLS_CONFIG)(config, "cli", {"file"})
    return "known_builtin_toolsets" in config


def jobs_get_servers() -> bool:
    resolve = need("_resolve_cron_enabled_toolsets", "cron.scheduler")
    return "trial" in resolve({"enabled_toolsets": ["file"]}, {"mcp_servers": {"trial": {"command": "trial"}}})


def jobs_may_schedule() -> bool:
    withhold = find("_resolve_cron_disabled_toolsets", "cron.scheduler")
    return withhold is not None and "cronjob" not in withhold({"cron": {"allow_agent_scheduling": True}})


def skill_rules(home: Path) -> dict[str, bool]:
    (home / "config.yaml").write_text("skills: {external_dirs: [external]}\n")
    copies = ("skills/a/deep", "skills/a/b/deep", "skills/a/near", "external/a/near", "skills/a/tie", "skills/b/tie")
    for folder in copies:
        (home / folder).mkdir(parents=True)
        (home / folder / "SKILL.md").write_text(f"---\nname: {Path(folder).name}\ndescription: Trial\n---\nTrial\n")
    view = need("skill_view", "tools.skills_tool")
    need("clear_skills_system_prompt_cache", "agent.prompt_builder")()
    return {
        "shallower_twin_loads": json.loads(view("deep"))["success"],
        "nearer_folder_wins": json.loads(view("near"))["success"],
        "index_names_paths": "- a/tie:" in need("build_skills_system_prompt", "agent.prompt_builder")(),
    }


def yaml_rules(home: Path) -> dict[str, bool]:
    (home / "config.yaml").write_text("twice: 1\ntwice: 2\n")
    return {"rejects_duplicate_keys": "twice" not in need("read_raw_config", CONFIG)()}
