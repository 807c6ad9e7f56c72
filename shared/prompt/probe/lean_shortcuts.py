"""Skips the parts of Hermes's start that cannot change a request. Each is harmless where its target is gone."""

import functools
import re
import ssl
import sys
from types import SimpleNamespace
from typing import Any

from lean_guard import on_mcp_thread
from lean_hermes import find, replace


def hide(module: str) -> None:
    """Makes an optional import fail."""
    modules: dict[str, Any] = sys.modules
    modules.setdefault(module, None)


def before_imports() -> None:
    hide("httpx._main")
    # Of the MCP SDK's hundreds of models, a tool listing needs a few.
    if model := find("BaseModel", "pydantic"):
        model.model_config["defer_build"] = True
    # Hermes parses every tool module to see whether it registers a tool; a line at the margin tells the same.
    registers = re.compile(rb"(?m)^registry\.register\(")
    replace("_module_registers_tools", lambda path: bool(registers.search(path.read_bytes())), "tools.registry")
    # Only MCP servers are ever contacted, so all other clients can share one set of certificates.
    own, shared = ssl.create_default_context, functools.cache(ssl.create_default_context)
    setattr(
        ssl, "create_default_context", lambda *args, **options: (own if on_mcp_thread() else shared)(*args, **options)
    )
    if warm := find("warm_environment_probe_async", "tools.env_probe"):
        warm()


def after_imports() -> None:
    # Gates ask only whether a model client can be made, and the real one is slow to import.
    replace("_load_openai_cls", lambda: SimpleNamespace, "agent.auxiliary_client")
    find("AIAgent", "run_agent")._create_openai_client = lambda *_, **__: None
