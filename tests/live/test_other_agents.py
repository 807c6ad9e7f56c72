"""The recipes of docs/ci.md with the real agents, against a recorder that shares no code with the gate."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hermes import BIN, LIVE, ROOT

MODULES = LIVE / "agents/node_modules"
PATH = f"{BIN}:{MODULES}/opencode-linux-x64/bin:{MODULES}/.bin:{LIVE}/path:/usr/bin:/bin"
PORT = 8799
RULES = "# Rules\n\n" + "".join(f"## Rule {number}\n\n{'Keep it plain. ' * 50}\n\n" for number in range(40))
PLAYWRIGHT = ["node", str(LIVE / "node_modules/@playwright/mcp/cli.js"), "--headless"]
SERVER_FILES = {
    "pi": (
        "mcp.json",
        {"mcpServers": {"playwright": {"command": "node", "args": PLAYWRIGHT[1:], "exposure": "direct"}}},
    ),
    "opencode": ("opencode.json", {"mcp": {"playwright": {"type": "local", "command": PLAYWRIGHT}}}),
}
# In place of prompt-size, it runs the command against the recorder.
PASS_THROUGH = f"""
prompt-size() {{
  while [ "$1" != -- ]; do shift; done; shift
  OPENAI_API_KEY=x OPENAI_BASE_URL=http://127.0.0.1:{PORT}/v1 "$@"
}}
"""


def recipe(agent):
    return re.search(rf"(?s)### {agent}\n.*?```bash\n(.*?)```", (ROOT / "docs/ci.md").read_text())[1]


def run(script, folder):
    return subprocess.run(
        ["bash", "-c", script], cwd=folder, env={"PATH": PATH}, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )


def repository(path):
    subprocess.run(["git", "init", "--quiet", path], check=True)
    (path / "AGENTS.md").write_text("# Rules\n\nBe brief.\n")
    return path


@contextmanager
def recorder():
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_error(400)

    with ThreadingHTTPServer(("127.0.0.1", PORT), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield bodies
        finally:
            server.shutdown()


def given_to_the_model(value):
    """Every text and every list of tools, wherever it stands."""
    if isinstance(value, list):
        return sum(map(given_to_the_model, value))
    total = 0
    for key, field in value.items() if isinstance(value, dict) else ():
        if key == "tools":
            total += len(json.dumps(field, ensure_ascii=False).encode())
        elif key in ("text", "content", "instructions") and isinstance(field, str):
            total += len(field.encode())
        else:
            total += given_to_the_model(field)
    return total


@pytest.mark.parametrize("agent", ["Codex", "pi", "opencode", "OpenClaw"])
def test_the_gate_counts_what_is_sent_and_names_what_was_added(agent, tmp_path):
    script, first = recipe(agent), repository(tmp_path / "a")
    with recorder() as bodies:
        run(PASS_THROUGH + script, first)
    saved = run(script.replace("--gate", "--update-baseline"), first)
    assert "Saved the baseline" in saved.stdout, saved.stdout + saved.stderr
    ours = json.loads((first / ".lean/baseline.json").read_text())["prompt"]["platforms"]["request"]["total"]
    sent = given_to_the_model(json.loads(max(bodies, key=len)))
    print(f"{agent}: {ours} B, recorded {sent} B")
    assert ours == pytest.approx(sent, rel=0.01)

    other = repository(tmp_path / ("another checkout, with a much longer name " * 3))
    (first / ".lean").rename(other / ".lean")
    unchanged = run(script, other)
    assert (unchanged.returncode, unchanged.stdout) == (0, "")

    (other / "AGENTS.md").write_text(RULES)
    if agent in SERVER_FILES:
        name, content = SERVER_FILES[agent]
        (other / name).write_text(json.dumps(content))
    grown = run(script, other)
    assert grown.returncode == 1 and re.search(r"AGENTS\.md \(\+[123]\d KB", grown.stdout), grown.stdout
    assert ("playwright (25 tools" in grown.stdout) == (agent in SERVER_FILES), grown.stdout
    assert "Rule 39" not in grown.stdout and "Hermes" not in grown.stdout


def test_an_agent_that_ignores_the_url_is_kept_from_its_provider(tmp_path):
    """With no set-up, pi takes the dummy key to Anthropic's real address. The namespace has no way there."""
    (tmp_path / ".lean").mkdir()
    (tmp_path / ".lean/policy.yaml").write_text("prompt: {time_limit: 8}")
    done = run(f"HOME={tmp_path} prompt-size --gate -- pi -p hi", tmp_path)
    assert done.returncode == 2 and re.search(r"kept from contacting .*api\.(anthropic|openai)\.com", done.stdout)
