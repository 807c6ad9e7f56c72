"""With no flag, the tools find a Hermes that manages its own runtime, and the one in the Docker image."""

import json
import shutil

import pytest
from hermes import OWNER, tool_names, total
from layouts import make_image, make_managed


@pytest.fixture
def newest(built_by, tmp_path):
    return built_by("0.22.2").copy(tmp_path / "home")


def assert_measured_and_scheduled(home):
    before = home.tree()
    report = home.json("prompt-size")
    assert home.tree() == before
    assert report["gaps"] == [] and report["measurement"]["unmeasured"] == {"broken": "down"}
    sent, ours = home.first_request("cron"), report["prompt"]["cron"]
    assert set(ours["tool_bytes"]) == tool_names(sent) and ours["total"] == pytest.approx(total(sent), rel=0.01)

    assert "Next runs" in home.run("weekly-checkup", "install", "--deliver", "local")
    (job,) = json.loads(home.read("cron/jobs.json"))["jobs"]
    home.run("sh", "-c", f"hermes cron run {job['id']}; hermes cron tick")
    said = max(home.path.glob(f"cron/output/{job['id']}/*.md")).read_text()
    assert "MCP server broken cannot start" in said and "Could not" not in said


def test_the_git_installers_layout(newest):
    packages = make_managed(newest)
    assert_measured_and_scheduled(newest)
    shutil.rmtree(packages)
    assert "run `hermes pm repair`" in newest.run("prompt-size", "--fresh")


def test_the_docker_image(newest, mount):
    make_image(newest, mount)
    assert_measured_and_scheduled(newest)
    assert "/lean shows" in newest.run("weekly-checkup", "install", "--deliver", "telegram")
    assert "Next runs" in newest.run("/opt/data/lean/bin/weekly-checkup", "status")
    assert "Done." in newest.run("weekly-checkup", "fix", "1")
    assert {path.lstat().st_uid for path in newest.path.rglob("*")} == {OWNER}
