"""Seeded inputs for the benchmark."""

import json
import random
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from hermes import SOURCE, Home

SPOKEN = {
    "One question": "What is the capital of France?",
    "Half a minute": "I was at the market this morning, and bought more apples than we can eat. "
    "Some of them are sweet and some are sour, and a few have brown spots already. "
    "My neighbour has a press, but she is away until the end of next week. "
    "We have flour, butter, eggs and a little honey in the house, and no sugar at all. "
    "Please tell me what I could make of them tonight, and how to keep the rest fresh.",
}
RECORDS = (
    "INFO [{session}] agent.conversation_loop: API call #{n}: model=deepseek-chat provider=custom in={big} out={n} latency={seconds}s",
    "INFO [{session}] run_agent: OpenAI client created (chat_completion_stream_request, shared=False) thread=Thread-{n}:{big}",
    "INFO [{session}] agent.tool_executor: tool {word} completed ({seconds}s, {big} chars)",
    "INFO gateway.run: inbound message: platform=telegram user=Al chat={big} msg='{word} {other} {n}'",
    "INFO gateway.run: response ready: platform=telegram chat={big} time={seconds}s api_calls={n} response={big} chars",
    "INFO gateway.memory_monitor: [MEMORY] rss={n}MB gc=({n}, 3, 1) threads=14 uptime={big}s",
    "INFO cron.scheduler: Job '{hex}' completed successfully",
    "WARNING tools.registry: check_fn check_{word}_requirements returned False; dependent tools will be unavailable this turn",
    "WARNING tools.mcp_tool: MCP server 'notion' initial connection failed (attempt 1/3), retrying in {n}s: Connection closed",
    "INFO [{session}] tools.file_tools: read /home/al/{word}/{hex}.md",
)
TRACEBACK = """ERROR gateway.run: Agent error in session {session}
Traceback (most recent call last):
  File "/opt/hermes/gateway/run.py", line {big}, in handle
    reply = await agent.run()
TimeoutError: no answer after {n} s"""
WORDS = ["terminal", "read_file", "patch", "web_search", "memory", "todo", "skill_view", "vision", "backup", "weather"]


def write_log(path: Path, lines: int, days: int = 6) -> None:
    """Hermes-shaped records that end now. Past 200,000 lines the messages repeat, under new times."""
    rng, start = random.Random(path.name), time.time() - days * 86400

    def message() -> str:
        form = TRACEBACK if rng.random() < 0.002 else rng.choice(RECORDS)
        ids = {
            "session": f"20270101_{rng.randrange(10**6):06}_{rng.getrandbits(24):06x}",
            "hex": f"{rng.getrandbits(48):012x}",
        }
        numbers = {"n": rng.randrange(99), "big": rng.randrange(10**6), "seconds": round(rng.random() * 9, 2)}
        return form.format(word=rng.choice(WORDS), other=rng.choice(WORDS), **ids, **numbers)

    messages = [message() for _ in range(min(lines, 200_000))]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as log:
        for first in range(0, lines, 20):
            stamp = time.strftime("%F %T", time.localtime(start + days * 86400 * first / lines))
            log.writelines(
                f"{stamp},{line % 1000:03} {messages[line % len(messages)]}\n" for line in range(first, first + 20)
            )


def write_skills(folder: Path, count: int) -> None:
    """Each has 5 KB of lines drawn from Hermes's own skills."""
    rng = random.Random(count)
    lines = [
        line
        for path in sorted(SOURCE.glob("skills/**/SKILL.md"))
        for line in path.read_text().splitlines()
        if len(line) > 30
    ]
    for number in range(count):
        (folder / f"group{number % 40}/skill{number}").mkdir(parents=True)
        text = f"---\nname: skill{number}\ndescription: {json.dumps(rng.choice(lines))}\n---\n" + "\n".join(
            rng.sample(lines, 55)
        )
        (folder / f"group{number % 40}/skill{number}/SKILL.md").write_text(text)


def write_duplicates(folder: Path, count: int) -> None:
    """Each of the skills is there twice."""
    write_skills(folder / "first", count)
    shutil.copytree(folder / "first", folder / "second")


def with_profiles(small: Home, path: Path, count: int) -> Home:
    """The home itself is one of the profiles."""
    home = small.copy(path)
    for number in range(count - 1):
        small.copy(path / f"profiles/p{number}")
    return home


def drop_triggers(database: sqlite3.Connection) -> None:
    """They keep the index of full-text search, which would take most of the time."""
    for (trigger,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
        database.execute(f"DROP TRIGGER {trigger}")


def add_messages(path: Path, count: int) -> None:
    """Conversations of forty messages, of which half are tool calls and their results."""
    rng, now = random.Random(count), time.time()

    def message(number: int) -> tuple[str, str, str, str | None, str | None, float]:
        tool, kind = rng.choice(WORDS), number % 4
        call = [{"id": f"c{number}", "type": "function", "function": {"name": tool, "arguments": '{"name": "arxiv"}'}}]
        role = ("user", "assistant", "tool", "assistant")[kind]
        return (
            f"b{number // 40}",
            role,
            "word " * 40,
            json.dumps(call) if kind == 1 else None,
            tool if kind == 2 else None,
            now,
        )

    with closing(sqlite3.connect(path)) as database, database:
        drop_triggers(database)
        sessions = ((f"b{number}", now - number * 600) for number in range(count // 40))
        database.executemany("INSERT INTO sessions (id, source, started_at) VALUES (?, 'telegram', ?)", sessions)
        columns = "session_id, role, content, tool_calls, tool_name, timestamp"
        database.executemany(f"INSERT INTO messages ({columns}) VALUES (?, ?, ?, ?, ?, ?)", map(message, range(count)))


def add_spending(path: Path, days: int) -> None:
    """A job that runs every 15 minutes, and one chat that lasts all the time. Each session has its system prompt."""
    rng, now = random.Random(days), time.time()
    with closing(sqlite3.connect(path)) as database, database:
        drop_triggers(database)
        (prompt,) = database.execute("SELECT system_prompt FROM sessions").fetchone()

        def add(session: str, source: str, turns: list[float]) -> None:
            counts = (2 * len(turns), 55_000 * len(turns))
            database.execute(
                "INSERT INTO sessions (id, source, model, system_prompt, started_at, api_call_count, input_tokens)"
                " VALUES (?, ?, 'deepseek-chat', ?, ?, ?, ?)",
                (session, source, prompt, turns[0], *counts),
            )
            database.execute(
                "INSERT INTO session_model_usage (session_id, model, api_call_count, input_tokens, first_seen, last_seen)"
                " VALUES (?, 'deepseek-chat', ?, ?, ?, ?)",
                (session, *counts, turns[0], turns[-1]),
            )
            call = json.dumps([{"id": "c", "type": "function", "function": {"name": "terminal", "arguments": "{}"}}])
            for moment in turns:
                result = "word " * rng.randrange(400)
                turn = [
                    ("user", "Look.", None),
                    ("assistant", "", call),
                    ("tool", result, None),
                    ("assistant", "[SILENT]", None),
                ]
                database.executemany(
                    "INSERT INTO messages (session_id, role, content, tool_calls, timestamp) VALUES (?, ?, ?, ?, ?)",
                    ((session, *message, moment) for message in turn),
                )

        moments = [now - quarter * 900 for quarter in range(days * 96, 0, -1)]
        for moment in moments:
            add(time.strftime("cron_watch_%Y%m%d_%H%M%S", time.gmtime(moment)), "cron", [moment])
        add("chat", "telegram", moments[::5])


def heavy(small: Home, path: Path) -> Home:
    """20 profiles, 5,000 skills, 1 GB of logs and a million messages."""
    home = with_profiles(small, path, 20)
    write_skills(path / "skills/more", 5000)
    add_messages(path / "state.db", 1_000_000)
    for name, lines in {
        "agent.log": 40_000,
        "agent.log.1": 40_000,
        "gateway.log": 40_000,
        "plugin.log": 7_400_000,
    }.items():
        write_log(path / "logs" / name, lines)
    return home
