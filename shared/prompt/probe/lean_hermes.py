"""Reaches into Hermes by feature, since its private names move between releases."""

import importlib
from typing import Any


def find(name: str, *modules: str) -> Any:
    """The first of the modules' attributes of that name, or None."""
    for module in modules:
        try:
            return getattr(importlib.import_module(module), name)
        except (ImportError, AttributeError):
            continue
    return None


def replace(name: str, value: Any, *modules: str) -> None:
    for module in modules:
        if find(name, module) is not None:
            setattr(importlib.import_module(module), name, value)


def section(config: Any, name: str) -> dict[str, Any]:
    value = config.get(name)
    return value if isinstance(value, dict) else {}
