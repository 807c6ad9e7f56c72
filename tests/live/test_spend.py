"""The account and its repairs, against what the real Hermes records and sends."""

import fcntl
import itertools
import json
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from hermes import LATER, tool_names, total
from stand_in import calls

RUN_JOB = "hermes cron run watch; hermes cron tick"
TIMES = ("started_at", "first_seen", "last_seen", "timestamp")


def jobs(home):
    return json.loads(home.read("cron/jobs.json"))["jobs"]


def run_job(home):
    seen = len(home.server.requests)
    home.run("sh", "-c", RUN_JOB)
    return home.server.requests[seen:]


def repeat_last_run(home, times, tokens):
    """Copies the rows of a real run, under earlier times and with the tokens of a real model."""
    with closing(sqlite3.connect(home.path / "state.db")) as database, database:
        database.row_factory = sqlite3.Row
        original = database.execute("SELECT id FROM sessions WHERE source = 'cron'").fetchone()["id"]
        for table, key in (("sessions", "id"), ("session_model_usage", "session_id"), ("messages", "session_id")):
            rows = [dict(row) for row in database.execute(f"SELECT * FROM {table} WHERE {key} = ?", (original,))]
            for row, number in itertools.product(rows, range(1, times + 1)):
                changed = {name: row[name] - 900 * number for name in TIMES if name in row}
                changed |= {"id": None, "title": None, "input_tokens": tokens, key: f"{original}{number}"}
                copy = {name: changed.get(name, value) for name, value in row.items()}
                marks = ",".join("?" * len(copy))
                database.execute(f"INSERT INTO {table} ({','.join(copy)}) VALUES ({marks})", [*copy.values()])


@pytest.mark.parametrize("release", ["0.19.0", LATER[-1]])
def test_a_costly_job_is_named_and_runs_on_with_the_list_that_its_fix_gives(built_by, tmp_path, release):
    home = built_by(release).copy(tmp_path / "home")
    prompt = calls(("terminal", {"command": "echo looked"}))
    home.run("hermes", "cron", "create", "0 0 1 1 *", prompt, "--name", "watch", "--deliver", "telegram")
    before = run_job(home)
    repeat_last_run(home, 100, sum(map(total, before)) // 4)
    report = home.json("weekly-checkup")
    row = report["spending"]["rows"][0]
    assert (row["kind"], row["name"], row["requests"]) == ("job", "watch", 101 * len(before))
    first = next(found for found in report["findings"] if found["severity"] == "warning")
    assert (first["rule"], first["subject"]) == ("spend/job", "watch")

    # Hermes's own lock holds the repair back.
    take_lock = "from cron.jobs import _jobs_lock_file; print(_jobs_lock_file())"
    with open(home.run("python", "-c", take_lock).strip(), "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        fix = ["sh", "-c", first["remedies"][0]["text"] + " --json"]
        repair = subprocess.Popen(fix, stdout=subprocess.PIPE, **home.process())
        while not list(home.path.glob("lean/backups/*/manifest.json")):
            assert repair.poll() is None
            time.sleep(0.1)
        time.sleep(0.5)
        assert jobs(home)[0]["enabled_toolsets"] is None
    saving = json.loads(repair.communicate()[0])["saving_by_job"]["watch"]
    assert jobs(home)[0]["enabled_toolsets"] == ["terminal", "no_mcp"]

    after = run_job(home)
    assert "looked" in after[-1]["messages"][-1]["content"]
    assert total(after[0]) < total(before[0]) / 4
    assert saving == pytest.approx(total(before[0]) - total(after[0]), rel=0.02)
    measured = json.loads(home.read("lean/cache/measurement.json"))["measurement"]["jobs"][0]["cost"]
    assert measured["total"] == pytest.approx(total(after[0]), rel=0.01)

    assert "Undid" in home.run("toolsets-sync", "--rollback")
    assert jobs(home)[0]["enabled_toolsets"] is None


def test_deferring_halves_the_request_and_every_tool_stays_in_reach(built_by, tmp_path):
    home = built_by(LATER[-1]).copy(tmp_path / "home")
    before = home.json("prompt-size")["prompt"]["telegram"]
    home.run("toolsets-sync", "--defer-idle", "--apply")
    after = home.json("prompt-size")["prompt"]["telegram"]
    assert {*after["tool_bytes"], *after["deferred"]} == {*before["tool_bytes"], *before["deferred"]}
    assert after["skills_index"] == before["skills_index"]
    assert total(home.wire(("telegram",))["telegram"]) < before["total"] / 2

    note = home.path.parent / "note.txt"
    home.chat(("tool_call", {"calls": [{"name": "write_file", "arguments": {"path": str(note), "content": "Hi"}}]}))
    assert "write_file" not in tool_names(home.server.requests[-1])
    assert note.read_text().strip() == "Hi"

    home.run("toolsets-sync", "--restore", "write_file", "--apply")
    assert "write_file" in home.json("prompt-size")["prompt"]["telegram"]["tool_bytes"]


def test_hermes_own_command_and_restore_each_bring_a_tool_back(home):
    home.write("lean/policy.yaml", "idle: {min_days: 0, min_sessions: 0}")
    home.run("toolsets-sync", "--drop-idle", "--apply")
    home.run("hermes", "tools", "enable", "files:get_file_info")
    home.run("toolsets-sync", "--restore", "playwright,kanban", "--apply")
    sent = tool_names(home.first_request("cron"))
    assert {"mcp__files__get_file_info", "mcp__playwright__browser_click", "kanban_create"} <= sent
    assert not {"mcp__files__move_file", "delegate_task"} & sent
    assert not {"toolsets/idle playwright", "toolsets/idle kanban"} & home.problems("toolsets-sync")


def test_hermes_ships_prices_for_its_providers(current):
    current.run("prompt-size")
    facts = json.loads(current.read("lean/cache/measurement.json"))["measurement"]["facts"]
    assert facts["unread"] == {}
    assert all(0 < rates["input"] < rates["output"] for rates in facts["prices"]["anthropic"].values())
    assert facts["dialect"]["levers"]["resets_chats"] == (current.release not in LATER)
