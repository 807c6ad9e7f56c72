"""The checkup under the real schedulers."""

import shutil
import subprocess
from pathlib import Path

import pytest
from hermes import BIN, ROOT
from stand_in import wait_for

SYSTEM_PATH = ["/usr/bin/env", f"PATH={BIN}:/usr/bin:/bin"]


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
