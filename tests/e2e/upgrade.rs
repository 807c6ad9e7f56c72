//! `--against`. The stand-in agent plays the candidate when it is asked to migrate.

use crate::sandbox::{AGENT, Sandbox};
use serde_json::json;

#[test]
fn only_the_difference_is_reported() {
    let sandbox = Sandbox::new("platform_toolsets: {cli: [file, video]}");
    let against = format!("weekly-checkup --against '{AGENT}'");
    let catalog = |toolsets| json!({"toolsets": toolsets, "composites": [], "postures": [], "configurable": [], "default_off": [], "restricted": {}, "plugins": [], "bundles": {}, "legacy": {}, "recent": []});
    sandbox.agent(|agent| {
        agent["tools"] = json!({"todo": ["todo", 900], "look": ["video", 10]});
        agent["facts"] = json!({"dialect": {"catalog": catalog(json!({"file": [], "video": []}))}});
    });
    sandbox.run(&against).is_silent();

    sandbox
        .skill("skills/a/edited", "", "mine")
        .skill("skills/.archive/back", "", "")
        .write("skills/.bundled_manifest", "edited:0\ndeleted:0\n");
    for name in ["edited", "deleted", "back", "fresh"] {
        sandbox.skill(&format!("next/a/{name}"), "", "new");
    }
    let facts = json!({"dialect": {"catalog": catalog(json!({"file": []}))}, "bundled_skills": sandbox.home.join("next"), "migrated": {"platform_toolsets.cli": [["file"], ["file", "connections"]]}});
    sandbox.agent(|agent| agent["candidate"] = json!({"version": "2.0", "tools": {"todo_list": ["todo", 900], "terminal": ["terminal", 3000]}, "facts": facts}));
    let expected = [
        "lost-tool look",
        "new-tool terminal",
        "renamed-tool todo",
        "powerful-tool cli",
        "powerful-tool cron",
        "migration platform_toolsets.cli",
        "unknown-toolset video",
        "growth cli",
        "growth cron",
        "skill-returns back",
        "skill-skipped edited",
        "skill-added fresh",
    ];
    assert_eq!(
        sandbox.problems(&against),
        expected.map(|finding| format!("warning upgrade/{finding}"))
    );
    sandbox
        .run(&against)
        .says("1.0 to 2.0")
        .says("New: terminal")
        .says("+connections")
        .says("todo → todo_list");
    sandbox
        .run("prompt-size --against nowhere --gate")
        .exits(2)
        .says("nowhere is not an executable");
}
