"""Passes the words of /lean to weekly-checkup, which decides whether to answer. `weekly-checkup install` writes it."""

import asyncio
import json
import secrets
import subprocess
from pathlib import Path
from typing import Any

# The hook also sees senders whom the gateway then turns away, so their tickets are never used.
MOST_TICKETS = 100
TIME_LIMIT_SECONDS = 1800

# Only the hook learns who wrote, and only the handler can answer. A ticket that serves once joins the two.
arguments_by_ticket: dict[str, list[str]] = {}


def issue_ticket(event: Any, **_: Any) -> dict[str, str] | None:
    if event.get_command() != "lean":
        return None
    source = event.source
    ticket = secrets.token_hex(16)
    arguments_by_ticket[ticket] = [
        f"--platform={source.platform.value}",
        f"--chat={source.chat_id}",
        f"--chat-type={source.chat_type}",
        f"--user={source.user_id or ''}",
        "--",
        *event.get_command_args().split(),
    ]
    if len(arguments_by_ticket) > MOST_TICKETS:
        del arguments_by_ticket[next(iter(arguments_by_ticket))]
    return {"action": "rewrite", "text": f"/lean {ticket}"}


def answer(arguments: list[str] | None) -> str:
    """It raises nothing: Hermes would then treat the message as if there were no such command."""
    try:
        # Read each time, so that another `install` needs no restart.
        setup = json.loads(Path(__file__).with_name("setup.json").read_bytes())
    except (OSError, ValueError):
        return "/lean is not set up. Run: weekly-checkup install"
    if arguments is None:
        return str(setup["elsewhere"])
    try:
        return subprocess.run(
            setup["command"] + arguments,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIME_LIMIT_SECONDS,
            check=True,
        ).stdout.strip()
    except (OSError, ValueError, subprocess.SubprocessError):
        return str(setup["failed"])


async def handle(ticket: str) -> str:
    # On the event loop, a repair would hold up every other conversation.
    return await asyncio.to_thread(answer, arguments_by_ticket.pop(ticket, None))


def register(context: Any) -> None:
    context.register_hook("pre_gateway_dispatch", issue_ticket)
    context.register_command("lean", handle, description="Checkup: see problems, fix them", args_hint="[fix N]")
