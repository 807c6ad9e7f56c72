use crate::sandbox::{Sandbox, TELEGRAM, days_ago};
use serde_json::json;

const DOCS: &str = "mcp_servers: {docs: {command: demo}}\n";

#[test]
fn a_new_server_is_one_finding_for_all_platforms_and_its_commands_work() {
    let sandbox = Sandbox::new("");
    sandbox.write(".env", TELEGRAM);
    let sandbox = sandbox.with_baseline();
    sandbox.write("config.yaml", DOCS);
    assert_eq!(
        sandbox.problems("prompt-size"),
        ["warning prompt/growth docs"]
    );
    sandbox.run("prompt-size --gate").exits(1);
    let run = sandbox.run("prompt-size");
    run.exits(0).says("New: MCP server docs").says("Also on");
    sandbox.run(run.command("Fix:")).says("saves 3,");
    sandbox.run("prompt-size").is_silent();
    sandbox
        .write("config.yaml", DOCS)
        .run(run.command("Keep:"))
        .says("→");
    sandbox.run("prompt-size").is_silent();
}

#[test]
fn growth_within_the_tolerance_is_silent_and_the_policy_can_tighten_it() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox
        .resize_tool("terminal", 5000)
        .run("prompt-size")
        .is_silent();
    sandbox.write(
        "lean/policy.yaml",
        "prompt: {tolerance: {tools: 5%}, ceiling: 10 KB}",
    );
    assert_eq!(
        sandbox.problems("prompt-size"),
        [
            "error prompt/ceiling cron",
            "warning prompt/growth terminal"
        ]
    );
}

#[test]
fn an_upgrade_is_named_with_both_versions_and_its_new_tools() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox.agent(|agent| {
        (agent["version"], agent["tools"]["video"]) = ("2.0".into(), json!(["video", 9000]))
    });
    sandbox
        .run("prompt-size")
        .says("from 1.0 to 2.0")
        .says("New: video");
}

#[test]
fn new_skills_are_growth_and_memory_is_not() {
    let system = |skills: &str, memory: &str| {
        let rule = "═".repeat(46);
        json!(format!(
            "Hi\n<available_skills>\n    - a: old\n{skills}</available_skills>\n\n{rule}\nMEMORY\n{memory}"
        ))
    };
    let sandbox = Sandbox::new("");
    sandbox.agent(|agent| agent["system"] = system("", "my PIN"));
    let sandbox = sandbox.with_baseline();
    assert!(!sandbox.read("lean/baseline.json").contains("PIN"));
    sandbox
        .agent(|agent| agent["system"] = system("", &"x".repeat(2000)))
        .run("prompt-size")
        .is_silent();
    sandbox
        .agent(|agent| agent["system"] = system("    - tax-return: new\n", ""))
        .run("prompt-size")
        .says("tax-return");
}

#[test]
fn a_server_that_is_down_is_no_saving_and_its_return_no_growth() {
    let sandbox = Sandbox::new(DOCS).with_baseline();
    sandbox.agent(|agent| agent["down"] = json!(["docs"]));
    assert_eq!(
        sandbox.findings("prompt-size"),
        ["note prompt/unmeasured docs"]
    );
    let sandbox = sandbox.with_baseline();
    assert!(
        sandbox
            .agent(|agent| agent["down"] = json!([]))
            .findings("prompt-size")
            .is_empty()
    );
}

#[test]
fn spared_servers_are_not_started_and_a_new_one_is_a_gap() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox.write(
        "config.yaml",
        "mcp_servers: {docs: {command: demo}, mail: {url: x, auth: oauth}}",
    );
    sandbox.write("lean/policy.yaml", "prompt: {do_not_contact: [docs]}");
    sandbox.agent(|agent| agent["spared"] = json!(["docs", "mail"]));
    assert_eq!(
        sandbox.problems("prompt-size"),
        ["gap prompt", "gap prompt"]
    );
    assert_eq!(sandbox.probes(), ["", ""]);
}

#[test]
fn a_new_platform_and_a_vanished_tool_are_reported_and_a_removed_one_is_not() {
    let sandbox = Sandbox::new(DOCS).with_baseline();
    sandbox.agent(|agent| {
        drop(
            agent["tools"]
                .as_object_mut()
                .unwrap()
                .remove("mcp__docs__find"),
        )
    });
    assert_eq!(
        sandbox.problems("prompt-size"),
        ["warning prompt/lost-tool docs"]
    );
    sandbox.write("config.yaml", "").write(".env", TELEGRAM);
    assert_eq!(
        sandbox.problems("prompt-size"),
        ["warning prompt/growth telegram"]
    );
}

#[test]
fn the_cache_holds_for_a_day_while_nothing_changes() {
    let sandbox = Sandbox::new("").with_baseline();
    let asks = |line: &str| {
        let before = sandbox.probes().len();
        sandbox.run(line);
        sandbox.probes().len() > before
    };
    assert!(!asks("weekly-checkup"));
    assert!(asks("prompt-size --fresh") && asks("prompt-size --gate"));
    for name in [
        "SOUL.md",
        ".env",
        "skills/a/SKILL.md",
        "AGENTS.md",
        "memories/USER.md",
    ] {
        sandbox.write(name, "A=1");
        assert!(asks("prompt-size") && !asks("prompt-size"), "{name}");
    }
    assert!(asks("prompt-size --now 2027-03-02T12:00:01Z"));
}

#[test]
fn state_db_stands_in_for_a_failed_probe_and_is_not_compared_with_it() {
    let sandbox = Sandbox::new("").with_baseline();
    let tools = json!({"tools": [{"function": {"name": "terminal"}}]});
    let newer_schema = format!(
        "ALTER TABLE sessions ADD system_prompt_hash; ALTER TABLE sessions ADD tool_names;
         CREATE TABLE system_prompts (hash, prompt); INSERT INTO system_prompts VALUES ('p', 'Hello'), ('t', '{tools}');
         INSERT INTO sessions VALUES ('s', 'cli', 1, NULL, NULL, 'p', 't');"
    );
    sandbox
        .agent(|agent| agent["fault"] = "crash".into())
        .database()
        .execute_batch(&newer_schema)
        .unwrap();
    sandbox
        .run("prompt-size --gate")
        .exits(2)
        .says("cannot be compared");
    std::fs::remove_file(sandbox.home.join("lean/baseline.json")).unwrap();
    let sandbox = sandbox.with_baseline();
    sandbox
        .run("prompt-size --gate")
        .exits(2)
        .says("not measured: cron")
        .says("no module named run_agent");
    sandbox
        .database()
        .execute(
            "INSERT INTO sessions VALUES ('j', 'cron', 1, NULL, NULL, 'p', 't')",
            [],
        )
        .unwrap();
    let sandbox = sandbox.with_baseline();
    sandbox.run("prompt-size").is_silent();
    let cli = &sandbox.json("prompt-size")["prompt"]["cli"];
    assert_eq!(
        (&cli["total"], &cli["source"]),
        (&json!(41), &json!("recorded"))
    );
}

#[test]
fn a_heavy_context_file_and_a_small_window_speak_without_a_baseline() {
    let sandbox = Sandbox::new("");
    let system = format!(
        "Hi\n\n# Project Context\n\n## AGENTS.md\n{}",
        "x".repeat(80_000)
    );
    sandbox.agent(|agent| (agent["system"], agent["window"]) = (system.into(), 32_000.into()));
    sandbox
        .run("prompt-size")
        .says("家/AGENTS.md adds 80 KB")
        .says("32,000 tokens");
}

#[test]
fn full_memory_is_a_warning_once_writes_are_refused() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox
        .write("memories/MEMORY.md", "记".repeat(2190))
        .run("prompt-size")
        .is_silent();
    let sql = "INSERT INTO messages (tool_name, content, timestamp) VALUES ('memory', '{\"success\": false}', ?1)";
    sandbox
        .database()
        .execute(sql, [days_ago(1.0).timestamp()])
        .unwrap();
    sandbox
        .run("prompt-size")
        .says("2,190 of 2,200")
        .says("refused");
}

#[test]
fn the_table_fits_the_terminal() {
    let sandbox = Sandbox::new(DOCS).with_baseline();
    let run = sandbox.run("env COLUMNS=44 prompt-size --show");
    assert!(
        run.says("█")
            .says("MCP server docs")
            .out
            .lines()
            .all(|line| line.chars().count() <= 44),
        "{}",
        run.out
    );
}
