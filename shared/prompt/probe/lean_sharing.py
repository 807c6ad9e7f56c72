"""Records what local MCP servers answer, and plays that back to the Hermes of a later profile.

Hermes still chooses what to start, speaks the protocol and registers the tools. Only the far end of the pipe differs.

A recording maps each point of a conversation to what the server wrote there. A point is a digest of how the server was
started and of every line that Hermes has sent it. So it shows no secret, and a reply is only ever given to the very
same question.
"""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from io import BufferedReader, BufferedWriter
from typing import Any

from lean_guard import on_mcp_thread

# Gives Hermes a process to watch, and ends when its input is closed.
STAND_IN = ["/bin/sh", "-c", "read -r line"]
# Takes any bytes through JSON and back.
LOSSLESS = "latin-1"
MOST_RECORDED_BYTES = 4_000_000
TEMPORARY_FOLDER = ("TMPDIR", "TEMP", "TMP")
LOG_MESSAGE = "notifications/message"


class Sharing:
    def __init__(self, known: dict[str, str], scratch: str) -> None:
        self.known = known
        self.scratch = scratch
        self.empty_folder = os.getcwd()
        self.recorders: list[Recorder] = []
        self.players: list[Player] = []

    def install(self) -> None:
        start = subprocess.Popen.__init__

        def shared(process: "subprocess.Popen[bytes]", args: Any, *rest: Any, **options: Any) -> None:
            point = self.starting_point(args, options) if is_server_start(options) else None
            if point is None:
                start(process, args, *rest, **options)
            elif point in self.known:
                start(process, STAND_IN, *rest, **options)
                self.players.append(Player(self.known, point, Pipes.intercept(process)))
            else:
                start(process, args, *rest, **options)
                self.recorders.append(Recorder(point, Pipes.intercept(process)))

        setattr(subprocess.Popen, "__init__", shared)

    def starting_point(self, args: list[Any], options: dict[str, Any]) -> str | None:
        """None for a server that is shown this profile's home, which no other profile has."""
        program, *arguments = map(os.fsdecode, args)
        program = os.path.join(self.outside_scratch(os.path.dirname(program)), os.path.basename(program))
        variables = dict(os.environ if options.get("env") is None else options["env"])
        if "PATH" in variables:
            variables["PATH"] = ":".join(map(self.outside_scratch, variables["PATH"].split(":")))
        for name in TEMPORARY_FOLDER:
            # Later releases give each home a temporary folder. In a scratch home it is new, and tells a server nothing.
            if variables.get(name, "").startswith(self.scratch):
                variables[name] = "new"
        folder = os.path.realpath(options.get("cwd") or os.getcwd())
        launch = {
            "program": program,
            "arguments": arguments,
            "variables": variables,
            # Each probe has an empty folder of its own, and one is as good as another.
            "folder": None if folder == self.empty_folder else folder,
            # Another Hermes would ask other questions.
            "hermes": sys.prefix,
        }
        text = json.dumps(launch, sort_keys=True, ensure_ascii=False)
        return None if self.scratch in text else hashlib.sha256(os.fsencode(text)).hexdigest()

    def outside_scratch(self, folder: str) -> str:
        """Hermes finds the programs that it manages through links in the scratch home."""
        return os.path.realpath(folder) if folder.startswith(self.scratch) else folder

    def finish(self) -> dict[str, str]:
        """The new recordings. Fails if an old one fell short, so that the caller measures again with real servers."""
        if any(player.fell_short for player in self.players):
            raise LookupError("an MCP server was asked something that was not recorded")
        recordings: dict[str, str] = {}
        for recorder in self.recorders:
            replies = recorder.replies_to_share()
            if not any(self.scratch in reply for reply in replies.values()):
                recordings |= replies
        return recordings


def is_server_start(options: dict[str, Any]) -> bool:
    """The MCP SDK starts a server through asyncio, which asks for unbuffered pipes."""
    has_pipes = options.get("stdin") == subprocess.PIPE and options.get("stdout") == subprocess.PIPE
    return on_mcp_thread() and has_pipes and options.get("bufsize") == 0


def next_point(point: str, line: bytes) -> str:
    return hashlib.sha256(point.encode() + line).hexdigest()


@dataclass
class Pipes:
    from_hermes: BufferedReader
    to_hermes: BufferedWriter
    from_process: BufferedReader
    to_process: BufferedWriter

    @classmethod
    def intercept(cls, process: Any) -> "Pipes":
        """Takes the process's pipes, and leaves Hermes new ones that lead to us."""
        questions_out, questions_in = os.pipe()
        replies_out, replies_in = os.pipe()
        pipes = cls(
            from_hermes=os.fdopen(questions_out, "rb"),
            to_hermes=os.fdopen(replies_in, "wb"),
            from_process=BufferedReader(process.stdout),
            to_process=BufferedWriter(process.stdin),
        )
        process.stdin = os.fdopen(questions_in, "wb", buffering=0)
        process.stdout = os.fdopen(replies_out, "rb", buffering=0)
        return pipes


def send(pipe: BufferedWriter, data: bytes) -> None:
    pipe.write(data)
    pipe.flush()


def in_background(work: Callable[[], None]) -> None:
    def run() -> None:
        # Either side may hang up, which the other learns as its own pipe is closed.
        with contextlib.suppress(OSError):
            work()

    threading.Thread(target=run, daemon=True).start()


class Player:
    """Answers in a server's place."""

    def __init__(self, known: dict[str, str], point: str, pipes: Pipes) -> None:
        self.known = known
        self.point = point
        self.pipes = pipes
        self.fell_short = False
        in_background(self.play)

    def play(self) -> None:
        pipes = self.pipes
        with pipes.from_hermes, pipes.to_hermes, pipes.from_process, pipes.to_process:
            while self.point in self.known:
                send(pipes.to_hermes, self.known[self.point].encode(LOSSLESS))
                question = pipes.from_hermes.readline()
                if not question:
                    return
                self.point = next_point(self.point, question)
            self.fell_short = True


class Recorder:
    """Passes on all that Hermes and a real server say to each other."""

    def __init__(self, point: str, pipes: Pipes) -> None:
        self.point = point
        self.pipes = pipes
        self.questions: list[bytes] = []
        self.replies = {point: b""}
        self.recorded_bytes = 0
        self.has_ended = False
        self.lock = threading.Lock()
        in_background(self.pass_questions)
        in_background(self.pass_replies)

    def pass_questions(self) -> None:
        try:
            with self.pipes.from_hermes as source, self.pipes.to_process as target:
                for question in source:
                    with self.lock:
                        self.questions.append(question)
                        self.point = next_point(self.point, question)
                        self.replies[self.point] = b""
                    send(target, question)
        finally:
            self.has_ended = True

    def pass_replies(self) -> None:
        try:
            with self.pipes.from_process as source, self.pipes.to_hermes as target:
                while chunk := source.read1():
                    with self.lock:
                        self.recorded_bytes += len(chunk)
                        if self.recorded_bytes <= MOST_RECORDED_BYTES:
                            self.replies[self.point] += chunk
                    send(target, chunk)
        finally:
            self.has_ended = True

    def replies_to_share(self) -> dict[str, str]:
        """Empty unless the server is up and well. One that failed gets a new chance with each profile."""
        with self.lock:
            if self.has_ended or self.recorded_bytes > MOST_RECORDED_BYTES:
                return {}
            if not is_repeatable(messages(b"".join(self.questions)), messages(b"".join(self.replies.values()))):
                return {}
            return {point: reply.decode(LOSSLESS) for point, reply in self.replies.items()}


def messages(stream: bytes) -> list[dict[str, Any]]:
    found = []
    for line in stream.splitlines():
        # Some servers print a banner among their messages.
        with contextlib.suppress(ValueError):
            message = json.loads(line)
            if isinstance(message, dict):
                found.append(message)
    return found


def is_repeatable(from_hermes: list[dict[str, Any]], from_server: list[dict[str, Any]]) -> bool:
    """The server answered every question, the last one with success, and otherwise only logged.

    If it speaks up by itself, as to say that its tools have changed, the outcome depends on when it does.
    """
    asked = [message["id"] for message in from_hermes if "id" in message]
    answers = [message for message in from_server if message.get("method") != LOG_MESSAGE]
    if not answers or any("method" in message for message in answers):
        return False
    return [answer.get("id") for answer in answers] == asked and "result" in answers[-1]
