"""Reaches into Hermes by feature, since its private names move between releases."""

import importlib
import inspect
from typing import Any

TOOLS_CONFIG = "hermes_cli.tools_config"
CONFIG = "hermes_cli.config"


def find(name: str, *modules: str) -> Any:
    """The first of the modules' attributes of that name, or None. For what only some releases have."""
    for module in modules:
        try:
            return need(name, module)
        except (ImportError, AttributeError):
            continue
    return None


def need(name: str, module: str) -> Any:
    """For what every release has. The error names what is missing, which may be a package that the module imports."""
    return getattr(importlib.import_module(module), name)


def replace(name: str, value: Any, *modules: str) -> None:
    for module in modules:
        if find(name, module) is not None:
            setattr(importlib.import_module(module), name, value)


def call(function: Any, **arguments: Any) -> Any:
    """Passes only the arguments that this release knows."""
    known = inspect.signature(function).parameters
    return function(**{name: value for name, value in arguments.items() if name in known})


def section(config: Any, name: str) -> dict[str, Any]:
    value = config.get(name)
    return value if isinstance(value, dict) else {}


def resolve_toolsets(config: dict[str, Any], platform: str) -> set[str]:
    return set(need("_get_platform_tools", TOOLS_CONFIG)(config, platform))


def disabled_toolsets(config: dict[str, Any]) -> Any:
    """`agent.disabled_toolsets`, as the gateway and the CLI hand it to the agent."""
    value = section(config, "agent").get("disabled_toolsets")
    parse = find("parse_config_string_list", "agent.skill_utils")
    return (parse(value) if parse else value) or None


def config_version() -> int:
    """The `_config_version` that this release migrates to."""
    return int(need("DEFAULT_CONFIG", CONFIG)["_config_version"])
