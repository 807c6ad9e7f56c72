"""A real gateway that runs and does not work."""

import datetime
import subprocess

import pytest
from hermes import API_PORT, listens
from stand_in import wait_for


def ten_minutes_on():
    return "--now", (datetime.datetime.now(datetime.UTC) + datetime.timedelta(minutes=10)).isoformat()


def of_the_gateway(home):
    problems = home.problems("weekly-checkup", "--agent", "none", *ten_minutes_on())
    return {problem for problem in problems if problem.startswith(("gateway/", "files/"))}


def start_gateway(home):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(["hermes", "gateway", "run"], **quiet, **home.process())


def test_a_gateway_is_silent_while_it_hears_and_named_when_it_has_no_adapter(current):
    with current.gateway():
        assert of_the_gateway(current) == set()

    # The package for Discord is not installed.
    current.write(".env", current.read(".env") + f"DISCORD_BOT_TOKEN={'d' * 60}\n")
    with start_gateway(current) as gateway:
        try:
            wait_for(
                lambda: (
                    listens(API_PORT) and "platform(s)" in current.read("logs/gateway.log").rpartition("Starting")[2]
                )
            )
            assert of_the_gateway(current) == {"gateway/disconnected discord"}
        finally:
            gateway.terminate()


@pytest.mark.thorough
def test_a_second_supervisor_is_named(home):
    home.edit_config("mcp_servers:", "no_servers:")
    home.write("logs/gateway.log", "")
    for count in range(1, 11):
        with start_gateway(home) as gateway:
            wait_for(lambda count=count: home.read("logs/gateway.log").count("Gateway running with") == count)
            gateway.terminate()
    said = home.run("weekly-checkup", "--agent", "none")
    assert "The gateway has started 10 times" in said and "second supervisor" in said


def test_a_script_that_fails_under_a_status_of_ok_is_named(current):
    current.write("scripts/backup.py", "import no_such_package\n")
    current.run("hermes", "cron", "create", "0 0 1 1 *", "Report.", "--name", "backup", "--script", "backup.py")
    current.run("sh", "-c", "hermes cron run backup; hermes cron tick")
    assert '"last_status": "ok"' in current.read("cron/jobs.json")
    said = current.run("log-inspect")
    assert "The script of cron job backup fails" in said and "No module named 'no_such_package'" in said


def test_a_job_that_fails_now_and_then_is_named_by_the_record_that_hermes_keeps(current):
    current.write("scripts/flaky.sh", "if [ -s flag ]; then : >flag; exit 3; fi; echo set >flag\n")
    current.run("hermes", "cron", "create", "0 0 1 1 *", "--name", "flaky", "--script", "flaky.sh", "--no-agent")
    run_seven_times = """
from cron.jobs import trigger_job
from cron.scheduler import tick
for _ in range(7):
    trigger_job("flaky")
    tick(verbose=False)
"""
    current.run("python", "-c", run_seven_times)
    said = current.run("log-inspect")
    assert "flaky often fails" in said and "3 of its last 7 runs" in said


def test_hermes_is_asked_for_its_memory_providers(current):
    config = current.read("config.yaml")
    for provider, is_lost in (("byterover", False), ("keeper", True)):
        current.write("config.yaml", f"{config}\nmemory: {{provider: {provider}}}\n")
        assert (f"loss/plugin {provider}" in current.problems("weekly-checkup")) == is_lost
