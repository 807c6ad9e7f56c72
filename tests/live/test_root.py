"""Root does nothing in a home that its owner could not."""

import os
import subprocess

import pytest
from hermes import OWNER

CONFIG = "_config_version: 33\nplatform_toolsets: {cli: [file, web]}\n"
DROP = ["toolsets-sync", "--agent", "none", "--drop", "web", "--platform", "cli", "--apply"]


def hand_over(home):
    subprocess.run(["chown", "-hR", f"{OWNER}:{OWNER}", home.path], check=True)


def test_all_that_root_writes_is_the_owners(owned):
    owned.write("config.yaml", CONFIG)
    hand_over(owned)
    assert "Done." in owned.run(*DROP)
    assert {path.stat().st_uid for path in owned.path.rglob("*")} == {OWNER}


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("lean", "."),
        ("lean/reports", "."),
        ("lean/backups", "."),
        ("lean/baseline.json", "private"),
        ("lean/policy.yaml", "private"),
        ("logs/update.log", "private"),
        ("logs", "."),
    ],
)
def test_a_link_gives_the_owner_nothing_of_roots(owned, link, target):
    vault = owned.path.parent / "vault"
    vault.mkdir(mode=0o700)
    text = "ERROR plumtart: refused\n" * 500_000
    (vault / "private").write_text(text)
    owned.write("config.yaml", CONFIG)
    (owned.path / link).parent.mkdir(exist_ok=True)
    (owned.path / link).symlink_to(vault / target)
    hand_over(owned)
    said = owned.run(*DROP)
    for flag in ("--scheduled", "--update-baseline", "--apply", "--rollback", "--show"):
        said += owned.run("weekly-checkup", "--agent", "none", flag)
    assert "plumtart" not in said
    assert {path.name: path.read_text() == text for path in vault.iterdir()} == {"private": True}


@pytest.mark.parametrize("mode", [0o755, 0o777])
def test_nor_does_it_in_a_folder_of_roots(owned, mode):
    vault = owned.path.parent / "vault"
    vault.mkdir(mode=0o700)
    (vault / "app.log").write_text("ERROR plumtart: refused\n" * 1_000_000)
    owned.write("config.yaml", CONFIG)
    (owned.path / "logs").symlink_to(vault)
    hand_over(owned)
    os.chown(owned.path, 0, 0)
    owned.path.chmod(mode)
    for flag in ("--show", "--apply"):
        assert "refused" not in owned.run("log-inspect", "--agent", "none", flag)
    assert (vault / "app.log").stat().st_size == 24_000_000
