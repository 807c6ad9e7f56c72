import hashlib
import json
import random
import re
import shutil

from hermes import SOURCE
from stand_in import text_of

DESCRIPTIONS = [
    "plain words",
    '"quoted: 中文描述，' + "很长" * 40 + '"',
    "Use when: the YAML is invalid",
    "|\n  two\n  lines",
    ">-\n  folded " + "text " * 20,
    "",
    "12",
    "[a, list]",
    "yes",
    "'" + "x" * 60 + "'",
]
CONDITIONS = [
    "",
    "",
    "platforms: [linux, macos]",
    "platforms: windows",
    "metadata: {hermes: {requires_toolsets: [terminal]}}",
    "metadata: {hermes: {requires_tools: [no_such_tool]}}",
    "metadata: {hermes: {fallback_for_toolsets: [file]}}",
    "metadata: {hermes: {fallback_for_tools: [web_search]}}",
]


def write_awkward_skills(home):
    rng = random.Random(3)
    for number in range(150):
        name = rng.choice([f"skill-{number}", f"技能{number}", f"Skill {number}", "twin"])
        root = rng.choice(["skills", "skills", "shared"])
        parent = rng.choice(["", "深/a/b/c/", ".dormant/", "node_modules/", "devops/", "Zoo/"])
        fields = [rng.choice([f"name: {name}"] * 3 + [""]), f"description: {rng.choice(DESCRIPTIONS)}"]
        text = "---\n" + "\n".join([*fields, rng.choice(CONDITIONS)]) + rng.choice(["\n---\nBody\n"] * 5 + ["\n---"])
        text = rng.choice(["", "\ufeff"]) + text.replace("\n", rng.choice(["\n", "\r\n"]))
        home.write(f"{root}/{parent}{name}-{number}/SKILL.md", text.encode(rng.choice(["utf-8"] * 9 + ["utf-16"])))
    home.write("shared/Zoo/DESCRIPTION.md", "---\ndescription: Animals, 动物\n---\n")
    home.write("config.yaml", home.read("config.yaml") + "skills: {external_dirs: [shared], disabled: [arxiv]}\n")


def test_our_index_is_the_one_that_hermes_sends(current):
    home = current
    shutil.copytree(SOURCE / "optional-skills", home.path / "skills", dirs_exist_ok=True)
    assert len(list(home.path.glob("skills/**/SKILL.md"))) == 177
    for prepare in (lambda _: None, write_awkward_skills):
        prepare(home)
        system = text_of(home.first_request("cli")["messages"][0])
        sent = re.search("<available_skills>.*</available_skills>", system, re.S)[0].encode()
        ours = home.json("skill-audit", "--fresh")["skills"]["index"]["cli"]
        assert ours == {"bytes": len(sent), "sha256": hashlib.sha256(sent).hexdigest()}


def test_a_duplicate_goes_for_good_and_an_edited_skill_stays(home):
    assert home.problems("skill-audit") == set()
    shutil.copytree(home.path / "skills/note-taking/obsidian", home.path / "skills/aaa/obsidian")
    edited = home.read("skills/research/arxiv/SKILL.md") + "My own rule.\n"
    home.write("skills/research/arxiv/SKILL.md", edited)
    assert "Ambiguous" in home.chat(("skill_view", {"name": "obsidian"}))[0]
    assert home.problems("skill-audit") == {"skills/duplicate obsidian"}

    home.run("skill-audit", "--apply")
    assert json.loads(home.chat(("skill_view", {"name": "obsidian"}))[0])["success"]
    assert [path.parent.name for path in home.path.glob("skills/*/obsidian")] == ["note-taking"]
    assert home.read("skills/research/arxiv/SKILL.md") == edited


def test_an_archived_skill_leaves_the_index_until_it_is_woken(home):
    def is_listed():
        return "- obsidian:" in text_of(home.first_request("cli")["messages"][0])

    home.write("lean/policy.yaml", "skills: {tiers: {}}\nidle: {min_days: 0, min_sessions: 0}")
    home.run("prompt-size", "--update-baseline")
    assert "baseline comes down" in home.run("skill-audit", "--apply")
    assert not is_listed()
    home.run("skill-audit", "--wake", "obsidian", "--apply")
    assert is_listed()
