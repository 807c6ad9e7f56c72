"""Profiles that have an MCP server in common start it once, and are measured as if each had started it."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from hermes import FILESYSTEM, LIVE, tool_names

CONFIG = """\
model: {{default: deepseek-chat, provider: custom, base_url: "{url}/v1", api_key: unused, context_length: 131072}}
mcp_servers: {servers}
"""
# Notes each start, under the name that it is given.
SERVER = """\
#!/bin/sh
echo "$1$EDITION" >>{starts}
[ "$1" = broken ] && exit 1
[ "$1" = playwright ] && exec {live}/path/node {live}/node_modules/@playwright/mcp/cli.js --headless
exec {live}/path/node {filesystem} {live}/path
"""
# Hermes's own Python, but it keeps the probe's answer, which has the requests themselves.
PYTHON = """\
#!/bin/bash
{live}/{release}/bin/python "$@" | /usr/bin/tee "{answers}/${{HERMES_HOME##*/}}"
"""


class Profiles:
    def __init__(self, root, folder):
        self.root = root
        self.homes = []
        self.starts = folder / "starts"
        self.answers = folder / "answers"
        self.answers.mkdir()
        self.server = folder / "server"
        self.server.write_text(SERVER.format(starts=self.starts, live=LIVE, filesystem=FILESYSTEM))
        self.server.chmod(0o755)
        self.python = folder / "python"
        self.python.write_text(PYTHON.format(live=LIVE, release=root.release, answers=self.answers))
        self.python.chmod(0o755)

    def entry(self, kind, **options):
        return {"command": str(self.server), "args": [kind], **options}

    def add(self, name, **servers):
        home = self.root if name == "home" else replace(self.root, path=self.root.path / "profiles" / name)
        home.write("config.yaml", CONFIG.format(url=home.server.url, servers=json.dumps(servers)))
        self.homes.append(home)

    def checkup(self, *flags):
        self.starts.write_text("")
        report = self.root.json("weekly-checkup", "--fresh", "--agent", self.python, *flags)
        assert all("broken" in gap["cause"] for gap in report["gaps"])

    def started(self):
        return Counter(self.starts.read_text().split())

    def requests(self, home):
        return json.loads((self.answers / home.path.name).read_text())["facts"]["platforms"]

    def assert_same_as_alone(self):
        together = [json.dumps(self.requests(home)) for home in self.homes]
        for home, expected in zip(self.homes, together, strict=True):
            (self.answers / home.path.name).unlink()
            self.checkup("--home", home.path)
            assert json.dumps(self.requests(home)) == expected, home.path.name


@pytest.fixture(params=["0.19.0", "0.21.5", "0.22.2"])
def profiles(request, bare, tmp_path):
    bare.release = request.param
    return Profiles(bare, tmp_path)


def test_a_shared_server_starts_once_and_each_profile_decides_for_itself(profiles):
    files, playwright, broken = (profiles.entry(kind) for kind in ("files", "playwright", "broken"))
    profiles.add("home", files=files, playwright=playwright, broken=broken)
    profiles.add("same", files=files, playwright=playwright, broken=broken)
    profiles.add("renamed", disk=files | {"tools": {"include": ["read_text_file"]}})
    profiles.add("other", files=files | {"env": {"EDITION": "-other"}}, playwright=playwright | {"enabled": False})

    profiles.checkup("--all-profiles")
    assert profiles.started() == {"files": 1, "playwright": 1, "files-other": 1, "broken": 2}

    _, same, renamed, other = (profiles.requests(home)["cli"] for home in profiles.homes)
    assert {"mcp__files__read_text_file", "mcp__playwright__browser_click"} <= set(same["offered"])
    assert [tool for tool in renamed["offered"] if tool.startswith("mcp_")] == ["mcp__disk__read_text_file"]
    assert "mcp__playwright__browser_click" not in {*other["offered"], *tool_names(other)}
    profiles.assert_same_as_alone()


def test_a_profile_that_asks_in_another_way_gets_the_real_server(profiles):
    files = profiles.entry("files")
    profiles.add("home", files=files)
    # Hermes then announces other capabilities, by which a server may choose its tools.
    for name in ("quiet1", "quiet2", "quiet3"):
        profiles.add(name, files=files | {"elicitation": {"enabled": False}})

    profiles.checkup("--all-profiles")
    # Two profiles that are measured side by side may both find that they need it.
    assert profiles.started()["files"] in (2, 3)
    profiles.assert_same_as_alone()
