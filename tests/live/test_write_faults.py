"""Whatever goes wrong during a write, the config is the old file or the new one, and no byte is lost."""

import itertools
import os
import shutil
import subprocess

import pytest
from stand_in import wait_for

OLD, NEW = "platform_toolsets: {cli: [file, web]}\n", "platform_toolsets: {cli: [file]}\n"
APPLY = ["toolsets-sync", "--agent", "none", "--drop", "web", "--platform", "cli", "--apply"]
CALLS = ["mkdir", "write", "fchmod", "fsync", "renameat", "flock"]


def traced(call, fault, trace=os.devnull):
    return [shutil.which("strace"), "-f", "-o", trace, "-e", f"trace={call}", "-e", f"inject={call}:{fault}"]


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
def test_a_fault_at_each_step(bare, fault):
    outcomes = set()
    for call in CALLS:
        for nth in range(1, 10):
            shutil.rmtree(bare.path)
            bare.write("config.yaml", OLD)
            said = bare.run(*traced(call, f"{fault}:when={nth}"), *APPLY, status=None)
            outcomes.add(config := bare.read("config.yaml"))
            assert config == NEW or "KILL" in fault or "No space left" in said
            if config == NEW:
                bare.run("toolsets-sync", "--rollback")
            assert bare.read("config.yaml") == OLD
            assert "Done." in bare.run(*APPLY)
    assert outcomes == {OLD, NEW}


def test_a_disk_that_is_really_full(bare, mount):
    mount("-t", "tmpfs", "-o", "size=64k", "tmpfs", bare.path)
    bare.write("config.yaml", OLD)
    with pytest.raises(OSError):
        bare.write("filler", bytes(100_000))
    assert "No space left" in bare.run(*APPLY)
    assert bare.read("config.yaml") == OLD


def test_an_edit_by_hermes_in_between_is_kept(bare):
    bare.write("config.yaml", OLD)
    with subprocess.Popen(
        [*traced("fsync", "delay_exit=1500000"), *APPLY], stdout=subprocess.PIPE, **bare.process()
    ) as run:
        wait_for(lambda: list(bare.path.glob("lean/backups/*")))
        bare.write("config.yaml", OLD + "timezone: UTC\n")
        assert b"changed by another program" in run.stdout.read()
    assert bare.read("config.yaml") == OLD + "timezone: UTC\n"


def test_a_single_file_mount_is_written_in_place(bare, mount, tmp_path):
    (tmp_path / "on-the-host.yaml").write_text(OLD)
    bare.write("config.yaml", "")
    mount("--bind", tmp_path / "on-the-host.yaml", bare.path / "config.yaml")
    assert "written in place" in bare.run(*APPLY)
    assert (tmp_path / "on-the-host.yaml").read_text() == NEW


LOG = "".join(f"line {number}\n" for number in range(9000))
TWIN = "---\nname: twin\ndescription: d\n---\nb\n"
EVERYTHING = ["weekly-checkup", "--agent", "none"]


def fill(home):
    for folder in ("skills", "logs", "lean"):
        for child in home.path.glob(f"{folder}/*"):
            shutil.rmtree(child) if child.is_dir() else child.unlink()
    home.write("config.yaml", "_config_version: 33\n" + NEW)
    home.write(".env", "TELEGRAM_BOT_TOKEN=1:a")
    home.write("lean/policy.yaml", "logs: {max_size: 10 KB}")
    home.write("logs/update.log", LOG)
    for place in "ab":
        home.write(f"skills/{place}/twin/SKILL.md", TWIN)
    return contents(home)


def contents(home):
    files = [home.path / "config.yaml", home.path / "logs/update.log", *home.path.glob("skills/*/*/SKILL.md")]
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize("fault", ["signal=KILL", "error=ENOSPC"])
@pytest.mark.parametrize("broken", ["--apply", "--rollback"])
@pytest.mark.parametrize("skills_on_another_device", [False, True])
def test_no_byte_is_lost_at_any_writing_call(bare, mount, tmp_path, fault, broken, skills_on_another_device):
    if skills_on_another_device:
        (bare.path / "skills").mkdir()
        mount("-t", "tmpfs", "tmpfs", bare.path / "skills")
    faults, trace = 0, tmp_path / "trace"
    for call in [*CALLS, "rename", "ftruncate", "unlink", "unlinkat", "copy_file_range"]:
        for nth in itertools.count(1):
            before = fill(bare)
            if broken == "--rollback":
                assert "Done." in bare.run(*EVERYTHING, "--apply")
            bare.run(*traced(call, f"{fault}:when={nth}", trace), *EVERYTHING, broken, status=None)
            said = bare.run(*EVERYTHING, "--rollback")
            assert contents(bare) == before, (call, nth, said)
            if "INJECTED" not in trace.read_text() and "SIGKILL" not in trace.read_text():
                break
            faults += 1
    assert faults > 5
