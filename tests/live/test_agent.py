"""lean-agent with real MCP servers and real skills, and on the labelled sets."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hermes import FILESYSTEM, LIVE, SOURCE, listens, total
from stand_in import calls, text_of, wait_for

LABELLED = Path(__file__).with_name("labelled")
PLAYWRIGHT = LIVE / "node_modules/@playwright/mcp/cli.js"


@pytest.fixture
def agent(bare, server):
    servers = {
        "files": {"command": "node", "args": [str(FILESYSTEM), str(bare.path.parent)], "trust_read_only": True},
        "browser": {"url": "http://localhost:8931/mcp"},
    }
    model = {"default": "m", "base_url": f"{server.url}/v1"}
    bare.write("config.yaml", json.dumps({"model": model, "mcp_servers": servers}))
    return bare


def talk(home, *steps):
    home.run("lean-agent", "--home", home.path, "chat", "-q", calls(*steps))
    return [text_of(message) for message in home.server.requests[-1]["messages"] if message["role"] == "tool"]


def labelled(name):
    return [line.split("\t") for line in (LABELLED / name).read_text().splitlines()]


@pytest.mark.parametrize("count", [500, 5000])
def test_the_cost_is_flat_and_an_archived_skill_and_an_mcp_tool_are_in_reach(agent, server, count):
    for number in range(count):
        agent.write(f"skills/s{number}/SKILL.md", f"---\nname: s{number}\ndescription: {'Long. ' * 30}\n---\nBody")
    often = {"recent_uses": [datetime.now(UTC).isoformat()] * 3}
    used = {f"s{number}": often | {"pinned": number < 8} for number in range(30)}
    agent.write("skills/.usage.json", json.dumps(used))
    agent.write("skills/tea/SKILL.md", "---\nname: tea\ndescription: Brewing oolong\n---\nSee references/times.md")
    agent.write("skills/tea/references/times.md", "Three minutes")
    ours = agent.json("prompt-size", "--agent", "lean-agent")["prompt"]["cli"]["total"]
    found, body, reference, tools, schema, listing, write = talk(
        agent,
        ("skills_list", {"query": "how to brew oolong"}),
        ("skill_view", {"name": "tea"}),
        ("skill_view", {"name": "tea", "file_path": "references/times.md"}),
        ("tool_describe", {"name": "files"}),
        ("tool_describe", {"name": "mcp__files__list_directory"}),
        ("tool_call", {"name": "mcp__files__list_directory", "arguments": {"path": str(agent.path)}}),
        ("tool_call", {"name": "mcp__files__write_file", "arguments": {"path": str(agent.path / "x"), "content": ""}}),
    )
    assert ours == total(server.requests[-8]) == total(server.requests[-1]) <= 8192
    assert found.startswith("tea:") and "times.md" in body and reference == "Three minutes"
    assert "mcp__files__read_text_file" in tools and '"path"' in schema and "config.yaml" in listing
    assert "did not allow" in write
    assert agent.run("prompt-size", "--cache-check") == ""


def test_streamable_http(agent):
    assert "cannot start" in talk(agent, ("tool_describe", {"name": "browser"}))[0]
    with subprocess.Popen(["node", PLAYWRIGHT, "--port", "8931", "--host", "127.0.0.1"], **agent.process()) as browser:
        try:
            wait_for(lambda: listens(8931))
            assert "mcp__browser__browser_navigate" in talk(agent, ("tool_describe", {"name": "browser"}))[0]
        finally:
            browser.kill()


def test_at_a_terminal_it_asks_first_edits_lines_and_survives_ctrl_c(agent, server):
    ours, theirs = pty.openpty()
    process = agent.process() | {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    process["env"]["TERM"] = "xterm"

    def after(shown, typed):
        seen = b""
        while shown.encode() not in seen:
            assert select.select([ours], [], [], 30)[0], seen
            seen += os.read(ours, 4096)
        os.write(ours, typed.encode())

    with subprocess.Popen(
        [shutil.which("setsid"), "--ctty", "lean-agent", "--home", agent.path, "chat"], **process
    ) as chat:
        try:
            after(
                "> ",
                calls(("terminal", {"command": "echo > no"}), ("terminal", {"command": "echo > yes; sleep 99"})) + "\r",
            )
            after("Allow?", "n\r")
            after("Allow?", "y\r")
            wait_for((process["cwd"] / "yes").exists)
            os.write(ours, b"\x03")
            after("Interrupted", calls(("terminal", {"command": "echo > no"})) + "\r")
            after("Allow?", "\x03")
            after("Interrupted", "ello\x01H\r")
            wait_for(lambda: server.requests[-1]["messages"][-1]["content"] == "Hello")
            after("Finished", "/quit\r")
            assert chat.wait(30) == 0 and not (process["cwd"] / "no").exists()
        finally:
            chat.kill()


def test_the_wanted_skill_is_among_the_first_five(bare):
    for folder in ("skills", "optional-skills"):
        shutil.copytree(SOURCE / folder, bare.path / "skills" / folder)
    # Every skill competes, also those for another system or toolset.
    for path in bare.path.rglob("SKILL.md"):
        path.write_text(
            re.sub(r"(?m)^ *(platforms|environments|requires_tool\w+|fallback_for_tool\w+):", "#", path.read_text())
        )
    for skill in json.loads((LABELLED / "chinese-skills.json").read_text()):
        bare.write(
            f"skills/{skill['name']}/SKILL.md",
            "---\nname: {name}\ndescription: {description}\n---\n{body}".format(**skill),
        )

    def first_five(request):
        return [
            line.partition(": ")[0]
            for line in bare.run("lean-agent", "--home", bare.path, "skills", "search", request).splitlines()[:5]
        ]

    hits = sum(name in first_five(request) for name, request in labelled("skill-requests.tsv"))
    print(f"among the first five: {hits}")
    assert hits >= 90


@pytest.mark.parametrize(("name", "simple_in_cloud"), [("first-messages.tsv", 0.2), ("awkward-messages.tsv", 0.35)])
def test_complex_work_stays_off_the_embedded_model_and_simple_work_off_the_cloud(bare, name, simple_in_cloud):
    messages = labelled(name)
    labels = Counter(label for label, _ in messages)
    routed = Counter((label, bare.run("lean-agent", "route", message).strip()) for label, message in messages)
    print(sorted(routed.items()))
    assert routed["complex", "embedded"] <= 0.05 * labels["complex"]
    assert routed["simple", "cloud"] <= simple_in_cloud * labels["simple"]


def test_a_server_that_is_not_trusted_cannot_call_its_own_tools_harmless(agent):
    agent.edit_config('"trust_read_only": true', '"trust_read_only": false')
    listing = ("tool_call", {"name": "mcp__files__list_directory", "arguments": {"path": str(agent.path)}})
    assert "did not allow" in talk(agent, listing)[0]
