"""A real gateway that runs and does not work."""

import datetime
import subprocess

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


def test_a_second_supervisor_is_named(home):
    home.edit_config("mcp_servers:", "no_servers:")
    home.write("logs/gateway.log", "")
    for count in range(1, 11):
        with start_gateway(home) as gateway:
            wait_for(lambda count=count: home.read("logs/gateway.log").count("Gateway running with") == count)
            gateway.terminate()
    said = home.run("weekly-checkup", "--agent", "none")
    assert "The gateway has started 10 times" in said and "second supervisor" in said
