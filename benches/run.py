"""Times every binary and format beside its peers, and prints the tables of docs/speed.md.

Usage: tests/live/offline.sh benches/run.py [peers] [tools] [scaling] [speech]
"""

import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs
import memory
from hermes import BIN, FILESYSTEM, LIVE, PLATFORMS, Home
from stand_in import StandIn

TOOLS = LIVE / "tools/bin"
DRAIN = r"""
import sys
from drain3 import TemplateMiner
from drain3.masking import MaskingInstruction
from drain3.template_miner_config import TemplateMinerConfig
config = TemplateMinerConfig()
config.masking_instructions = [MaskingInstruction(r"\b\w*\d\w*\b", "N")]
miner = TemplateMiner(config=config)
for line in open(sys.argv[1]):
    miner.add_log_message(line[24:])
"""
PIPELINE = (
    "export LC_ALL=C PATH=/usr/bin; sed -E 's/^.{24}//; s/[0-9a-f_]*[0-9][0-9a-f_]*/N/g' $0 | sort | uniq -c | sort -rn"
)
EACH_PLATFORM = f"sh -c 'for name in {' '.join(PLATFORMS)}; do hermes prompt-size --platform $name; done'"
SCAN = "SELECT id, session_id, tool_calls, tool_name, timestamp, active FROM messages WHERE tool_calls IS NOT NULL OR tool_name IS NOT NULL"

PROFILES = 20
DUPLICATES = 200


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        duration = f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.9995 else f"{self.seconds:.3g} s"
        return f"{duration}, {self.megabytes:.0f} MB"


def measure(home: Home, line: str, until: Callable[[], float] = time.monotonic) -> Cost:
    """The median of up to 21 runs in about three seconds. Memory is the peak of the largest process, in a first run."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **home.process()}
    command, peak = shlex.split(line), home.path.parent / "peak"

    def once(words: list[str]) -> float:
        home.server.arrivals.clear()
        start = time.monotonic()
        assert subprocess.run(words, check=False, **quiet).returncode in (0, 1), line
        return until() - start

    first = once(["/usr/bin/time", "-o", str(peak), "-f", "%M", *command])
    times = [first] if first > 20 else [once(command) for _ in range(max(3, min(21, int(3 / first))))]
    return Cost(statistics.median(times), int(peak.read_text().split()[-1]) * 1024 / 1e6)


def row(what: str, ours: Cost, peer: str, theirs: Cost) -> str:
    ratio = theirs.seconds / ours.seconds
    return f"| {what} | {ours} | {peer} | {theirs} | {ratio:.{int(ratio < 10)}f}× |"


def with_spending(small: Home, work: Path, days: int) -> Home:
    home = small.copy(work / f"days{days}")
    inputs.add_spending(home.path / "state.db", days)
    home.run("prompt-size", "--show")
    return home


def peers(small: Home, work: Path) -> Iterator[str]:
    yield "| Job | Ours | Beside | Theirs | Ratio |\n|---|--:|---|--:|--:|"
    five = measure(small, EACH_PLATFORM)
    yield row("`prompt-size --fresh`", measure(small, "prompt-size --fresh"), "five `hermes prompt-size`", five)
    yield row("`weekly-checkup`, cached", measure(small, "weekly-checkup"), "the same", five)
    newest = Home.lived_in(work / "newest", small.server, "0.22.2")
    yield row(
        "`prompt-size --fresh`, Hermes 0.22.2",
        measure(newest, "prompt-size --fresh"),
        "the same, on 0.22.2",
        measure(newest, EACH_PLATFORM),
    )
    yield row(
        "`toolsets-sync`, cached",
        measure(small, "toolsets-sync"),
        "`hermes tools list`",
        measure(small, "hermes tools list"),
    )

    talked = small.copy(work / "talked")
    inputs.add_messages(talked.path / "state.db", 1_000_000)
    talked.run("toolsets-sync")
    scan = measure(talked, f"{shutil.which('sqlite3')} {talked.path}/state.db '{SCAN}'")
    yield row(
        "`toolsets-sync`, a million messages", measure(talked, "toolsets-sync"), "`sqlite3` on the same rows", scan
    )

    account = "prompt-size --show --json"
    aged, older = (with_spending(small, work, days) for days in (91, 910))
    ours = measure(aged, account)
    yield row(
        f"`{account}`, 91 days of use",
        ours,
        "`agentburn`",
        measure(aged, f"{TOOLS}/agentburn --agent hermes --db {aged.path}/state.db"),
    )
    yield row("the same", ours, "itself on 910 days", measure(older, account))
    shutil.rmtree(older.path)

    linted = measure(small, f"{TOOLS}/agnix {small.path}/skills")
    yield row(
        "`skill-audit --json`, stock skills",
        measure(small, f"skill-audit --json {small.path}/skills"),
        "`agnix`",
        linted,
    )
    for count in (500, 5000):
        inputs.write_skills(work / f"skills{count}", count)
    fewer, more = (measure(small, f"skill-audit --json {work}/skills{count}") for count in (500, 5000))
    yield row("`skill-audit --json`, 500 skills", fewer, "itself on 5,000", more)

    for lines in (2, 20):
        inputs.write_log(work / f"{lines}.log", lines * 1_000_000)
    ours = measure(small, f"log-inspect --json {work}/2.log")
    yield row(
        "`log-inspect`, 2 million lines",
        ours,
        "Drain3",
        measure(small, f"{TOOLS}/python -c {shlex.quote(DRAIN)} {work}/2.log"),
    )
    yield row(
        "the same", ours, "`sed \\| sort \\| uniq -c`", measure(small, f"sh -c {shlex.quote(PIPELINE)} {work}/2.log")
    )
    yield row("the same", ours, "itself on 20 million", measure(small, f"log-inspect --json {work}/20.log"))
    (work / "20.log").unlink()

    request = small.first_request("cli")
    copies = [
        {"type": "function", "function": tool["function"] | {"name": f"copy{at}"}}
        for at, tool in enumerate(request["tools"])
    ]
    (work / "body.json").write_text(json.dumps(request | {"tools": request["tools"] + copies}))
    small.run("prompt-size", "--request", work / "body.json", "--update-baseline")
    read = measure(small, f"{shutil.which('jq')} empty {work}/body.json")
    yield row(
        "`prompt-size --request`, 200 KB", measure(small, f"prompt-size --request {work}/body.json"), "`jq empty`", read
    )

    def first_request() -> float:
        return small.server.arrivals[0]

    own = small.copy(work / "own")
    ours, theirs = (
        measure(own, f"lean-agent chat --home {own.path} -q Hi", first_request),
        measure(small, "hermes chat -Q -q Hi", first_request),
    )
    yield row("`lean-agent`, to its first request", ours, "`hermes chat -q`", theirs)


def tools(small: Home, work: Path) -> Iterator[str]:
    homes = (small, inputs.heavy(small, work / "heavy"))
    lines = [
        "prompt-size --fresh",
        "prompt-size",
        "prompt-size --show",
        "toolsets-sync",
        "skill-audit",
        "skill-audit --show",
        "log-inspect",
    ]
    lines += ["weekly-checkup --fresh", "weekly-checkup", "weekly-checkup --scheduled"]
    lines += [f"weekly-checkup --format {name}" for name in ("json", "markdown", "github", "html", "prometheus")]
    lines += ["weekly-checkup --all-profiles --fresh", "weekly-checkup --all-profiles"]
    lines += ["lean-agent prompt-size --home HOME", "lean-agent skills search backup photos --home HOME"]
    yield "| Command | Small home | Heavy home |\n|---|--:|--:|"
    for line in lines:
        costs = (str(measure(home, line.replace("HOME", str(home.path)))) for home in homes)
        yield f"| `{line.removesuffix(' --home HOME')}` | {' | '.join(costs)} |"


def measure_tree(prepare: Callable[[], Home], line: str, runs: int) -> Cost:
    """The median of some runs. Memory is the peak of all processes together, in a run of its own: sampling takes time."""

    def start(home: Home) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(shlex.split(line), stdout=subprocess.DEVNULL, **home.process())

    with start(prepare()) as process:
        peak = memory.peak_of_tree(process)
    times = []
    for _ in range(runs):
        home = prepare()
        began = time.monotonic()
        assert start(home).wait() == 0, line
        times.append(time.monotonic() - began)
    return Cost(statistics.median(times), peak / 1e6)


def measure_profiles(small: Home, work: Path, count: int) -> Cost:
    home = inputs.with_profiles(small, work / f"profiles{count}", count)
    return measure_tree(lambda: home, "weekly-checkup --all-profiles --fresh", runs=3)


def measure_duplicates(small: Home, work: Path, count: int) -> Cost:
    original = small.copy(work / f"duplicates{count}")
    inputs.write_duplicates(original.path / "skills", count)
    used = work / "used"

    def fresh_copy() -> Home:
        shutil.rmtree(used, ignore_errors=True)
        home = original.copy(used)
        # Caches the measurement, and so keeps one start of Hermes from hiding the growth.
        home.run("prompt-size")
        return home

    cost = measure_tree(fresh_copy, "skill-audit --apply", runs=3)
    assert len(list(used.glob("lean/backups/*/*/SKILL.md"))) == count
    return cost


def scaling(small: Home, work: Path) -> Iterator[str]:
    def growth(what: str, little: Cost, much: Cost) -> str:
        return f"| {what} | {little} | {much} | {much.seconds / little.seconds:.1f}× |"

    yield "| Job | Smaller | Larger | Ratio |\n|---|--:|--:|--:|"
    yield growth(
        f"`weekly-checkup --all-profiles --fresh`, 1 and {PROFILES} small profiles",
        measure_profiles(small, work, 1),
        measure_profiles(small, work, PROFILES),
    )
    yield growth(
        f"`skill-audit --apply`, {DUPLICATES} and {10 * DUPLICATES:,} duplicates",
        measure_duplicates(small, work, DUPLICATES),
        measure_duplicates(small, work, 10 * DUPLICATES),
    )


def in_turns(home: Home, lines: list[str]) -> list[float]:
    """The median seconds of commands that take about as long. They alternate for 90 s, so that drift hits each alike."""
    times: list[list[float]] = [[] for _ in lines]
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        for line, own in zip(lines, times, strict=True):
            start = time.monotonic()
            home.run(*shlex.split(line))
            own.append(time.monotonic() - start)
    return [statistics.median(own) for own in times]


def speech(small: Home, work: Path) -> Iterator[str]:
    """With the whisper-cli on PATH, if there is one, and else with conda-forge's."""
    engines = LIVE / "engines"
    ffmpeg = engines / "ffmpeg/bin/ffmpeg"
    whisper = Path(shutil.which("whisper-cli") or engines / "whisper.cpp/bin/whisper-cli")
    model = LIVE / "whisper/ggml-base.bin"
    home = Home(work / "listener", small.server)
    home.variables["PATH"] = f"{BIN}:{ffmpeg.parent}:{whisper.parent}:{LIVE}/path"
    config = {"model": {"default": "m", "base_url": small.server.url}, "speech": {"whisper": str(model)}}
    home.write("config.yaml", json.dumps(config))

    yield "| Voice note | `chat --audio`, to its end | ffmpeg and `whisper-cli` | Ratio |\n|---|--:|--:|--:|"
    for name, text in inputs.SPOKEN.items():
        voice = LIVE / "voice/en_US-ljspeech-medium.onnx"
        piper = [f"{engines}/piper/bin/piper", "--model", str(voice), "--output_file", f"{work}/note.wav"]
        subprocess.run(piper, input=text.encode(), check=True)
        home.run(ffmpeg, "-y", "-i", work / "note.wav", "-c:a", "libopus", work / "note.ogg")
        chat = f"lean-agent chat --home {home.path} --audio {work}/note.ogg"
        bare = (
            f"sh -c 'ffmpeg -y -i {work}/note.ogg -ar 16000 -ac 1 {work}/bare.wav"
            f" && whisper-cli --no-timestamps --language auto --model {model} --file {work}/bare.wav'"
        )
        ours, theirs = in_turns(home, [chat, bare])
        yield f"| {name} | {ours:.3g} s | {theirs:.3g} s | {ours / theirs:.2f} |"


def main() -> None:
    assert FILESYSTEM.exists() and (BIN / "lean-agent").exists(), "run tests/live/install.sh and cargo build --release"
    with tempfile.TemporaryDirectory() as folder:
        small = Home.lived_in(Path(folder, "small"), StandIn())
        small.run("weekly-checkup", "--update-baseline")
        for table in (peers, tools, scaling, speech):
            if table.__name__ in sys.argv or len(sys.argv) == 1:
                print()
                for line in table(small, Path(folder)):
                    print(line, flush=True)


main()
