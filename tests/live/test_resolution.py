"""Generated configs: our resolution against Hermes's own, and our edits as PyYAML reads them."""

import copy
import json
import random

import pytest
import yaml
from dialects import FOREIGN, STORED, dump
from hermes import CONFIG_VERSIONS

TOOLSETS = ["web", "browser", "terminal", "file", "skills", "todo", "memory", "cronjob", "vision", "tts", "spotify"]
ODD = ["kanban", "debugging", "safe", "hermes-cli", "discord", "search", "coding", "all", "typo", "homeassistant"]
ODD += ["hermes", "hermes-discord", "messaging", "connections"]
SERVERS = ["docs", 12306, "off"]
PLATFORMS = ["cli", "cron", "telegram", "discord", "feishu", "api_server", "webhook"]
ENV = "TELEGRAM_BOT_TOKEN=a\nDISCORD_BOT_TOKEN=a\nFEISHU_APP_ID=a\nFEISHU_APP_SECRET=a\nAPI_SERVER_KEY=a\nWEBHOOK_ENABLED=1"

ASK_HERMES = """
import json, sys, toolsets, model_tools
from agent import skill_utils
from hermes_cli.tools_config import _get_platform_tools
def tools(names):
    served = servers & {name.removeprefix("mcp-") for name in names}
    return served | {tool for name in names for tool in toolsets.resolve_toolset(name)}
answers = []
for config in json.load(open(sys.argv[1])):
    names = {platform: sorted(_get_platform_tools(config, platform)) for platform in sys.argv[2:]}
    servers = {str(name) for name, entry in config["mcp_servers"].items() if entry.get("enabled", True)}
    disabled = config.get("agent", {}).get("disabled_toolsets", [])
    off = tools(getattr(skill_utils, "parse_config_string_list", list)(disabled))
    answers.append({p: [n, sorted(tools(n) - (set() if p == "api_server" else off))] for p, n in names.items()})
print(json.dumps(answers))
"""
RELEASES = pytest.mark.parametrize("release", ["0.16.0", "0.19.0", "0.21.5", "0.22.2"])


def ask_hermes(home, texts):
    """For each config and platform: the toolset names, and the tools behind them."""
    home.write("texts.json", json.dumps([yaml.safe_load(text) for text in texts]))
    return json.loads(home.run("python", "-c", ASK_HERMES, home.path / "texts.json", *PLATFORMS).splitlines()[-1])


def generate(rng, odd, release):
    names = TOOLSETS + SERVERS + ["no_mcp", "mcp-docs"] + odd
    lists = {platform: rng.sample(names, rng.randint(0, 6)) for platform in PLATFORMS if rng.random() < 0.7}
    config = {
        "_config_version": CONFIG_VERSIONS[release],
        "toolsets": rng.choice([["hermes-cli"], ["hermes-cli", "kanban"]]),
        "notes": "first\n\nplatform_toolsets: no key\n",
        "platform_toolsets": lists,
        "mcp_servers": {name: {"command": "x"} | ({"enabled": False} if name == "off" else {}) for name in SERVERS},
    }
    return config | ({"agent": {"disabled_toolsets": rng.sample(TOOLSETS, 2)}} if rng.random() < 0.3 else {})


def as_people_save_it(rng, config):
    text = yaml.safe_dump(config, default_flow_style=rng.choice([False, None]), indent=rng.choice([2, 4]), width=999)
    notes_end = text.index("platform_toolsets:", text.index("no key"))
    lines = [
        line + rng.choice(["", "", f"  # 注 {number}"]) for number, line in enumerate(text[notes_end:].splitlines())
    ]
    text = "# mine\n" + text[:notes_end] + "\n".join(lines) + rng.choice(["\n", ""])
    return rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))


def with_strings(rng, config):
    """As `hermes config set` once stored lists."""
    for holder in (config["platform_toolsets"], config.get("agent", {})):
        holder |= {key: rng.choice([json.dumps, repr])(names) for key, names in holder.items() if rng.random() < 0.15}
    return config


@pytest.mark.parametrize("release", CONFIG_VERSIONS)
def test_the_stored_dialect_is_the_releases_own(bare, release):
    bare.release = release
    assert dump(bare) == (STORED / f"{release}.json").read_text()


@RELEASES
def test_lists_resolve_as_in_hermes(bare, release):
    bare.release = release
    rng = random.Random(1)
    texts = [yaml.safe_dump(with_strings(rng, generate(rng, ODD, release))) for _ in range(300)]
    theirs = ask_hermes(bare, texts)
    bare.write(".env", ENV)
    for text, expected in zip(texts, theirs, strict=True):
        bare.write("config.yaml", text)
        ours = bare.json("toolsets-sync", "--agent", "none")["toolsets"]["resolved"]
        assert ours == {platform: sorted(set(names) - {FOREIGN}) for platform, (names, _) in expected.items()}, text


def with_planned_edits(config, actions):
    """The config after each `a.b: value` line that the tool printed."""
    config = copy.deepcopy(config)
    for line in (line for line in actions if line.startswith("  ")):
        path, value = line.strip().split(": ", 1)
        *parents, key = [int(key) if key.isdigit() else key for key in path.split(".")]
        holder = config
        for parent in parents:
            holder = holder.setdefault(parent, {})
        holder[key] = yaml.safe_load(value)
    return config


@RELEASES
def test_a_repair_is_exactly_its_plan_and_never_widens(bare, release):
    bare.release = release
    rng, before, after = random.Random(2), [], []
    bare.write(".env", ENV)
    for _ in range(300):
        config = generate(rng, ["debugging", "hermes-cli", "hermes-discord", "kanban"], release)
        old = as_people_save_it(rng, config)
        bare.write("config.yaml", old)
        dropped = rng.choice([name for name in TOOLSETS if name != "spotify"] + SERVERS)
        command = ["toolsets-sync", "--agent", "none", "--apply", *rng.choice([[], ["--drop", str(dropped)]])]
        report = bare.json(*command)
        new = bare.read("config.yaml")
        assert not report["gaps"], old
        assert yaml.safe_load(new) == with_planned_edits(config, report["actions"]), old
        assert new.startswith(old[: old.index("mcp_servers")].partition("agent:")[0])
        assert new.count("\r\n") in (0, new.count("\n")) and new.count("# 注") == old.count("# 注")
        edited = " ".join(report["actions"])
        for line in set(old.splitlines()) - set(new.splitlines()):
            key = line.strip().partition(":")[0].strip("'")
            assert key.startswith("-") or key in edited, (line, old, new)
        bare.json(*command)
        assert bare.read("config.yaml") == new
        before.append(old)
        after.append(new)
    assert sum(old != new for old, new in zip(before, after, strict=True)) > 150
    for old, new, had, has in zip(before, after, ask_hermes(bare, before), ask_hermes(bare, after), strict=True):
        for platform in PLATFORMS:
            assert set(has[platform][1]) <= set(had[platform][1]), f"{platform}\n{old}\n{new}"
