use crate::sandbox::Sandbox;
use serde_json::json;

/// 40 days of a person's conversations that used the terminal alone.
fn lived_in() -> Sandbox {
    let sandbox = Sandbox::new("mcp_servers:\n  docs:\n    command: demo\n");
    for day in 0..20 {
        sandbox.talk("cli", 40.0 - f64::from(day), &[("terminal", json!({}))]);
    }
    sandbox
}

#[test]
fn idle_weight_is_ranked_and_needs_a_persons_history() {
    assert_eq!(
        lived_in().problems("toolsets-sync"),
        ["warning toolsets/idle file", "warning toolsets/idle docs"]
    );
    let sandbox = Sandbox::new("");
    for day in 0..40 {
        sandbox.talk("cron", day.into(), &[]);
    }
    sandbox.run("toolsets-sync").is_silent();
    sandbox
        .run("toolsets-sync --drop-idle --apply")
        .says("Nothing to change");
}

#[test]
fn the_bridge_a_job_and_a_used_skill_all_count_as_use() {
    let sandbox = lived_in();
    sandbox.talk(
        "cron",
        1.0,
        &[("tool_call", json!({"calls": [{"name": "mcp__docs__find"}]}))],
    );
    sandbox.write(
        "cron/jobs.json",
        r#"[{"id": "a", "enabled_toolsets": ["file", "no_mcp"]}]"#,
    );
    sandbox.run("toolsets-sync").is_silent();
    sandbox
        .write("cron/jobs.json", "[]")
        .write("skills/.usage.json", r#"{"notes": {"use_count": 1}}"#);
    assert_eq!(
        sandbox.problems("toolsets-sync"),
        ["warning toolsets/idle file"]
    );
    sandbox.write(
        "skills/notes/SKILL.md",
        "---\nmetadata: {hermes: {requires_toolsets: [file]}}\n---\n",
    );
    sandbox.run("toolsets-sync").is_silent();
}

#[test]
fn a_used_server_keeps_the_tools_that_were_called() {
    let sandbox = lived_in();
    sandbox.agent(|agent| agent["tools"]["mcp__docs__print"] = json!(["mcp-docs", 2000]));
    sandbox.talk(
        "cli",
        1.0,
        &[("mcp__docs__find", json!({})), ("read_file", json!({}))],
    );
    sandbox.run("toolsets-sync --drop-idle --apply");
    assert!(
        sandbox
            .read("config.yaml")
            .ends_with("    tools:\n      exclude: [print]\n")
    );
}

#[test]
fn a_saving_lowers_the_baseline_and_a_rollback_restores_it() {
    let sandbox = lived_in().with_baseline();
    let before = [
        sandbox.read("config.yaml"),
        sandbox.read("lean/baseline.json"),
    ];
    sandbox
        .run("toolsets-sync --drop docs --apply")
        .says("baseline comes down");
    let trimmed = sandbox.read("config.yaml");
    sandbox
        .write("config.yaml", &before[0])
        .run("prompt-size")
        .says("New: MCP server docs");
    sandbox
        .write("config.yaml", trimmed)
        .run("toolsets-sync --rollback");
    assert_eq!(
        [
            sandbox.read("config.yaml"),
            sandbox.read("lean/baseline.json")
        ],
        before
    );
}

#[test]
fn a_live_database_is_read_whole_and_one_at_rest_is_left_alone() {
    let sandbox = lived_in();
    let live = sandbox.database();
    live.execute_batch("PRAGMA journal_mode = WAL; SELECT count(*) FROM sessions")
        .unwrap();
    sandbox.talk(
        "cli",
        1.0,
        &[("mcp__docs__find", json!({})), ("read_file", json!({}))],
    );
    live.execute_batch("BEGIN IMMEDIATE").unwrap();
    sandbox.run("toolsets-sync").is_silent();
    drop(live);
    sandbox.run("toolsets-sync").is_silent();
    assert!(!sandbox.home.join("state.db-wal").exists());
}
