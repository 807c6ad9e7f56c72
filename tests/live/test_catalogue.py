"""The catalogue of log messages beside the strings in the source of each Hermes."""

import functools
import re
from importlib.metadata import distributions

import pytest
import yaml
from hermes import CONFIG_VERSIONS, LIVE, ROOT

CATALOGUE = ROOT / "shared/logs/src"
RELEASES = sorted(CONFIG_VERSIONS, key=lambda release: [*map(int, release.split("."))], reverse=True)
NEWEST = RELEASES[0]

# Broken entries that only older releases can raise, by their first pattern.
GONE = {"Feature '{subject}' unavailable: {detail}"}
# Words that Hermes puts into a message from another string. They are looked for by themselves.
INSERTED = [
    " (command=",
    " already in use",
    " gateway first",
    "/plugin.yaml",
    "/plugins/",
    "Missing scope: ",
    "auth failed",
    "config.yaml",
    "delivery error",
    "hosted_room_worker",
    "mcp__{subject}__",
    "returned False",
    "skill not found, skipping",
    "stt.",
    "wake.",
    "{}'{subject}'",
]
# Words of Python, the system, SQLite or a platform's library, which Hermes only passes on.
FOREIGN = [
    "Disk quota exceeded",
    "Error code: 401 - ",
    "Error code: 402 - ",
    "Improper token",
    "No module named '{subject}'",
    "No space left on device",
    "True",
    "database disk image is malformed",
    "database is locked",
    "database or disk is full",
    "dictionary changed size during iteration",
    "file is not a database",
    "malformed",
    "privileged intents",
    "was rejected by the server",
]

HOLE = re.compile(r"\{(?:subject|detail|each|)\}|<\*>")
# Parsing a release takes ten times as long as picking out its strings.
QUOTED = r""""[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"|'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"""
COMMENT_OR_DOCSTRING = r"#[^\n]*|" + r'""".*?"""|' + r"'''.*?'''"
TOKEN = re.compile(rf"""{COMMENT_OR_DOCSTRING}|((?:{QUOTED})(?:\s*+f?(?!"{{3}})(?:{QUOTED}))*+)""", re.DOTALL)
LITERAL = re.compile(QUOTED, re.DOTALL)
ESCAPE = re.compile(r"""\\u([0-9a-fA-F]{4})|\\(["'])""")
REPR = re.compile(r"%r|\{[^{}]*!r\}")


def strings_in(source):
    """Adjacent literals are one string. What `%s` puts in may be empty, and what `%r` puts in has quotes."""
    for run in filter(None, TOKEN.findall(source)):
        text = "".join(literal[1:-1] for literal in LITERAL.findall(run))
        text = ESCAPE.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), text)
        yield REPR.sub("''", text).replace("%s", "")


@functools.cache
def strings_of(release):
    """Hermes's own strings, one a line, without those of the packages beside it."""
    packages = [str(path) for path in (LIVE / release).glob("lib/*/site-packages")]
    [hermes] = [found for found in distributions(path=packages) if found.name.startswith("hermes")]
    sources = (file.read_text(encoding="utf-8") for file in hermes.files if file.suffix == ".py")
    return "\n".join({text for source in sources for text in strings_in(source)})


def in_one_string(pattern, strings):
    pieces = [piece.strip() for piece in HOLE.split(pattern)]
    in_order = re.compile(".*?".join(map(re.escape, pieces)))
    for hit in re.finditer(re.escape(max(pieces, key=len)) + ".*", strings):
        if in_order.search(strings, strings.rfind("\n", 0, hit.start()) + 1, hit.end()):
            return True
    return False


def fits(pattern, strings):
    """Its pieces stand in one string in their order, but for the words that come from elsewhere."""
    if in_one_string(pattern, strings):
        return True
    rest = pattern
    for words in FOREIGN + [words for words in INSERTED if words in pattern and in_one_string(words, strings)]:
        rest = rest.replace(words, "{}")
    return in_one_string(rest, strings)


def symptoms(entry):
    return [entry["pattern"], *entry.get("also", [])]


@pytest.fixture(scope="module")
def entries():
    files = sorted(CATALOGUE.glob("catalogue/*.yaml"))
    return [entry for file in files for entry in yaml.safe_load(file.read_text(encoding="utf-8"))]


def test_every_pattern_fits_a_message_of_some_release(entries):
    patterns = {pattern for entry in entries for pattern in symptoms(entry) + entry.get("ended_by", [])}
    stale = [pattern for pattern in patterns if not any(fits(pattern, strings_of(release)) for release in RELEASES)]
    assert sorted(stale) == []


def test_every_broken_entry_fits_the_newest_release_or_is_known_to_be_gone(entries):
    broken = [entry for entry in entries if entry["class"] == "broken"]
    strings = strings_of(NEWEST)
    gone = {entry["pattern"] for entry in broken if not any(fits(pattern, strings) for pattern in symptoms(entry))}
    assert gone == GONE


@pytest.mark.parametrize(
    "pattern",
    [
        "The gateway has run out of plum tarts",
        "Failed to load plugin '{subject}' from the moon",
        "Failed to bake plugin '{each}': No module named '{subject}'",
        " blocked: {}Context file ",
        "No adapter available for {subject} TRUNCATED: ",
    ],
)
def test_a_made_up_pattern_does_not_fit(pattern):
    assert not fits(pattern, strings_of(NEWEST))


def test_only_strings_count_and_adjacent_ones_are_joined():
    source = '''
def load(name):
    """Logs "a docstring"."""
    # It's "a comment".
    logger.warning("Plugin %r is "
                   f'gone \\u2014 {name}', "apart")
'''
    assert list(strings_in(source)) == ["Plugin '' is gone — {name}", "apart"]
