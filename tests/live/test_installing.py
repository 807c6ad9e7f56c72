"""Each way of installing ends with a checkup of a real home. .ci/run has built them, since that needs the network."""

import os
import re
import subprocess

import pytest
from hermes import LIVE, ROOT

PROGRAMS = {"prompt-size", "toolsets-sync", "skill-audit", "log-inspect", "weekly-checkup", "lean-agent"}


def assert_works(home, folder):
    assert set(os.listdir(folder)) >= PROGRAMS
    assert {"logs/broken broken", "toolsets/drift telegram"} <= home.problems(folder / "weekly-checkup")
    assert home.json(folder / "weekly-checkup")["gaps"] == []


@pytest.mark.parametrize("source", ["path", "git"])
def test_cargo_install(home, source):
    assert_works(home, ROOT / f"target/installed/{source}/bin")


def test_the_wheel(home, tmp_path):
    install = [
        LIVE / "tools/bin/uv",
        "pip",
        "install",
        "--offline",
        "--python",
        LIVE / "tools/bin/python",
        "--prefix",
        tmp_path,
    ]
    subprocess.run([*install, *ROOT.glob("dist/*manylinux2014*.whl")], check=True)
    assert_works(home, tmp_path / "bin")


def test_the_archive(home, tmp_path):
    for file in ROOT.glob("dist/*.tar.gz*"):
        (tmp_path / file.name).symlink_to(file)
    subprocess.run("sha256sum --check *.sha256", shell=True, cwd=tmp_path, check=True)
    subprocess.run(["tar", "-xzf", *ROOT.glob("dist/*.tar.gz"), "--strip-components=1", "-C", tmp_path], check=True)
    for tool in (tmp_path / "bin").iterdir():
        needed = re.findall(r"GLIBC_2\.(\d+)", subprocess.check_output(["objdump", "-T", tool], text=True))
        assert max(map(int, needed)) <= 17
        assert tool.stat().st_size < 15_000_000
        assert ".SH OPTIONS" in (tmp_path / f"share/man/man1/{tool.name}.1").read_text()
        subprocess.run(["bash", "-n", tmp_path / "share/bash-completion/completions" / tool.name], check=True)
    assert_works(home, tmp_path / "bin")
