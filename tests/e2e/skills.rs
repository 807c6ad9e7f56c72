use crate::sandbox::{Run, Sandbox};
use md5::Digest;
use serde_json::json;

#[test]
fn different_copies_are_a_conflict_that_is_shown_and_never_repaired() {
    let sandbox = Sandbox::new("");
    sandbox
        .skill("skills/a/demo", "", "Stock.")
        .skill("skills/b/demo", "", "My notes.");
    sandbox.write("skills/b/demo/.env", "PIN=hunter2");
    let before = sandbox.tree("skills");
    assert_eq!(
        sandbox.problems("skill-audit"),
        ["warning skills/conflict demo"]
    );
    sandbox
        .run("skill-audit")
        .says("skills/a/demo, skills/b/demo")
        .says("differ in .env, SKILL.md");
    sandbox
        .run("skill-audit --diff")
        .says("+My notes.")
        .lacks("hunter2");
    sandbox
        .run("skill-audit --apply")
        .says("only you can choose");
    assert_eq!(sandbox.tree("skills"), before);
    assert!(sandbox.probes().is_empty());
}

#[test]
fn edits_are_told_from_a_cache_and_from_a_stranded_copy() {
    let sandbox = Sandbox::new("");
    let mut manifest = String::new();
    for name in ["edited", "cached", "moved", "stock"] {
        sandbox.skill(&format!("bundle/new/{name}"), "", name);
        sandbox.skill(
            &format!(
                "skills/{}/{name}",
                if name == "moved" { "old" } else { "new" }
            ),
            "",
            name,
        );
        let hash = md5::Md5::digest(format!(
            "SKILL.md{}",
            sandbox.read(&format!("bundle/new/{name}/SKILL.md"))
        ));
        manifest += &format!("{name}:{}\n", lean_home::files::hex(&hash));
    }
    sandbox
        .write("skills/.bundled_manifest", manifest)
        .skill("skills/new/edited", "", "mine");
    sandbox.write(
        "skills/new/cached/scripts/__pycache__/h.cpython-311.pyc",
        "x",
    );
    sandbox.write(
        ".env",
        format!("HERMES_BUNDLED_SKILLS={}/bundle", sandbox.home.display()),
    );
    let expected = [
        "note skills/frozen cached",
        "note skills/modified edited",
        "note skills/frozen moved",
    ];
    assert_eq!(sandbox.findings("skill-audit"), expected);
    sandbox
        .run("skill-audit --show")
        .says("__pycache__")
        .says("stranded at skills/old/moved");
    sandbox.run("skill-audit --gate").is_silent();
}

#[test]
fn hidden_by_accident_is_told_from_hidden_by_design() {
    let here = if cfg!(target_os = "macos") {
        "macos, linux"
    } else {
        "linux, macos"
    };
    for (fields, expected) in [
        ("platforms: [platform-agnostic]", Some("warning")),
        (
            &format!("description: Use when: asked\nplatforms: [{here}]"),
            Some("warning"),
        ),
        (
            "metadata: {hermes: {requires_toolsets: [files]}}",
            Some("warning"),
        ),
        (
            "metadata: {hermes: {requires_tools: terminal}}",
            Some("warning"),
        ),
        ("metadata: {hermes: {requires_tools: }}", Some("warning")),
        (
            "metadata: {hermes: {requires_toolsets: [some_plugin]}}",
            Some("note"),
        ),
        ("description: Use when: asked", None),
        ("platforms: [windows]", None),
        (
            "metadata: {hermes: {requires_toolsets: [spotify], fallback_for_toolsets: [web]}}",
            None,
        ),
    ] {
        let expected =
            Vec::from_iter(expected.map(|severity| format!("{severity} skills/hidden demo")));
        assert_eq!(
            Sandbox::new("")
                .skill("skills/demo", fields, "")
                .findings("skill-audit"),
            expected,
            "{fields}"
        );
    }
}

#[test]
fn a_skill_that_the_agent_wrote_three_times_is_a_warning_in_either_language() {
    let english = "List the snapshots of last night. Compare their age with one day. Tell the user when a backup is late.";
    let chinese = "列出昨晚的所有快照，比较它们的时间是否超过一天，如果备份迟到就立刻通知用户并附上最近一次的大小。";
    for (text, additions) in [
        (english, [" Be brief.", " Mention the size too.", ""]),
        (chinese, ["请简短。", "用中文回答。", ""]),
    ] {
        let sandbox = Sandbox::new("");
        for (name, addition) in ["a", "b", "c"].iter().zip(additions) {
            sandbox.skill(&format!("skills/{name}"), "", &format!("{text}{addition}"));
        }
        sandbox.skill(
            "skills/other",
            "",
            "Water the plants on the balcony every second day, and tell the user when it rains.",
        );
        assert_eq!(sandbox.findings("skill-audit"), ["note skills/similar a"]);
        let by_agent = json!({"created_by": "agent"});
        sandbox.write(
            "skills/.usage.json",
            json!({"a": by_agent, "b": by_agent, "c": by_agent, "other": by_agent}).to_string(),
        );
        sandbox.run("skill-audit").says("3 times: a, b, c\n");
    }
}

#[test]
fn a_jobs_missing_skill_is_a_warning_and_a_taken_command_a_note() {
    let sandbox = Sandbox::new("");
    sandbox.write(
        "cron/jobs.json",
        r#"{"jobs": [{"id": "j1", "enabled": false, "skills": ["report", "/status"]}]}"#,
    );
    sandbox
        .skill("skills/.archive/report", "", "")
        .skill("skills/status", "", "");
    assert_eq!(
        sandbox.findings("skill-audit"),
        [
            "warning skills/missing report",
            "note skills/command-collision status"
        ]
    );
    sandbox.run("skill-audit").says(" curator restore report");
}

#[test]
fn a_copy_in_another_profile_is_a_note() {
    let sandbox = Sandbox::new("");
    sandbox
        .skill("skills/demo", "", "")
        .skill("profiles/work/skills/demo", "", "");
    assert_eq!(
        sandbox.findings("skill-audit --all-profiles"),
        ["note skills/duplicate demo"]
    );
}

#[test]
fn folders_need_no_home_and_a_loop_or_a_pipe_does_not_stop_the_run() {
    let sandbox = Sandbox::new("");
    sandbox
        .skill("one/demo", "", "")
        .skill("two/demo", "", "")
        .write("two/pipe/x", "");
    let setup = "cd \"$HERMES_HOME\"; ln -s .. one/demo/../loop; mkfifo two/pipe/SKILL.md; rm config.yaml; HERMES_HOME=/nowhere";
    Run::of(&mut sandbox.shell(&format!("{setup} skill-audit one two --gate")))
        .exits(2)
        .says("2 identical")
        .says("not a regular file");
    sandbox
        .run("skill-audit nowhere --gate")
        .exits(2)
        .says("no SKILL.md in nowhere");
}

#[test]
fn the_picture_sets_the_saving_beside_the_request() {
    let sandbox = Sandbox::new("");
    sandbox.skill("skills/home/plants", "description: Water them", "Daily.");
    let sandbox = sandbox.with_baseline();
    sandbox
        .run("env COLUMNS=200 skill-audit --show")
        .lacks("plants")
        .says("take 25 B: 0% of a request of 11 KB")
        .says("At 500 skills");
}

#[test]
fn a_gate_does_not_depend_on_the_cache() {
    let sandbox = Sandbox::new("");
    sandbox
        .agent(|agent| agent["facts"] = serde_json::json!({"has_no_config": true}))
        .write("config.yaml", "a: 1");
    let without_cache = sandbox.run("skill-audit --gate");
    sandbox.run("prompt-size");
    assert_eq!(
        sandbox.run("skill-audit --gate").exits(1).out,
        without_cache.out
    );
}

#[test]
fn in_folders_a_linked_skill_counts_once_by_its_real_path() {
    let sandbox = Sandbox::new("");
    sandbox.skill("lib/tea", "description: x\nplatforms: [linx]", "");
    let links =
        "mkdir .claude .agents && ln -s ../lib .claude/skills && ln -s ../lib .agents/skills";
    let line = format!(
        "cd \"$HERMES_HOME\" && {links} && skill-audit .claude/skills .agents/skills --show"
    );
    crate::sandbox::Run::of(&mut sandbox.shell(&line))
        .says("Checkup: 1 problem")
        .says("as Hermes loads")
        .says(" lib/tea/SKILL.md")
        .lacks("Note:");
}
