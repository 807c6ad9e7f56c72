"""Runs the commands in the manual, and the recipes for CI."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import jsonschema
import pytest
import yaml
from hermes import BIN, LIVE, ROOT

# test_local_models.py runs lean-agent's page, which needs models and providers.
PAGES = [
    path
    for path in (*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md"))
    if "```sh" in path.read_text() and path.name != "lean-agent.md"
]
TOOLS = ("prompt-size", "toolsets-sync", "skill-audit", "log-inspect", "weekly-checkup")
AGENT = """
import json, pathlib, openai
tools = [{"type": "function", "function": {"name": path.stem, "description": path.read_text()}} for path in pathlib.Path().glob("*.tool")]
openai.OpenAI().chat.completions.create(model="m", messages=[{"role": "system", "content": "Be brief."}], tools=tools)
"""


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def with_agent(home):
    work = home.process()["cwd"]
    (work / "agent.py").write_text(AGENT)
    (work / "read.tool").write_text("Reads a file.")
    (work / "bin").mkdir()
    (work / "bin/python").write_text(f'#!/bin/sh\nexec {sys.executable} "$@"')
    (work / "bin/python").chmod(0o755)
    return work


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_a_page_work_in_order(home, server, page):
    work = with_agent(home)
    shutil.copytree(ROOT / "docs/sample-home", work / "docs/sample-home")
    (work / "hermes-next").symlink_to(LIVE / "0.18.2")
    (work / "request.json").write_text(json.dumps(server.requests[0]))
    home.write("lean/policy.yaml", "idle: {min_days: 0, min_sessions: 0}")
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith(TOOLS):
            variables = f"PATH={work}/bin:$PATH OPENAI_API_KEY=x OPENAI_BASE_URL={server.url}/v1"
            said = home.run("sh", "-c", f"export {variables}; {line}\n[ $? -le {int('--gate' in line)} ]")
            assert not re.search("Could not (check|finish)|未能完成|无法检查", said), f"{line}\n{said}"


def test_the_recipe_for_a_source_repo(bare):
    work = with_agent(bare)
    workflow = yaml.safe_load(next(block for block in blocks(ROOT / "docs/ci.md", "yaml") if "agent.py" in block))
    arguments = workflow["jobs"]["size"]["steps"][-1]["with"]["args"]
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    variables = {
        "PATH": f"{work}/bin:{BIN}:/usr/bin",
        "TOOL": "prompt-size",
        "GITHUB_STEP_SUMMARY": f"{work}/../summary",
    }

    def gate(status, arguments=arguments):
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in (["init"], ["add", "--all"], ["commit", "--allow-empty", "--message=next"], ["clean", "-fdx"]):
            bare.run(*git, *command)
        done = subprocess.run(
            ["bash", "-e", "-c", script], cwd=work, env=variables | {"ARGS": arguments}, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def accept():
        subprocess.run(
            ["prompt-size", "--update-baseline", *shlex.split(arguments)], cwd=work, env=variables, check=True
        )

    assert "no baseline" in gate(1)
    accept()
    gate(0)
    (work / "deploy.tool").write_text("x" * 5000)
    assert re.search("::warning .*New: deploy.*B over the tolerance", gate(1, f"--gate {arguments}"))
    accept()
    gate(0)
    assert "does not exist" in gate(2, "--request gone.json")
    assert "deploy" in (work.parent / "summary").read_text()


@pytest.mark.parametrize("has_release", [True, False])
def test_the_action_takes_the_archive_of_a_release_and_builds_only_without_one(tmp_path, has_release):
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]["run"]
    download = f"cp {ROOT}/dist/$7 ." if has_release else "exit 1"
    (tmp_path / "gh").write_text(f"#!/bin/sh\n{download}\n")
    (tmp_path / "gh").chmod(0o755)
    variables = {"PATH": f"{tmp_path}:/usr/bin", "TAG": "v1", "REPOSITORY": "a/b", "GITHUB_ACTION_PATH": ROOT}
    variables |= {"RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": tmp_path / "output"}
    subprocess.run(["bash", "-e", "-c", script], env=variables, check=True)
    assert (tmp_path / "hermes-lean/bin/prompt-size").exists() == has_release != (tmp_path / "output").exists()


def test_actionlint_accepts_every_workflow(tmp_path):
    for number, block in enumerate(block for block in blocks(ROOT / "docs/ci.md", "yaml") if "jobs:" in block):
        (tmp_path / f"{number}.yml").write_text(block)
    subprocess.run(
        [LIVE / "conda/bin/actionlint", *tmp_path.glob("*.yml"), *ROOT.glob(".github/workflows/*")], check=True
    )


def test_the_policies_in_the_manual_follow_the_schema(bare):
    schema = json.loads((ROOT / "docs/policy.schema.json").read_text())
    bare.write("config.yaml", "")
    for text in [(ROOT / "baselines/policy.yaml").read_text(), *blocks(ROOT / "docs/weekly.md", "yaml")]:
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(text), default=str)), schema)
        bare.write("lean/policy.yaml", text)
        assert bare.json("skill-audit")["gaps"] == []
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"prompt": {"celing": 1}}, schema)
