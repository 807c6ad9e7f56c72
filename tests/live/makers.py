"""Stand-ins for model providers. Each refuses what its maker's docs say that the real one refuses."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ANSWER = "The capital of France is **Paris**."
MESSAGE_FIELDS = {"role", "content", "tool_calls", "tool_call_id"}
CALL_FIELDS = {"id", "type", "function"}


class Refused(Exception):
    def __init__(self, message, status=400):
        self.message, self.status = message, status


class Maker(ThreadingHTTPServer):
    """Lists a folder when it has tools and the user speaks of one, or asks for a call. Else it answers."""

    name = "openai"
    models = ()
    key = "a-key-of-the-stand-in"
    message_fields = MESSAGE_FIELDS
    call_fields = CALL_FIELDS

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.refusals = [], []
        self.finish_reason = None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def variables(self):
        return f"{self.name.upper()}_API_KEY={self.key}\n{self.name.upper()}_BASE_URL={self.url}\n"

    def listing(self):
        return {"object": "list", "data": [{"id": model} for model in self.models]}

    def error(self, message):
        return {"error": {"message": message}}

    def check(self, request):
        if request["model"] not in self.models:
            raise Refused(f"The model {request['model']} does not exist", 404)
        unanswered = []
        for message in request["messages"]:
            calls = message.get("tool_calls", [])
            strangers = (
                message.keys() - self.message_fields | {key for call in calls for key in call} - self.call_fields
            )
            if strangers:
                raise Refused(f"Unknown parameter: {strangers}")
            if message["role"] == "tool":
                unanswered.remove(message["tool_call_id"])
            elif unanswered:
                raise Refused("A message with tool_calls must be followed by tool messages")
            unanswered += [call["id"] for call in calls]

    def deltas(self, request):
        last = request["messages"][-1]
        said = last["content"].rpartition("]\n")[2] if last["role"] == "user" else ""
        if "tools" in request and ("folder" in said or "search_files" in said):
            start = {"id": f"call{len(self.requests)}", "type": "function", "function": {"name": "search_files"}}
            pieces = [start, {"function": {"arguments": '{"path"'}}, {"function": {"arguments": ': "."}'}}]
            return [{"tool_calls": [piece | {"index": 0}]} for piece in pieces]
        return [{"content": ANSWER[at : at + 5]} for at in range(0, len(ANSWER), 5)]


def answers(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


class DeepSeek(Maker):
    """Its guide to the thinking mode: with tools, every answer comes back with its reasoning."""

    name = "deepseek"
    models = ("deepseek-v5-pro", "deepseek-v5-flash")
    message_fields = MESSAGE_FIELDS | {"reasoning_content"}

    def check(self, request):
        super().check(request)
        if "tools" in request and not all(answer.get("reasoning_content") for answer in answers(request)):
            raise Refused("The `reasoning_content` in the thinking mode must be passed back to the API.")

    def deltas(self, request):
        thoughts = [{"content": None, "reasoning_content": piece} for piece in ("Let me ", "think.")]
        return thoughts + super().deltas(request)


class OpenAI(Maker):
    models = ("text-embedding-4", "gpt-6-astra", "gpt-6-luna", "gpt-7-mini-tts", "gpt-5.4-mini")

    def check(self, request):
        super().check(request)
        if "max_tokens" in request:
            raise Refused("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "tools" in request and request["model"] == "gpt-6-astra":
            raise Refused("Function tools are not supported for gpt-6-astra in /v1/chat/completions.")
        if "tools" in request and request.get("reasoning_effort") != "none":
            raise Refused(
                f"Function tools with reasoning_effort are not supported for {request['model']} in "
                "/v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'."
            )


class Gemini(Maker):
    """Its page on thought signatures: the calls since the user's last message come back signed."""

    name = "gemini"
    models = ("gemini-4-argon", "gemini-3.8-flash", "gemini-embedding-2")
    call_fields = CALL_FIELDS | {"extra_content"}

    def listing(self):
        return {"data": [{"id": f"models/{model}"} for model in self.models]}

    def error(self, message):
        return [super().error(message)]

    def check(self, request):
        super().check(request)
        for message in reversed(request["messages"]):
            if message["role"] == "user":
                break
            for call in message.get("tool_calls", [])[:1]:
                signature = call.get("extra_content", {}).get("google", {}).get("thought_signature")
                if signature not in (f"signed {call['id']}", "skip_thought_signature_validator"):
                    raise Refused("Function call is missing a thought_signature in functionCall parts.")

    def deltas(self, request):
        deltas = super().deltas(request)
        for call in deltas[0].get("tool_calls", []):
            # A call comes whole, and has no index.
            del call["index"]
            call["function"]["arguments"] = '{"path": "."}'
            call["extra_content"] = {"google": {"thought_signature": f"signed {call['id']}"}}
            return deltas[:1]
        return deltas


class OpenRouter(Maker):
    name = "openrouter"
    models = ("some/model-9-flash", "openrouter/auto")
    message_fields = MESSAGE_FIELDS | {"reasoning_details"}
    block = {"type": "reasoning.text", "index": 0}
    sealed = {"type": "reasoning.encrypted", "index": 0, "data": "e30"}

    def check(self, request):
        super().check(request)
        whole = [self.block | {"text": "Let me think.", "signature": "s"}, self.sealed]
        if any(answer.get("reasoning_details") != whole for answer in answers(request)):
            raise Refused("Invalid `signature` in `thinking` block")

    def deltas(self, request):
        pieces = [{"text": "Let me ", "signature": ""}, {"text": "think."}, {"signature": "s", "text": None}]
        blocks = [self.block | piece for piece in pieces] + [self.sealed]
        return [{"reasoning_details": [block]} for block in blocks] + super().deltas(request)


class MiniMax(Maker):
    """It has its reasoning in the text, wants the text back whole, and has no list of models."""

    name = "minimax"
    models = ("MiniMax-M3",)

    def listing(self):
        raise Refused("404 page not found", 404)

    def check(self, request):
        super().check(request)
        if not all(answer["content"].startswith("<think>") for answer in answers(request)):
            raise Refused("The chain of thought is broken")

    def deltas(self, request):
        return [{"content": piece} for piece in ("<th", "ink>Let me think.</", "think>\n\n")] + super().deltas(request)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def respond(self, make):
        try:
            if self.headers["Authorization"] != f"Bearer {self.server.key}":
                raise Refused("Invalid API key", 401)
            status, (kind, body) = 200, make()
        except Refused as refusal:
            self.server.refusals.append(refusal.message)
            status, kind, body = refusal.status, "application/json", json.dumps(self.server.error(refusal.message))
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        assert self.path == "/v1/models"
        self.respond(lambda: ("application/json", json.dumps(self.server.listing())))

    def do_POST(self):
        assert self.path == "/v1/chat/completions"
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.respond(lambda: ("text/event-stream", self.stream(request)))

    def stream(self, request):
        self.server.requests.append(request)
        self.server.check(request)
        deltas = self.server.deltas(request)
        reason = self.server.finish_reason or ("tool_calls" if "tool_calls" in deltas[-1] else "stop")
        choices = [{"delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": reason}]
        return "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices) + "data: [DONE]\n\n"
