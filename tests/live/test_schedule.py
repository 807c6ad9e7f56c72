"""The checkup under the real schedulers."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from hermes import BIN, ROOT
from stand_in import wait_for

SYSTEM_PATH = ["/usr/bin/env", f"PATH={BIN}:/usr/bin:/bin"]


def jobs(home):
    return json.loads(home.read("cron/jobs.json"))["jobs"]


def run_job(home):
    before = jobs(home)[0]["last_run_at"]
    home.run("sh", "-c", f"hermes cron run {jobs(home)[0]['id']}; hermes cron tick")
    assert jobs(home)[0]["last_run_at"] != before and jobs(home)[0]["last_status"] == "ok"
    return max(home.path.glob("cron/output/*/*.md")).read_text()


def checkup_messages(server):
    """The gateway also tells the chat when it starts and stops."""
    return [text.replace("\\", "") for text in server.sent_to_chat if "checkup" in text]


def run_in_gateway(home):
    """Only the gateway's own adapter can be pointed at another Telegram."""
    (job,) = jobs(home)
    home.run("python", "-c", "import sys, cron.jobs; cron.jobs.trigger_job(sys.argv[1])", job["id"])
    with home.gateway():
        wait_for(lambda: jobs(home)[0]["last_run_at"] != job["last_run_at"])
    assert jobs(home)[0]["last_status"] == "ok" and jobs(home)[0]["last_delivery_error"] is None


def test_hermes_runs_the_job_and_the_chat_gets_one_message_whose_commands_work(current, server):
    home = current
    for _ in range(2):
        assert "Next runs" in home.run("weekly-checkup", "install", "--via", "hermes", "--deliver", "local")
    assert [job["deliver"] for job in jobs(home)] == ["local"]
    assert "MCP server broken cannot start" in run_job(home)

    (home.path / "lean/told.json").unlink()
    home.run("weekly-checkup", "install", "--deliver", "telegram")
    assert [job["deliver"] for job in jobs(home)] == ["telegram"]
    server.sent_to_chat.clear()
    run_in_gateway(home)
    (message,) = checkup_messages(server)
    assert "Cannot find module 'left-behind'" in message and "Full report" in message
    for line in message.splitlines():
        if line.strip().startswith("Fix:"):
            assert "Could not" not in home.run("/usr/bin/env", "-i", "/bin/sh", "-c", line.partition(":")[2])
    assert home.run("weekly-checkup") == ""
    run_in_gateway(home)
    assert len(checkup_messages(server)) == 1

    assert home.run("weekly-checkup", "status", "--gate")
    home.run("weekly-checkup", "uninstall")
    assert jobs(home) == [] and not (home.path / "scripts/weekly-checkup.sh").exists()


def test_debians_cron_runs_the_line(original, tmp_path, mount, server):
    home = original.copy(tmp_path / "100% 家/home")
    for folder in ("/var/spool/cron/crontabs", "/etc/cron.d", "/run"):
        mount("-t", "tmpfs", "tmpfs", folder)
    mount("--bind", "/dev/null", "/etc/crontab")
    home.write(".env", f"MATTERMOST_URL={server.url}\nMATTERMOST_TOKEN=a-token\nMATTERMOST_HOME_CHANNEL=town\n")
    home.run("prompt-size", "--update-baseline")
    assert "Next runs" in home.run(
        *SYSTEM_PATH, "weekly-checkup", "install", "--via", "crontab", "--schedule", "* * * * *"
    )
    assert "Sent a sample: mattermost" in home.run("weekly-checkup", "--test-delivery")
    server.sent_to_chat.clear()
    with subprocess.Popen(["/usr/sbin/cron", "-f"]) as cron:
        try:
            assert "broken" in wait_for(lambda: server.sent_to_chat, 150)[0]
        finally:
            cron.kill()


@pytest.mark.parametrize(
    ("schedule", "calendars"),
    [
        ("0 9 * * 0", ["Sun *-*-* 09:00:00"]),
        ("*/30 8 1 2-3 5-7", ["*-02,03-01 08:00,30:00", "Sun,Fri,Sat *-02,03-* 08:00,30:00"]),
    ],
)
def test_systemd_accepts_the_units(bare, mount, schedule, calendars):
    mount("-t", "tmpfs", "tmpfs", "/etc/systemd/system")
    bare.write("config.yaml", "")
    # Hermes's PATH has no systemctl, so the units are written and nothing is started.
    said = bare.run(
        "weekly-checkup", "install", "--via=systemd", "--deliver=local", "--agent=none", "--schedule", schedule
    )
    assert "systemd did not start it" in said
    service, timer = sorted(Path("/etc/systemd/system").iterdir())
    assert [line[11:] for line in timer.read_text().splitlines() if line.startswith("OnCalendar=")] == calendars
    for units in ([service, timer], sorted(ROOT.glob("cron/hermes-lean.*"))):
        verified = subprocess.run([shutil.which("systemd-analyze"), "verify", *units], capture_output=True, check=True)
        assert b"hermes-lean" not in verified.stderr
