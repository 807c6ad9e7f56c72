"""A home in which the real Hermes runs, and the requests that it really sends."""

import hmac
import json
import os
import select
import shutil
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from stand_in import StandIn, calls, text_of, wait_for

ROOT = Path(__file__).resolve().parents[2]
LIVE = ROOT / "target/live"
BIN = Path(os.environ.get("LEAN_BIN", ROOT / "target/release"))
SOURCE = LIVE / "hermes_agent-0.19.0"
FILESYSTEM = LIVE / "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"
PLATFORMS = ("cli", "cron", "telegram", "api_server", "webhook")
# The third party's builds, which defer tools and have a one-shot mode.
OWNER = 10000
LATER = ("0.21.5", "0.22.2")
CONFIG_VERSIONS = {"0.16.0": 27, "0.18.2": 33, "0.19.0": 33, "0.21.5": 46, "0.22.2": 50}
API_KEY = "an-api-server-key-of-enough-length-1"
API_PORT, WEBHOOK_PORT = 8701, 8702

CONFIG = """\
_config_version: {version}
model: {{default: deepseek-chat, provider: custom, base_url: "{url}/v1", api_key: unused, context_length: 131072}}
toolsets: [hermes-cli, kanban]  # tried once
platform_toolsets:
  cli: [clarify, cronjob, file, memory, session_search, skills, terminal, todo, vision, web]
mcp_discovery_timeout: 60
mcp_single_query_discovery_timeout: 60
mcp_servers:
  files:
    command: {live}/path/node
    args: [{filesystem}, {live}/path]
  playwright:
    command: {live}/path/node
    args: [{live}/node_modules/@playwright/mcp/cli.js, --headless]
  broken:
    command: {live}/path/node
    args: [--require, left-behind]
platforms:
  telegram: {{enabled: true, extra: {{base_url: "{url}/bot", fallback_ips: [100.64.0.1]}}}}
  api_server: {{enabled: true, extra: {{host: 127.0.0.1, port: {api}}}}}
  webhook:
    enabled: true
    extra: {{host: 127.0.0.1, port: {webhook}, routes: {{route: {{secret: shared, prompt: Hello, deliver: log}}}}}}
security: {{tirith_enabled: false, allow_lazy_installs: false}}
model_catalog: {{enabled: false}}
"""
ENV = f"""\
TELEGRAM_BOT_TOKEN=1:{"t" * 35}
TELEGRAM_ALLOWED_USERS=7
TELEGRAM_HOME_CHANNEL=7
HERMES_TELEGRAM_DISABLE_FALLBACK_IPS=1
API_SERVER_KEY={API_KEY}
"""


def size(value: Any) -> int:
    return len((value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).encode())


def total(request: dict[str, Any]) -> int:
    return size(text_of(request["messages"][0])) + size(request["tools"])


def tool_names(request: dict[str, Any]) -> set[str]:
    return {tool["function"]["name"] for tool in request["tools"]}


def listens(port: int) -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def post(url: str, body: bytes, headers: dict[str, str]) -> str:
    request = urllib.request.Request(url, body, headers | {"Content-Type": "application/json"})
    return str(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read().decode())


def ask_api_server(text: str) -> str:
    body = json.dumps({"messages": [{"role": "user", "content": text}]}).encode()
    return post(f"http://127.0.0.1:{API_PORT}/v1/chat/completions", body, {"Authorization": f"Bearer {API_KEY}"})


def call_webhook(route: str, **fields: str) -> str:
    body = json.dumps(fields).encode()
    signature = "sha256=" + hmac.new(b"shared", body, "sha256").hexdigest()
    return post(f"http://127.0.0.1:{WEBHOOK_PORT}/webhooks/{route}", body, {"X-Hub-Signature-256": signature})


@dataclass
class Home:
    path: Path
    server: StandIn
    release: str = "0.19.0"
    # Replaces variables of the usual environment; an empty value removes one.
    variables: dict[str, str] = field(default_factory=dict)

    @classmethod
    def lived_in(cls, path: Path, server: StandIn, release: str = "0.19.0") -> "Home":
        """Its owner has used the terminal, files, skills, memory and one tool of one MCP server."""
        assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == [], "use offline.sh"
        home = cls(path, server, release)
        places = {"live": LIVE, "filesystem": FILESYSTEM, "api": API_PORT, "webhook": WEBHOOK_PORT}
        home.write("config.yaml", CONFIG.format(url=server.url, version=CONFIG_VERSIONS[release], **places))
        home.write(".env", ENV)
        listing: dict[str, Any] = {"name": "mcp__files__list_directory", "arguments": {"path": str(LIVE / "path")}}
        home.chat(
            ("terminal", {"command": "date"}),
            ("read_file", {"path": str(path / "SOUL.md")}),
            ("skill_view", {"name": "arxiv"}),
            ("memory", {"action": "add", "target": "memory", "content": "备份在三点运行。"}),
            ("tool_call", {"calls": [listing]}) if release in LATER else (listing["name"], listing["arguments"]),
        )
        return home

    def copy(self, path: Path) -> "Home":
        shutil.copytree(self.path, path, symlinks=True)
        return replace(self, path=path, variables=dict(self.variables))

    def write(self, name: str, content: str | bytes) -> None:
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name: str) -> str:
        return (self.path / name).read_bytes().decode()

    def edit_config(self, old: str, new: str) -> None:
        assert old in self.read("config.yaml")
        self.write("config.yaml", self.read("config.yaml").replace(old, new))

    def tree(self) -> dict[Path, bytes]:
        """Everything that a check must leave as it is."""
        files = (path for path in self.path.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
        return {path: path.read_bytes() for path in files if not path.is_relative_to(self.path / "lean")}

    def process(self) -> dict[str, Any]:
        user = self.path.parent / "user"
        user.mkdir(exist_ok=True)
        variables = {
            "PATH": f"{BIN}:{LIVE}/path:{LIVE}/{self.release}/bin",
            "HOME": str(user),
            "LANG": "C.UTF-8",
            "HERMES_HOME": str(self.path),
            "HERMES_BUNDLED_SKILLS": str(SOURCE / "skills"),
            "HERMES_DISABLE_LAZY_INSTALLS": "1",
            "HERMES_GATEWAY_LOCK_DIR": str(user / "locks"),
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        variables = {name: value for name, value in (variables | self.variables).items() if value}
        return {"env": variables, "cwd": user, "stdin": subprocess.DEVNULL}

    def run(self, *command: str | Path, status: int | None = 0) -> str:
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False, **self.process())
        assert status in (None, done.returncode), done.stdout + done.stderr
        return str(done.stdout)

    def json(self, *command: str | Path) -> Any:
        return json.loads(self.run(command[0], "--json", *command[1:]))

    def problems(self, *command: str | Path) -> set[str]:
        report = self.json(*command)
        found = {f"{item['rule']} {item['subject']}" for item in report["findings"] if item["severity"] != "note"}
        return found | {f"gap {gap['cause']}" for gap in report["gaps"]}

    def chat(self, *steps: tuple[str, dict[str, Any]]) -> list[str]:
        """Has the model call these tools, and gives their results."""
        self.run("hermes", "chat", "-Q", "-q", calls(*steps))
        return [text_of(message) for message in self.server.requests[-1]["messages"] if message["role"] == "tool"]

    def chat_on_a_terminal(self) -> None:
        """Without one, later releases make a one-shot run, which has fewer tools."""
        seen = len(self.server.requests)
        screen, terminal = os.openpty()
        streams: dict[str, Any] = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
        with subprocess.Popen(["hermes", "chat", "-q", "Hello"], **self.process() | streams) as chat:
            os.close(terminal)
            try:
                deadline = time.monotonic() + 120
                while not self.server.requests[seen:] and time.monotonic() < deadline:
                    if select.select([screen], [], [], 0.1)[0]:
                        os.read(screen, 65536)
            finally:
                chat.kill()
                os.close(screen)

    @contextmanager
    def gateway(self) -> Iterator["subprocess.Popen[bytes]"]:
        self.server.polled.clear()
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(["hermes", "gateway", "run"], **quiet, **self.process()) as gateway:
            try:
                wait_for(lambda: self.server.polled.is_set() and listens(API_PORT) and listens(WEBHOOK_PORT))
                wait_for(lambda: '"running"' in self.read("gateway_state.json"))
                yield gateway
            finally:
                gateway.terminate()

    def first_request(self, platform: str) -> dict[str, Any]:
        """Starts a conversation. All platforms but cli and cron need the gateway."""
        seen = len(self.server.requests)
        if platform == "cli" and self.release in LATER:
            self.chat_on_a_terminal()
        elif platform == "cli":
            self.chat()
        elif platform == "cron":
            self.run("hermes", "cron", "create", "0 0 1 1 *", "Hello", "--name", "once")
            self.run("sh", "-c", "hermes cron run once; hermes cron tick; hermes cron remove once")
        elif platform == "telegram":
            self.server.typed_in_chat.put("Hello")
        elif platform == "api_server":
            ask_api_server(f"Hello {seen}")
        else:
            call_webhook("route")
        return wait_for(lambda: self.server.requests[seen:])[0]

    def wire(self, platforms: tuple[str, ...] = PLATFORMS) -> dict[str, dict[str, Any]]:
        sent = {platform: self.first_request(platform) for platform in platforms if platform in ("cli", "cron")}
        with self.gateway():
            return sent | {platform: self.first_request(platform) for platform in platforms if platform not in sent}
