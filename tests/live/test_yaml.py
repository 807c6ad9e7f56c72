"""Whether a config parses: our parser beside PyYAML, and each Hermes's own loader over both."""

import random
import re

import yaml

UNPARSABLE = "config/unparsable config.yaml"
PIECES = [
    *[
        "a",
        "b",
        "a:",
        "b: ",
        "\n",
        "\n  ",
        "\n    ",
        "\r\n",
        "- ",
        "-",
        "[",
        "]",
        "{",
        "}",
        ", ",
        ",",
        " ",
        "#c",
        " # 字",
    ],
    *[
        "'",
        '"',
        '"v"',
        "&x ",
        "*x",
        "<<: ",
        "|",
        ">-",
        "? ",
        "?",
        ": ",
        ":80",
        "!",
        "!x",
        "!!str ",
        "---",
        "...",
        "%",
        "@",
    ],
    *["`", "\\", "~", "=", "1:30", "2027-13-01", "http://h:1/p?q", "${V}", "字"],
]
# A lone `?` or `!` as an item of a flow list, which libyaml takes by accident and its port does not.
KNOWN_DIFFERENCE = re.compile(r"\?\s*\]|!,")
STARTS = ["x: ", "x: [", "x: {a: ", "x:\n  - ", "x:\n  a: "]


def pyyaml_takes(text):
    try:
        yaml.load(text, Loader=yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError):
        return False
    return True


def test_we_reject_what_pyyaml_rejects_and_nothing_else(bare):
    rng, verdicts, differing = random.Random(3), [], []
    for _ in range(3000):
        start = rng.choice(STARTS)
        end = {"x: [": "]", "x: {a: ": "}"}.get(start, "") + rng.choice(["", "\n"])
        text = start + "".join(rng.choices(PIECES, k=rng.randint(1, 5))) + end
        bare.write("config.yaml", text.encode())
        verdicts.append(pyyaml_takes(text))
        if verdicts[-1] == (UNPARSABLE in bare.problems("skill-audit", "--agent", "none")):
            differing.append(text)
    assert [text for text in differing if not KNOWN_DIFFERENCE.search(text)] == []
    assert 0.2 < sum(verdicts) / len(verdicts) < 0.8


def test_the_installed_loader_has_the_last_word(current):
    sound = current.read("config.yaml")
    ask = "from hermes_cli.config import read_raw_config; print(bool(read_raw_config()))"
    for line in ["x: [--port, :8080]", "x: !!binary 字", "x: {a: 1, a: 2}"]:
        current.write("config.yaml", f"{sound}\n{line}\n")
        problems = current.problems("toolsets-sync")
        is_rejected = bool(problems & {UNPARSABLE, "config/duplicate-key x.a"})
        assert current.run("python", "-c", ask).split()[-1] == str(not is_rejected), (line, problems)
