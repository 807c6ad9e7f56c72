"""Capture against what real programs send, tokens against a second library, and an upgrade against the wire."""

import json
import subprocess
import sys

import pytest
from hermes import LIVE, PLATFORMS, ROOT, size, tool_names, total
from stand_in import text_of

SYSTEM = "Be brief. 请简短。"
SCHEMA = {"type": "object", "properties": {"path": {"type": "string", "description": "路径"}}}
FLAT = {"type": "function", "name": "read", "parameters": SCHEMA}
USER = [{"role": "user", "content": "Hi"}]
CLIENTS = {
    "openai.OpenAI().chat.completions": {
        "messages": [{"role": "system", "content": SYSTEM}, *USER],
        "tools": [{"type": "function", "function": {"name": "read", "parameters": SCHEMA, "strict": True}}],
    },
    "openai.OpenAI().responses": {"instructions": SYSTEM, "input": USER, "tools": [FLAT]},
    "anthropic.Anthropic().messages": {
        "system": [{"type": "text", "text": SYSTEM}],
        "messages": USER,
        "max_tokens": 9,
        "tools": [{"name": "read", "input_schema": SCHEMA}],
    },
}
SMOLAGENTS = """
import smolagents
smolagents.ToolCallingAgent([], smolagents.OpenAIServerModel("m"), max_steps=1).run("Hi")
"""


@pytest.mark.parametrize("client", CLIENTS)
def test_the_official_clients_take_the_answers_whole_and_streamed(bare, tmp_path, client):
    script = f"""
import {client.partition(".")[0]}, pathlib
arguments = {CLIENTS[client]!r} | {{"model": "m"}}
assert "OK." in str({client}.create(**arguments))
with {client}.stream(**arguments) as stream:
    assert "OK." in str(list(stream))
pathlib.Path("{tmp_path}/done").touch()
"""
    ours = bare.json("prompt-size", "--", sys.executable, "-c", script)["prompt"]["request"]
    assert (tmp_path / "done").exists()
    assert (ours["system_prompt"], ours["tools"]) == (size(SYSTEM), size(CLIENTS[client]["tools"]))


def test_smolagents(bare, server):
    ours = bare.json("prompt-size", "--", sys.executable, "-c", SMOLAGENTS)["prompt"]["request"]
    bare.run("env", f"OPENAI_BASE_URL={server.url}/v1", "OPENAI_API_KEY=x", sys.executable, "-c", SMOLAGENTS)
    assert ours["total"] == total(server.requests[-1]) and "final_answer" in ours["tool_bytes"]


def test_hermes_is_captured_on_a_fixed_port_and_its_prefix_is_stable(home, server):
    sent = home.first_request("cli")
    assert home.run("prompt-size", "--cache-check") == ""
    home.edit_config(f"{server.url}/v1", "http://127.0.0.1:8703/v1")
    ours = home.json("prompt-size", "--port", "8703", "--", "hermes", "chat", "-Q", "-q", "Hi")["prompt"]["request"]
    assert (ours["system_prompt"], ours["tools"]) == (size(text_of(sent["messages"][0])), size(sent["tools"]))


@pytest.mark.parametrize(("model", "encoding"), [("gpt-4o", "o200k_base"), ("gpt-4", "cl100k_base")])
def test_tokens_equal_those_of_js_tiktoken(bare, model, encoding):
    count = f"console.log(require('js-tiktoken').getEncoding('{encoding}').encode(fs.readFileSync(0, 'utf8')).length)"
    tools = [FLAT] * 20

    def theirs(text):
        return int(subprocess.check_output(["node", "-e", count], input=text.encode(), cwd=LIVE))

    for language in ("en", "zh"):
        text = (ROOT / f"shared/text/locales/{language}/common.ftl").read_text()
        bare.write("body.json", json.dumps({"model": model, "instructions": text, "tools": tools}))
        ours = bare.json("prompt-size", "--show", "--request", bare.path / "body.json")["prompt"]["request"]["tokens"]
        assert (ours["system_prompt"], ours["is_estimate"]) == (theirs(text), False)
    assert ours["tools"] == theirs(json.dumps(tools, ensure_ascii=False, separators=(",", ":")))


def test_an_upgrade_is_predicted_and_the_home_is_untouched(home):
    home.release = "0.16.0"
    home.edit_config("_config_version: 33", "_config_version: 27")
    home.edit_config("[clarify,", "[moa, clarify,")
    before = home.tree()
    assert home.run("weekly-checkup", "--against", LIVE / "0.16.0/bin/hermes") == ""
    report = home.json("weekly-checkup", "--against", LIVE / "0.19.0/bin/hermes")
    assert home.tree() == before and report["gaps"] == []
    named = {f"{finding['rule']} {finding['subject']}" for finding in report["findings"]}
    assert {"upgrade/growth cli", "upgrade/renamed-tool files", "upgrade/unknown-toolset moa"} <= named
    home.release = "0.19.0"
    for platform, request in home.wire(PLATFORMS).items():
        assert report["prompt"][platform]["total"] == pytest.approx(total(request), rel=0.01), platform
        assert set(report["prompt"][platform]["tool_bytes"]) == tool_names(request)
