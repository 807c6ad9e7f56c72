"""Our figures against the requests that the real Hermes sends."""

import pytest
from hermes import CONFIG_VERSIONS, PLATFORMS, tool_names, total


def assert_measured(home, platforms):
    before = home.tree()
    report = home.json("prompt-size", "--fresh")
    assert home.tree() == before
    assert set(report["prompt"]) == set(PLATFORMS) and report["measurement"]["unmeasured"] == {"broken": "down"}
    for platform, request in home.wire(platforms).items():
        ours = report["prompt"][platform]
        assert set(ours["tool_bytes"]) == tool_names(request), platform
        assert ours["total"] == pytest.approx(total(request), rel=0.01), platform
        assert sum(ours["sections"].values()) + sum(ours["toolsets"].values()) == ours["total"]
    return report["prompt"]


def test_all_five_platforms(current):
    assert_measured(current, PLATFORMS)
    assert current.json("prompt-size")["gaps"] == []


@pytest.mark.parametrize("release", CONFIG_VERSIONS)
def test_the_shortcuts_change_nothing(home, release):
    home.release = release
    with_shortcuts = home.json("prompt-size", "--fresh")["prompt"]
    home.variables["HERMES_LEAN_NO_SHORTCUTS"] = "1"
    assert home.json("prompt-size", "--fresh")["prompt"] == with_shortcuts


def test_a_gate_may_ask_npx_for_its_version(built_by, tmp_path):
    home = built_by("0.21.5").copy(tmp_path / "home")
    home.write("programs/npx", '#!/bin/sh\n[ "$*" = --version ] && echo 10.0.0\n')
    (home.path / "programs/npx").chmod(0o755)
    home.variables["PATH"] = f"{home.path}/programs:{home.process()['env']['PATH']}"
    assert "browser_navigate" in assert_measured(home, ("telegram",))["telegram"]["tool_bytes"]


@pytest.mark.parametrize("release", ["0.18.2", "0.16.0"])
def test_older_releases(home, release):
    home.release = release
    assert_measured(home, ("cli", "telegram"))


def test_a_profile_with_tool_search_another_model_and_fewer_skills(original, tmp_path):
    home = original.copy(tmp_path / "profiles/work")
    home.edit_config("deepseek-chat", "gpt-5")
    extra = "tools: {tool_search: {enabled: on}}\nskills: {platform_disabled: {telegram: [arxiv, obsidian]}}\n"
    home.write("config.yaml", home.read("config.yaml") + extra)
    ours = assert_measured(home, ("cli", "telegram"))
    assert "tool_search" in ours["cli"]["tool_bytes"]
    assert ours["telegram"]["skills_index"] < ours["cli"]["skills_index"]


def test_the_trim_saves_what_it_says_and_cannot_grow_back_unseen(home):
    home.write("lean/policy.yaml", "idle: {min_days: 0, min_sessions: 0}")
    home.run("prompt-size", "--update-baseline")
    config = home.read("config.yaml")
    named = {"toolsets/drift telegram", "toolsets/idle kanban", "toolsets/idle playwright", "toolsets/exposed webhook"}
    assert named <= home.problems("toolsets-sync")
    before = home.copy(home.path.with_name("same")).wire(("telegram", "api_server"))
    saving = home.json("toolsets-sync", "--drop-idle", "--apply")["saving"]
    for platform, after in home.wire(("telegram", "api_server")).items():
        assert saving[platform] == pytest.approx(total(before[platform]) - total(after), rel=0.01)
        used = {"terminal", "read_file", "skill_view", "memory", "mcp__files__list_directory"}
        assert used <= tool_names(after) < tool_names(before[platform])
    assert saving["telegram"] >= 0.55 * total(before["telegram"])
    assert home.run("prompt-size", "--gate") == ""

    trimmed = home.read("config.yaml")
    home.edit_config("enabled: false\n", "enabled: true\n")
    assert "playwright" in home.run("weekly-checkup") and "playwright" in home.run("prompt-size", "--gate", status=1)
    home.write("config.yaml", trimmed)
    home.run("toolsets-sync", "--rollback")
    assert home.read("config.yaml") == config


def test_a_running_gateway_takes_the_change_as_announced(current):
    home = current
    with home.gateway() as gateway:
        assert "from its next message" in home.run("toolsets-sync", "--drop", "playwright", "--apply")
        assert "playwright" not in str(home.first_request("api_server")["tools"])
        assert "gateway/stale gateway" not in home.problems("toolsets-sync")
        gateway.kill()
    assert "gateway/stale gateway" in home.problems("toolsets-sync", "--now", "2099-01-01T00:00:00Z")
