"""From `install` to a repair made on the phone, through the real gateway."""

import json
import re

from hermes import ask_api_server, call_webhook
from stand_in import text_of, wait_for

OWNER_CHAT, GUEST_CHAT, OTHER_GUEST_CHAT = 7, 8, 9
ECHO_ROUTE = 'routes: {echo: {secret: shared, prompt: "{text}", deliver: telegram}, '


def jobs(home):
    return json.loads(home.read("cron/jobs.json"))["jobs"]


def hear(server, words):
    """The gateway also tells the chat of its own affairs."""
    return wait_for(lambda: [text.replace("\\", "") for text in server.sent_to_chat if words in text])[0]


def say(server, line, expected):
    server.sent_to_chat.clear()
    server.typed_in_chat.put(line)
    return hear(server, expected)


def first_request(server, user):
    """A conversation keeps its system prompt, so each measurement takes a new user."""
    say(server, (user, "Hello"), "Finished")
    request = server.requests[-1]
    # Hermes's look at the machine's Python runs out of time when that is busy.
    return re.sub("Python toolchain: .*", "", text_of(request["messages"][0])), request["tools"]


def test_the_report_arrives_and_only_the_owner_acts_on_it_with_no_model(current, server):
    home = current
    home.write(".env", home.read(".env").replace("ALLOWED_USERS=7", "ALLOWED_USERS=7,8,9"))
    home.edit_config("routes: {", ECHO_ROUTE)
    with home.gateway():
        before = first_request(server, GUEST_CHAT)
        said = home.run("weekly-checkup", "install")
        assert "In the telegram chat 7, /lean" in said and "send /restart" in said, said
    assert "# tried once" in (config := home.read("config.yaml"))
    (job,) = jobs(home)
    home.run("python", "-c", "import sys, cron.jobs; cron.jobs.trigger_job(sys.argv[1])", job["id"])

    server.sent_to_chat.clear()
    calls_before = server.model_calls
    with home.gateway():
        report = hear(server, "Hermes checkup")
        assert "Reply /lean fix 1" in report and "--home" not in report and "/restart" not in report, report
        number = re.search(r"(\d+)\. MCP server broken cannot start", report)[1]
        wait_for(lambda: jobs(home)[0]["last_status"] == "ok")

        server.recipients.clear()
        server.typed_in_chat.put((OTHER_GUEST_CHAT, "/lean"))
        server.typed_in_chat.put((GUEST_CHAT, f"/lean fix {number}"))
        server.sent_to_chat.clear()
        call_webhook("echo", text=f"/lean fix {number}")
        assert "left-behind" in say(server, f"/lean {number}", "broken")
        assert (
            server.recipients == [OWNER_CHAT] and "broken" in home.json("toolsets-sync")["toolsets"]["effective"]["cli"]
        )

        assert f"{home.path}/config.yaml" in say(server, f"/lean fix {number} --diff", "Nothing has changed")
        config = home.read("config.yaml")
        receipt = say(server, f"/lean fix {number}", "left")
        assert "/lean undo" in receipt
        assert home.read("config.yaml") == config.replace("left-behind]\n", "left-behind]\n    enabled: false\n")
        assert "Open again: MCP server broken" in say(server, "/lean undo", "Undid")
        assert home.read("config.yaml") == config
        assert "telegram" in say(server, "/lean cost", "The last 30 days")
        assert server.model_calls == calls_before and server.uploads == 0

        # The API server has no commands, and hands the words to the model.
        assert "Finished." in ask_api_server(f"/lean fix {number}")
        assert "enabled: false\n" not in home.read("config.yaml")
        assert first_request(server, OTHER_GUEST_CHAT) == before
        assert home.run("weekly-checkup", "status", "--gate")

    home.run("weekly-checkup", "uninstall")
    assert jobs(home) == [] and not (home.path / "scripts/weekly-checkup.sh").exists()
    assert not (home.path / "plugins/hermes-lean").exists() and "hermes-lean" not in home.read("config.yaml")
    assert not [problem for problem in home.problems("weekly-checkup") if problem.startswith(("loss/", "gap"))]
