//! An edit does what its finding says, and no more.

use crate::sandbox::{OF_0_19, Run, Sandbox, TELEGRAM};
use serde_json::json;

fn home(config: &str) -> Sandbox {
    let sandbox = Sandbox::new(&format!("{OF_0_19}{config}\n"));
    sandbox.write(".env", TELEGRAM);
    sandbox
}

fn add_twins_and_a_large_log(sandbox: &Sandbox) {
    for folder in ["skills/a/twin", "skills/b/twin"] {
        sandbox.skill(folder, "description: d", "b");
    }
    sandbox
        .write("logs/update.log", "a line\n".repeat(9000))
        .write("lean/policy.yaml", "logs: {max_size: 10 KB}");
}

#[test]
fn the_whole_checkup_repairs_each_family_and_one_rollback_undoes_it() {
    let sandbox = home("platform_toolsets: {cli: [file]}");
    add_twins_and_a_large_log(&sandbox);
    let before = (
        sandbox.read("config.yaml"),
        sandbox.tree("skills"),
        sandbox.tree("logs"),
    );
    sandbox
        .run("weekly-checkup --apply --agent none")
        .says("Done.");
    assert!(sandbox.read("config.yaml").contains("telegram: [file]"));
    assert_eq!(
        (
            sandbox.tree("skills").len(),
            sandbox.read("logs/update.log")
        ),
        (1, String::new())
    );
    sandbox.run("weekly-checkup --rollback");
    assert_eq!(
        (
            sandbox.read("config.yaml"),
            sandbox.tree("skills"),
            sandbox.tree("logs")
        ),
        before
    );
}

#[test]
fn a_family_that_fails_does_not_stop_the_others() {
    let sandbox = home("platform_toolsets: {cli: [file, termnial]}");
    add_twins_and_a_large_log(&sandbox);
    sandbox
        .run("weekly-checkup --apply --agent none")
        .says("termnial");
    assert_eq!(
        (
            sandbox.tree("skills").len(),
            sandbox.read("logs/update.log")
        ),
        (1, String::new())
    );
}

#[test]
fn a_list_that_the_user_wrote_is_synced_only_when_asked() {
    let sandbox = home("platform_toolsets: {cli: [file], telegram: [file, web]}");
    sandbox.run("weekly-checkup --apply --agent none");
    assert!(
        sandbox
            .read("config.yaml")
            .contains("telegram: [file, web]")
    );
    sandbox.run("toolsets-sync --apply --agent none");
    assert!(sandbox.read("config.yaml").contains("telegram: [file]"));
}

#[test]
fn a_drop_does_not_sync_and_says_first_what_is_left_empty() {
    let sandbox = home("platform_toolsets: {cli: [file], telegram: [file, web]}");
    sandbox
        .run("toolsets-sync --drop file --diff --agent none")
        .says("cli")
        .says("no tool");
    sandbox.run("toolsets-sync --drop file --platform telegram --apply --agent none");
    assert!(
        sandbox
            .read("config.yaml")
            .contains("cli: [file], telegram: [web]")
    );
}

#[test]
fn a_repair_that_the_agent_says_would_widen_is_refused() {
    let sandbox = home("platform_toolsets: {cli: [file, web]}");
    let config = sandbox.read("config.yaml");
    sandbox.agent(|agent| agent["unless_config_has"] = json!({"terminal": "web"}));
    sandbox
        .run("toolsets-sync --drop web --platform cli --apply")
        .says("terminal")
        .says("--grant")
        .lacks("Done.");
    assert_eq!(sandbox.read("config.yaml"), config);
}

#[test]
fn a_fix_works_when_pasted_whatever_the_name() {
    for name in ["-dash", "a,b", "bob's", "x9k2m4p7q1w8e5r3t6y0u2i4"] {
        let sandbox = home(&format!("mcp_servers:\n  \"{name}\": {{command: x}}"));
        sandbox.log(
            "agent.log",
            1.0,
            &format!("WARNING m: Failed to connect to MCP server '{name}': gone"),
        );
        let found = sandbox.run("log-inspect --agent none");
        Run::of(&mut sandbox.shell(found.command("Fix:"))).says("Done.");
        assert!(
            sandbox.read("config.yaml").contains("enabled: false"),
            "{name}"
        );
    }
}

#[test]
fn a_config_that_does_not_parse_cannot_be_accepted_by_hand() {
    let sandbox = Sandbox::new("x: {args: [--port, :8080]}");
    sandbox.write(
        "lean/policy.yaml",
        "accept: [{rule: config/unparsable, subject: config.yaml, reason: r}]",
    );
    sandbox
        .run("toolsets-sync --agent none")
        .says("cannot be parsed at line 1");
}
