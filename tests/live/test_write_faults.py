"""Whatever goes wrong during a write, the config is the old file or the new one, whole."""

import os
import shutil
import subprocess

import pytest
from stand_in import wait_for

OLD, NEW = "platform_toolsets: {cli: [file, web]}\n", "platform_toolsets: {cli: [file]}\n"
APPLY = ["toolsets-sync", "--agent", "none", "--drop", "web", "--platform", "cli", "--apply"]
CALLS = ["mkdir", "write", "fchmod", "fsync", "renameat", "flock"]


def traced(call, fault):
    return [shutil.which("strace"), "-f", "-o", os.devnull, "-e", f"trace={call}", "-e", f"inject={call}:{fault}"]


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


def test_root_leaves_everything_to_the_homes_owner(bare):
    bare.write("config.yaml", OLD)
    subprocess.run(["chown", "-R", "10000:10000", bare.path], check=True)
    bare.run(*APPLY)
    assert bare.read("config.yaml") == NEW
    assert {path.stat().st_uid for path in bare.path.rglob("*")} == {10000}
