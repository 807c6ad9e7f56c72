"""Skips work of Hermes's start that no request depends on. None of it answers in Hermes's place."""

import functools
import ssl
import sys
from types import SimpleNamespace
from typing import Any

from lean_guard import on_mcp_thread
from lean_hermes import find, need, replace


def hide(module: str) -> None:
    """Makes an optional import fail."""
    modules: dict[str, Any] = sys.modules
    modules.setdefault(module, None)


def before_imports() -> None:
    hide("httpx._main")
    # Of the MCP SDK's hundreds of models, a tool listing needs a few.
    if model := find("BaseModel", "pydantic"):
        model.model_config["defer_build"] = True
    # Only MCP servers are ever contacted, so all other clients can share one set of certificates.
    own, shared = ssl.create_default_context, functools.cache(ssl.create_default_context)
    setattr(
        ssl, "create_default_context", lambda *args, **options: (own if on_mcp_thread() else shared)(*args, **options)
    )
    if warm := find("warm_environment_probe_async", "tools.env_probe"):
        warm()


def after_imports() -> None:
    # No model is called, and its client is slow to import.
    replace("_load_openai_cls", lambda: SimpleNamespace, "agent.auxiliary_client")
    need("AIAgent", "run_agent")._create_openai_client = lambda *_, **__: None
