//! Measuring a Hermes that defers tools, records them, and may have moved on.

use crate::sandbox::{Sandbox, TELEGRAM};
use serde_json::{Value, json};

const DOCS: &str = "mcp_servers: {docs: {command: demo}}\n";

fn answer_as_0_22(sandbox: &Sandbox) {
    let dump: Value = serde_json::from_str(include_str!(
        "../../shared/home/src/dialect/releases/0.22.2.json"
    ))
    .unwrap();
    sandbox.agent(|agent| agent["facts"] = json!({"dialect": dump}));
}

/// A conversation that began `seconds` from now with these tools, as Hermes 0.21.5 and later record
/// it.
fn pin(sandbox: &Sandbox, platform: &str, seconds: i64, code: &str, tools: &[&str]) {
    let database = sandbox.database();
    let upgrade =
        "CREATE TABLE system_prompts (hash, prompt); ALTER TABLE sessions ADD tool_names;";
    if database.prepare("SELECT tool_names FROM sessions").is_err() {
        database.execute_batch(upgrade).unwrap();
    }
    let mut schemas = Vec::new();
    for name in tools {
        schemas.push(json!({"function": {"name": name}}));
    }
    let stored = json!({"version": code, "tools": schemas}).to_string();
    // The time also serves as the id of the session, and as the hash of its tools.
    let started = chrono::Utc::now().timestamp() + seconds;
    database
        .execute(
            "INSERT INTO system_prompts VALUES (?1, ?2)",
            (started, stored),
        )
        .unwrap();
    let sql = "INSERT INTO sessions (id, source, started_at, tool_names) VALUES (?1, ?2, ?1, ?1)";
    database.execute(sql, (started, platform)).unwrap();
}

#[test]
fn a_tool_that_a_conversation_had_and_the_probe_lacks_is_a_gap() {
    let sandbox = Sandbox::new("");
    sandbox
        .write(".env", TELEGRAM)
        .agent(|agent| agent["facts"] = json!({"code": "abc"}));
    sandbox.agent(|agent| drop(agent["tools"].as_object_mut().unwrap().remove("terminal")));
    let sandbox = sandbox.with_baseline();
    pin(
        &sandbox,
        "telegram",
        -3600,
        "abc",
        &["read_file", "terminal"],
    );
    sandbox.run("prompt-size").is_silent();
    pin(
        &sandbox,
        "telegram",
        10,
        "an earlier image",
        &["read_file", "terminal"],
    );
    sandbox.run("prompt-size").is_silent();
    pin(
        &sandbox,
        "telegram",
        20,
        "abc",
        &["read_file", "mcp__gone__find", "tool_search"],
    );
    sandbox.run("prompt-size").is_silent();
    pin(&sandbox, "telegram", 30, "abc", &["read_file", "terminal"]);
    sandbox
        .run("weekly-checkup --gate")
        .exits(2)
        .says("On telegram")
        .says("not measured: terminal.");
}

#[test]
fn a_route_of_the_webhook_may_have_tools_of_its_own() {
    let sandbox = Sandbox::new(
        "platforms: {webhook: {enabled: true, extra: {routes: {ci: {toolsets: [todo]}}}}}",
    );
    answer_as_0_22(&sandbox);
    let sandbox = sandbox.with_baseline();
    pin(&sandbox, "webhook", 10, "abc", &["todo_list"]);
    sandbox.run("prompt-size").is_silent();
    pin(&sandbox, "webhook", 20, "abc", &["memory"]);
    assert_eq!(sandbox.problems("prompt-size"), ["gap prompt"]);
}

#[test]
fn an_unread_table_and_a_refusal_of_the_guard_are_notes() {
    let sandbox = Sandbox::new("");
    sandbox.agent(|agent| {
        agent["facts"] = json!({"unread": {"catalog": "KeyError"}, "refused": ["run pip"]})
    });
    let sandbox = sandbox.with_baseline();
    assert_eq!(
        sandbox.findings("prompt-size"),
        ["note prompt/probe catalog", "note prompt/probe guard"]
    );
}

#[test]
fn the_listing_of_deferred_tools_counts_for_their_server() {
    let sandbox = Sandbox::new("");
    sandbox.agent(|agent| agent["defers"] = json!(["terminal", "mcp__docs__find"]));
    let sandbox = sandbox.with_baseline();
    let before = sandbox.json("prompt-size")["prompt"]["cli"].clone();
    sandbox
        .write("config.yaml", DOCS)
        .write("lean/policy.yaml", "idle: {min_days: 0, min_sessions: 0}");
    let now = sandbox.json("prompt-size")["prompt"]["cli"].clone();
    let gain = now["total"].as_u64().unwrap() - before["total"].as_u64().unwrap();
    assert_eq!(
        (
            &now["toolsets"]["mcp-docs"],
            &now["toolsets"]["tool_search"]
        ),
        (&json!(gain), &before["toolsets"]["tool_search"])
    );
    sandbox
        .run("prompt-size")
        .says("New: MCP server docs")
        .says("--drop docs");
    assert_eq!(
        sandbox.json("toolsets-sync")["toolsets"]["use"]["docs"]["idle_bytes"],
        json!(gain)
    );

    let sandbox = sandbox.with_baseline();
    sandbox.agent(|agent| agent["down"] = json!(["docs"]));
    assert_eq!(
        sandbox.findings("prompt-size"),
        ["note prompt/unmeasured docs"]
    );
    let sandbox = sandbox.with_baseline();
    sandbox
        .agent(|agent| agent["down"] = json!([]))
        .run("prompt-size")
        .is_silent();
    sandbox
        .run("toolsets-sync --drop docs --apply")
        .says("baseline comes down");
    let baseline: Value = serde_json::from_str(&sandbox.read("lean/baseline.json")).unwrap();
    assert_eq!(
        baseline["prompt"]["platforms"]["cli"]["total"],
        before["total"]
    );
}

#[test]
fn an_upgrade_that_lowers_the_whole_is_no_growth_and_a_replaced_tool_is_not_lost() {
    let sandbox = Sandbox::new("");
    sandbox.agent(|agent| {
        agent["tools"] = json!({"browser_click": ["browser", 9000], "terminal": ["terminal", 900]})
    });
    let sandbox = sandbox.with_baseline();
    sandbox.agent(|agent| {
        agent["version"] = json!("2.0");
        agent["system"] = json!("Be brief. ".repeat(600));
        agent["tools"] = json!({"browser_exec": ["browser", 900], "terminal": ["terminal", 900]});
    });
    assert_eq!(
        sandbox.findings("prompt-size"),
        ["note prompt/shrunk baseline"]
    );
    sandbox.agent(|agent| agent["tools"] = json!({"browser_exec": ["browser", 900]}));
    sandbox
        .run("prompt-size")
        .says("no longer offers terminal")
        .says("from 1.0 to 2.0")
        .lacks("A key");
}

#[test]
fn growth_gives_the_rise_of_the_whole_request() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox.agent(|agent| agent["system"] = json!("Be brief. ".repeat(600)));
    sandbox
        .agent(|agent| agent["tools"]["terminal"][1] = json!(3000))
        .run("prompt-size")
        .says("up 2.0 KB");
    sandbox
        .agent(|agent| agent["tools"]["terminal"][1] = json!(10))
        .run("prompt-size")
        .says("less than before");
}

#[test]
fn a_tool_counts_under_the_name_by_which_lists_reach_it() {
    let sandbox = Sandbox::new("");
    answer_as_0_22(&sandbox);
    sandbox.agent(|agent| agent["tools"] = json!({"browser_exec": ["browser-use", 3000]}));
    sandbox.write("lean/policy.yaml", "idle: {min_days: 0, min_sessions: 0}");
    sandbox.run("toolsets-sync").says("--drop browser --apply");
}

#[test]
fn routine_warnings_of_later_releases_raise_nothing() {
    let sandbox = Sandbox::new("").with_baseline();
    for warning in [
        "boto3 lazy install did not complete: Feature 'provider.bedrock' unavailable: lazy installs disabled",
        "state.db: linked SQLite 3.40.1 (interpreter python) is vulnerable to the WAL-reset corruption bug",
        "model.context_length pins a-model at 1000 tokens but the provider advertises 2000",
        "[Telegram] Connected to Telegram (polling mode)",
        "MCP server 'docs' pgid 7 matches gateway pgid; skipping killpg",
    ] {
        for hour in 1..30 {
            sandbox.log(
                "agent.log",
                2.0 / f64::from(hour),
                &format!("WARNING agent: {warning}"),
            );
        }
    }
    sandbox.run("log-inspect").is_silent();
}
