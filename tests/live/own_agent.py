"""Runs lean-agent, and stands in for the hub that its models come from."""

import hashlib
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hermes import BIN

# Nothing listens there, so an Ollama that another test has started is not found.
NO_OLLAMA = "OLLAMA_HOST=127.0.0.1:1\n"


def agent(home, *arguments, status=0):
    done = subprocess.run(
        [BIN / "lean-agent", "--home", home.path, *arguments],
        capture_output=True,
        text=True,
        check=False,
        **home.process(),
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


class Hub(ThreadingHTTPServer):
    """As Hugging Face does for a renamed repository, it redirects twice. As ModelScope's CDN does, it wants a User-Agent."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.files = files
        self.downloads = []
        self.variables = f"HF_ENDPOINT=http://127.0.0.1:{self.server_port}\n"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class HubHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def do_HEAD(self):
        place, _, path = self.path[1:].partition("/")
        file = self.server.files.get(path.replace("/resolve/main", ""))
        if not self.headers["User-Agent"]:
            return self.answer(403, {})
        if place not in ("renamed", "storage"):
            return self.answer(307, {"Location": f"/renamed{self.path}", "Content-Length": 0})
        if not file:
            return self.answer(404, {})
        if place == "renamed":
            digest = hashlib.sha256(file.read_bytes()).hexdigest()
            linked = {"X-Linked-Etag": f'"{digest}"', "X-Linked-Size": file.stat().st_size}
            return self.answer(302, {"Location": f"/storage/{path}"} | linked)
        self.answer(200, {"Content-Length": file.stat().st_size})
        return file

    def do_GET(self):
        if file := self.do_HEAD():
            self.server.downloads.append(file.name)
            with suppress(OSError):
                self.wfile.write(file.read_bytes())
