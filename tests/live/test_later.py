"""What the releases after 0.19 do differently, each against the real thing."""

import json
import shutil
import sqlite3
import sys

import pytest
from hermes import LIVE, PLATFORMS, tool_names, total
from stand_in import text_of

# Takes a tool out of the probe's answer, as if the probe were out of date.
LOSES_MEMORY = """
import json, subprocess, sys
answer = json.loads(subprocess.run([REAL, *sys.argv[1:]], stdout=subprocess.PIPE).stdout)
for request in answer["facts"]["platforms"].values():
    request["tools"] = [tool for tool in request["tools"] if tool["function"]["name"] != "memory"]
    request["offered"] = [name for name in request["offered"] if name != "memory"]
print(json.dumps(answer))
"""


def fixes(home):
    findings = home.json("weekly-checkup")["findings"]
    remedies = (remedy for found in findings if found["severity"] != "note" for remedy in found["remedies"])
    return [remedy["text"] for remedy in remedies if remedy["kind"] == "fix"]


def test_a_stock_home_with_a_baseline_raises_nothing(later):
    stock = later.read("config.yaml")
    later.write("config.yaml", stock[: stock.index("toolsets:")] + stock[stock.index("platforms:\n") :])
    shutil.rmtree(later.path / "logs")
    later.run("weekly-checkup", "--update-baseline")
    later.wire(("cli", "telegram"))
    raised = later.json("weekly-checkup", "--fresh")
    problems = [found for found in raised["findings"] if found["severity"] != "note"]
    assert problems == []
    assert raised["gaps"] == []


def test_every_printed_fix_works_and_shields_the_webhook(later):
    # The stand-in model takes a request with no tools for a side task, so the webhook keeps one.
    keep = "accept: [{rule: toolsets/idle, subject: clarify, reason: test}]"
    later.write("lean/policy.yaml", f"idle: {{min_days: 0, min_sessions: 0}}\n{keep}")
    assert "kanban_create" in later.run("toolsets-sync")
    for command in dict.fromkeys(fixes(later)):
        assert "Could not" not in later.run("sh", "-c", command), command
    assert fixes(later) == []
    sent = later.wire(("telegram", "webhook"))
    assert {"terminal", "read_file", "tool_call"} <= tool_names(sent["telegram"])
    assert not [name for name in tool_names(sent["telegram"]) if name.startswith(("kanban", "browser"))]
    assert "playwright" not in json.dumps(sent["telegram"]["tools"])
    assert not [word for word in ("kanban", "mcp__") if word in json.dumps(sent["webhook"]["tools"])]


def test_a_deferred_server_weighs_what_dropping_it_saves(later):
    weight = later.json("prompt-size")["prompt"]["cron"]["toolsets"]["mcp-playwright"]
    before = later.first_request("cron")
    saving = later.json("toolsets-sync", "--drop", "playwright", "--apply")["saving"]["cron"]
    saved = total(before) - total(later.first_request("cron"))
    assert saved > 1000 and weight == pytest.approx(saved, rel=0.01) and saving == pytest.approx(saved, rel=0.01)


@pytest.mark.parametrize("agent", ["hermes", "none"])
def test_kanban_goes_from_a_list_too(later, agent):
    later.edit_config("cli: [clarify,", "cli: [kanban, clarify,")
    assert "Done." in later.run("toolsets-sync", "--agent", agent, "--drop", "kanban", "--apply")
    measured = later.json("prompt-size")["prompt"]
    assert [name for name, cost in measured.items() if "kanban" in cost["toolsets"]] == []


def test_tools_that_a_conversation_had_and_the_probe_misses_are_a_gap(later, tmp_path):
    # Before the conversation, since one that is older than the install proves nothing.
    python = tmp_path / "install/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f"#!{sys.executable}\nREAL = '{LIVE}/{later.release}/bin/python'\n{LOSES_MEMORY}")
    python.chmod(0o755)
    later.wire(("telegram",))
    assert later.json("prompt-size")["gaps"] == []
    said = later.run("prompt-size", "--agent", python, "--gate", status=2)
    assert "On telegram, the latest conversation had tools that were not measured: memory." in said
    with sqlite3.connect(later.path / "state.db") as database:
        database.execute("UPDATE sessions SET started_at = 1")
    assert later.json("prompt-size", "--agent", python)["gaps"] == []


def test_a_copy_of_a_skill_is_a_warning_only_if_it_stops_the_skill_from_loading(later):
    later.write("config.yaml", later.read("config.yaml") + "skills: {external_dirs: [shared]}\n")
    copies = {"deeper": "skills/b/c", "level": "skills/b", "outside": "shared/a"}
    for name, other_folder in copies.items():
        for folder in ("skills/a", other_folder):
            later.write(f"{folder}/{name}/SKILL.md", f"---\nname: {name}\ndescription: A copy\n---\nText\n")
    warned = later.problems("skill-audit")
    answers = later.chat(*[("skill_view", {"name": name}) for name in copies])
    refused = {name for name, answer in zip(copies, answers, strict=True) if "Ambiguous" in answer}
    assert "level" in refused and "deeper" not in refused
    assert warned == {f"skills/duplicate {name}" for name in refused}


def test_an_upgrade_is_foreseen_and_then_told_truly(home):
    home.run("prompt-size", "--update-baseline")
    before = home.json("prompt-size")["prompt"]
    foreseen = home.json("prompt-size", "--against", LIVE / "0.22.2/bin/hermes")
    assert foreseen["gaps"] == []
    home.release = "0.22.2"
    home.run("hermes", "config", "migrate")
    sent = home.wire()
    for platform in PLATFORMS:
        assert set(foreseen["prompt"][platform]["tool_bytes"]) == tool_names(sent[platform]), platform
        assert foreseen["prompt"][platform]["total"] == pytest.approx(total(sent[platform]), rel=0.01), platform
    said = home.run("prompt-size")
    assert "may have gone" not in said
    for platform in PLATFORMS:
        assert f"{platform} sends" not in said or total(sent[platform]) > before[platform]["total"], said


def test_settings_that_only_later_releases_read(built_by, tmp_path):
    home = built_by("0.22.2").copy(tmp_path / "home")
    home.write("work/AGENTS.md", "Rules of the house. " * 200)
    # With installs allowed, Hermes offers speech although its package is missing. There is no network to install from.
    home.edit_config("allow_lazy_installs: false", "allow_lazy_installs: true")
    home.variables["HERMES_DISABLE_LAZY_INSTALLS"] = ""
    persona = "Answer as a ship's cook would. " * 100
    settings = {
        "terminal": {"cwd": str(home.path / "work")},
        "display": {"personality": "cook"},
        "agent": {"personalities": {"cook": persona}, "disabled_toolsets": "['delegation']"},
        "cron": {"allow_agent_scheduling": True},
        "gateway": {"platforms": {"telegram": {"skip_context_files": True}}},
        "tools": {"tool_search": {"listing_max_tokens": 500}},
    }
    lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in settings.items())
    home.write("config.yaml", home.read("config.yaml") + lines)
    ours = home.json("prompt-size")["prompt"]
    sent = home.wire()
    assert persona.strip() in text_of(sent["telegram"]["messages"][0]) and "text_to_speech" in tool_names(sent["cron"])
    assert ours["telegram"]["sections"]["display.personality"] == len(persona.strip())
    for platform, request in sent.items():
        assert set(ours[platform]["tool_bytes"]) == tool_names(request), platform
        assert ours[platform]["total"] == pytest.approx(total(request), rel=0.01), platform
