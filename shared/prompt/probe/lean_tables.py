"""The tables by which this Hermes turns names into tools."""

import inspect
from pathlib import Path
from typing import Any

from lean_hermes import find, section
from lean_shortcuts import hide

TOOLS_CONFIG = "hermes_cli.tools_config"


def catalog() -> dict[str, Any]:
    resolve, static = find("resolve_toolset", "toolsets"), find("TOOLSETS", "toolsets")
    own_only = {"include_registry": False} if "include_registry" in inspect.signature(resolve).parameters else {}
    plugins = sorted(find("_get_plugin_toolset_keys", TOOLS_CONFIG)())
    scheduler = Path(find("__file__", "toolsets")).with_name("cron")
    return {
        "toolsets": {name: sorted(resolve(name, **own_only)) for name in static},
        "composites": sorted(name for name, entry in static.items() if entry.get("includes")),
        "postures": sorted(name for name, entry in static.items() if entry.get("posture")),
        "configurable": sorted(entry[0] for entry in find("CONFIGURABLE_TOOLSETS", TOOLS_CONFIG)),
        "default_off": sorted(find("_DEFAULT_OFF_TOOLSETS", TOOLS_CONFIG)),
        "restricted": {k: sorted(v) for k, v in (find("_TOOLSET_PLATFORM_RESTRICTIONS", TOOLS_CONFIG) or {}).items()},
        "plugins": plugins,
        "bundles": {name: entry["default_toolset"] for name, entry in find("PLATFORMS", TOOLS_CONFIG).items()},
        "legacy": find("_LEGACY_TOOLSET_MAP", "model_tools") or {},
        "jobs_get_servers": any(b"no_mcp" in path.read_bytes() for path in scheduler.glob("*.py")),
    }


def owners() -> dict[str, str]:
    return dict(find("registry", "tools.registry").get_tool_to_toolset_map())


def commands() -> list[str] | None:
    hide("prompt_toolkit")
    registry = find("COMMAND_REGISTRY", "hermes_cli.commands") or []
    return sorted({word for command in registry for word in (command.name, *command.aliases)}) or None


def bundled_skills() -> str | None:
    locate = find("_get_bundled_dir", "tools.skills_sync")
    return str(locate()) if locate else None


def skills_shadow() -> bool:
    code = Path(find("__file__", "toolsets")).parent
    sources = [*code.glob("agent/skill_*.py"), *code.glob("tools/skills_tool*.py")]
    return any(b"higher-precedence copy" in path.read_bytes() for path in sources)


def lists() -> dict[str, list[str]]:
    config = find("read_raw_config", "hermes_cli.config")()
    found = {f"platform_toolsets.{name}": own for name, own in section(config, "platform_toolsets").items()}
    found["toolsets"] = config.get("toolsets")
    for parent, key in (("agent", "disabled_toolsets"), ("skills", "disabled"), ("plugins", "enabled")):
        found[f"{parent}.{key}"] = section(config, parent).get(key)
    return {key: [str(name) for name in own] for key, own in found.items() if isinstance(own, list) and own}


def migrate() -> dict[str, list[list[str] | None]]:
    """Migrates the scratch copy of the config, and gives the lists that changed."""
    before = lists()
    find("migrate_config", "hermes_cli.config", "hermes_cli.config_migrations")(interactive=False, quiet=True)
    after = lists()
    return {key: [before.get(key), after.get(key)] for key in before | after if before.get(key) != after.get(key)}
