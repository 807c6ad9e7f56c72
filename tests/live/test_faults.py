"""Faults of the machine, a live gateway beside the checkup, and planted secrets."""

import json
import shutil
import subprocess
import threading
import time

import pytest
from hermes import BIN
from stand_in import wait_for

FORMATS = ("text", "json", "markdown", "github", "html", "prometheus")


def running(pattern):
    return subprocess.run(["pgrep", "-f", pattern], capture_output=True, check=False).stdout


def test_a_read_only_home_is_checked_and_a_change_is_refused(home, mount):
    expected = home.problems("weekly-checkup")
    mount("--bind", "-o", "ro", home.path, home.path)
    assert home.problems("weekly-checkup", "--fresh") == expected
    for flag in ("--apply", "--update-baseline", "--scheduled"):
        assert "Read-only file system" in home.run("weekly-checkup", flag)


def test_a_full_disk_loses_no_log_and_no_message(bare, mount):
    mount("-t", "tmpfs", "-o", "size=1m", "tmpfs", bare.path)
    log = "".join(f"{hash(str(number))}\n" for number in range(40_000))
    bare.write("lean/policy.yaml", "logs: {max_size: 100 KB}")
    bare.write("logs/big.log", log)
    assert "--keep-tail" in bare.run("log-inspect", "--apply") and bare.read("logs/big.log") == log
    with pytest.raises(OSError):
        bare.write("filler", bytes(1 << 20))
    for _ in range(2):
        said = bare.run("weekly-checkup", "--scheduled", "--agent", "none")
        assert "No space left" in said and "big.log" in said
    assert (
        "No space left" in bare.run("log-inspect", "--apply", "--keep-tail", "10KB")
        and bare.read("logs/big.log") == log
    )
    (bare.path / "filler").unlink()
    assert "Done." in bare.run("log-inspect", "--apply", "--keep-tail", "10KB")


def test_a_hung_server_and_a_killed_checkup_leave_no_process(home):
    home.edit_config("mcp_servers:\n", "mcp_servers:\n  hung: {command: sleep, args: ['4711']}\n")
    home.write("lean/policy.yaml", "prompt: {time_limit: 30}")
    assert home.json("prompt-size")["measurement"]["unmeasured"] == {"broken": "down", "hung": "down"}
    assert not running("sleep 4711")
    with subprocess.Popen(["prompt-size", "--fresh"], **home.process()) as checkup:
        wait_for(lambda: running("sleep 4711"))
        checkup.kill()
    wait_for(lambda: not running("sleep 4711|lean_main"), 10)


def test_root_runs_the_agent_as_the_owner_and_leaves_everything_to_them(bare, mount):
    mount("-t", "tmpfs", "tmpfs", "/mnt")
    subprocess.run(["cp", BIN / "lean-agent", "/mnt"], check=True)
    bare.path = bare.path / "/mnt/home"
    bare.write("config.yaml", "")
    bare.write("SOUL.md", "Only root may read this")
    subprocess.run(["chown", "10000:10000", bare.path], check=True)
    (bare.path / "SOUL.md").chmod(0o600)
    assert "Permission denied" in bare.run("prompt-size", "--agent", "/mnt/lean-agent")
    subprocess.run(["chown", "-R", "10000:10000", bare.path], check=True)
    assert "no baseline" in bare.run("weekly-checkup", "--scheduled", "--agent", "/mnt/lean-agent")
    assert {path.stat().st_uid for path in bare.path.rglob("*")} == {10000}


def test_fifty_checkups_go_unnoticed_by_a_gateway_that_is_answering(home, server):
    done, answered = threading.Event(), []

    def chat():
        while not done.is_set():
            server.sent_to_chat.clear()
            server.typed_in_chat.put("Hello")
            answered.append(wait_for(lambda: any("Finished" in text for text in server.sent_to_chat), 30))

    with home.gateway() as gateway:
        home.first_request("api_server")
        errors, config = home.read("logs/errors.log"), home.read("config.yaml")
        talker = threading.Thread(target=chat)
        talker.start()
        try:
            for number in range(50):
                assert home.json("weekly-checkup", *["--fresh"][: number % 5 == 0])["gaps"] == []
            assert talker.is_alive()
        finally:
            done.set()
            talker.join()
        assert gateway.poll() is None and len(answered) >= 5 and home.read("config.yaml") == config
        assert [
            line for line in home.read("logs/errors.log").removeprefix(errors).splitlines() if "check_fn" not in line
        ] == []


def test_no_planted_secret_reaches_an_output(home):
    def planted(place):
        return f"PLANTED{place}7f3a9c1e5b"

    home.write(".env", home.read(".env") + f"SERVICE_KEY={planted('env')}\nDB_PASSWORD='PLANTED plain'\n")
    home.edit_config("api_key: unused", f"api_key: {planted('config')}")
    leaky = {
        "command": "sh",
        "args": ["-c", 'echo "Error: bad $0 $1 $X" >&2', planted("arg"), "--token=PLANTEDtoken"],
        "env": {"X": planted("own")},
    }
    remote = {
        "url": f"http://127.0.0.1:1/mcp?k={planted('url')}",
        "headers": {"Authorization": f"Bearer {planted('header')}"},
    }
    home.edit_config("mcp_servers:\n", f"mcp_servers:\n  leaky: {json.dumps(leaky)}\n  remote: {json.dumps(remote)}\n")
    home.write("memories/MEMORY.md", "# PLANTED heading\nThe door code is PLANTED")
    home.write("memories/USER.md", "## PLANTED\nPLANTED")
    said = home.run("prompt-size", "--update-baseline")
    home.chat()
    everything = f"PLANTED plain {planted('config')} {planted('header')} {planted('onlyinthelog')} password=PLANTEDlog"
    home.write("logs/plugin.log", time.strftime(f"%F %T,000 ERROR plugin: Refused {everything}\n") * 30)
    home.write("cron/jobs.json", json.dumps([{"id": "1", "last_status": "error", "last_error": everything}]))
    home.write("memories/MEMORY.md", "# PLANTED anew")

    said += "".join(home.run("weekly-checkup", "--show", "--format", name) for name in FORMATS)
    for command in (
        "weekly-checkup --scheduled",
        "prompt-size --diff --show",
        "weekly-checkup --update-baseline",
        "toolsets-sync --drop leaky,remote",
        "log-inspect --fix leaky --apply",
    ):
        said += home.run(*command.split())
    assert "Error: bad ***" in said and "Refused ***" in said
    stored = [path for path in (home.path / "lean").rglob("*") if path.is_file() and "backups" not in path.parts]
    assert [line for line in said.splitlines() if "PLANTED" in line] == []
    assert [path for path in stored if b"PLANTED" in path.read_bytes()] == []
    assert all(path.stat().st_mode & 0o077 == 0 for path in (home.path / "lean/backups").rglob("*"))


def test_a_kill_of_every_process_leaves_no_copy_of_the_credentials(home, tmp_path):
    home.write(".env", home.read(".env") + "ANYTHING=plumtart\n")
    home.write("auth.json", '{"version": 1, "providers": {}, "note": "plumtart"}')
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    home.variables["TMPDIR"] = str(scratch)
    # The end of a PID namespace kills all that is in it at once, as a service stop does.
    contained = [shutil.which("unshare"), "--pid", "--fork", "--mount-proc", "--kill-child"]
    with subprocess.Popen([*contained, "prompt-size", "--fresh"], **home.process()) as run:
        wait_for(lambda: list(scratch.glob("*/home/logs")))
        run.kill()
    left = [path for path in scratch.rglob("*") if path.is_file() and not path.is_symlink()]
    assert left and [path for path in left if b"plumtart" in path.read_bytes()] == []
