"""A model, a Telegram and a Mattermost on loopback, which keep what they receive."""

import json
import queue
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, TypeVar
from urllib.parse import parse_qsl

T = TypeVar("T")
CHAT = {"id": 7, "type": "private", "first_name": "Al"}


def wait_for(find: Callable[[], T], seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(0.05)
    return found


def calls(*steps: tuple[str, dict[str, Any]]) -> str:
    """A user's message that has the model call these tools, one after the other."""
    return f"Please <<{json.dumps(steps)}>>"


def text_of(message: dict[str, Any]) -> str:
    content = message["content"] or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def as_typed(typed: str | tuple[int, str]) -> dict[str, Any]:
    user, text = typed if isinstance(typed, tuple) else (CHAT["id"], typed)
    chat = CHAT | {"id": user}
    entities = [{"type": "bot_command", "offset": 0, "length": len(text.split()[0])}] if text[0] == "/" else []
    return {"text": text, "entities": entities, "chat": chat, "from": chat | {"is_bot": False}}


class StandIn(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        # The requests that offer tools; the others ask for a title.
        self.requests: list[dict[str, Any]] = []
        self.arrivals: list[float] = []
        self.model_calls = 0
        self.uploads = 0
        self.sent_to_chat: list[str] = []
        self.recipients: list[int] = []
        # The owner's words, or a user's id and theirs.
        self.typed_in_chat: queue.Queue[str | tuple[int, str]] = queue.Queue()
        self.polled = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        self.model_calls += 1
        if not request.get("tools"):
            return {"role": "assistant", "content": f"Title {time.monotonic_ns()}"}
        self.requests.append(request)
        self.arrivals.append(time.monotonic())
        roles = [message["role"] for message in request["messages"]]
        asked = len(roles) - 1 - roles[::-1].index("user")
        script = re.search("<<(.*)>>", text_of(request["messages"][asked]))
        for name, arguments in json.loads(script[1] if script else "[]")[roles[asked:].count("tool") :]:
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": 0, "id": f"call{len(self.requests)}", "type": "function", "function": function}
            return {"role": "assistant", "content": None, "tool_calls": [call]}
        return {"role": "assistant", "content": "Finished."}

    def telegram(self, method: str, fields: dict[str, str]) -> Any:
        number = time.monotonic_ns() // 1_000_000 % 2**31
        message = {"message_id": number, "date": int(time.time()), "chat": CHAT}
        if method == "getUpdates":
            self.polled.set()
            with suppress(queue.Empty):
                return [{"update_id": number, "message": message | as_typed(self.typed_in_chat.get(timeout=0.3))}]
            return []
        if method == "sendDocument":
            self.uploads += 1
        if method == "sendMessage":
            self.recipients.append(int(fields["chat_id"]))
            self.sent_to_chat.append(fields["text"])
        return {
            "getMe": {"id": 1, "is_bot": True, "first_name": "Bot", "username": "stand_in_bot"},
            "getWebhookInfo": {"url": "", "has_custom_certificate": False, "pending_update_count": 0},
            "sendMessage": message,
            "editMessageText": message,
        }.get(method, True)


class Handler(BaseHTTPRequestHandler):
    server: StandIn

    def log_message(self, *_: Any) -> None:
        pass

    def answer(self, body: str, kind: str = "application/json", status: int = 200) -> None:
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body.encode())

    def do_GET(self) -> None:
        self.answer("{}", status=404)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self.path.startswith("/bot"):
            result = self.server.telegram(self.path.rpartition("/")[2], dict(parse_qsl(body)))
            return self.answer(json.dumps({"ok": True, "result": result}))
        if self.path == "/api/v4/posts":
            self.server.sent_to_chat.append(json.loads(body)["message"])
            return self.answer('{"id": "1"}', status=201)
        if not self.path.endswith("/chat/completions"):
            return self.do_GET()
        request = json.loads(body)
        message = self.server.complete(request)
        choice = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        reply = {
            "id": "1",
            "model": request["model"],
            "created": 1,
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
        if not request.get("stream"):
            return self.answer(json.dumps(reply | {"choices": [choice | {"message": message}]}))
        chunk = json.dumps(reply | {"choices": [choice | {"delta": message}]})
        return self.answer(f"data: {chunk}\n\ndata: [DONE]\n\n", "text/event-stream")
