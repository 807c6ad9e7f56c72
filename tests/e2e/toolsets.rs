use crate::sandbox::{NOW, OF_0_19, Sandbox, TELEGRAM, days_ago};
use serde_json::{Value, json};

const SYNC: &str = "toolsets-sync --agent none";
const SERVERS: &str = "mcp_servers: {docs: {command: x}, big: {command: x}}\n";

fn effective(sandbox: &Sandbox, platform: &str) -> Value {
    sandbox.json(SYNC)["toolsets"]["effective"][platform].clone()
}

#[test]
fn a_platform_without_a_list_drifts_and_is_brought_to_the_rule_once() {
    let config = "\u{feff}# 我的\r\nplatform_toolsets:\r\n  cli: [file, kanban]  # why\r\n";
    let sandbox = Sandbox::new(config);
    sandbox.write(".env", "FEISHU_APP_ID=a\nFEISHU_APP_SECRET=b\n");
    sandbox
        .run(SYNC)
        .says("feishu has what cli lacks")
        .says("terminal")
        .lacks("feishu_doc");
    sandbox
        .run(&format!("{SYNC} --diff"))
        .says("+  feishu: [file]");
    assert_eq!(sandbox.read("config.yaml"), config);
    let applied = sandbox.run(&format!("{SYNC} --apply"));
    assert_eq!(
        sandbox.read("config.yaml"),
        format!("{config}  feishu: [file]\r\n")
    );
    sandbox
        .run(&format!("{SYNC} --apply --gate"))
        .exits(0)
        .says("Nothing to change");
    sandbox.run(applied.command("Undo:"));
    assert_eq!(sandbox.read("config.yaml"), config);
}

#[test]
fn having_less_is_a_note_until_the_policy_has_a_rule_and_adding_needs_a_grant() {
    let sandbox = Sandbox::new("platform_toolsets: {cli: [file, web], telegram: [web]}");
    assert_eq!(sandbox.findings(SYNC), ["note toolsets/drift telegram"]);
    sandbox.write("lean/policy.yaml", "toolsets: {source: cli}");
    sandbox
        .run(&format!("{SYNC} --apply"))
        .says("needs --grant");
    assert_eq!(effective(&sandbox, "telegram"), json!(["web"]));
    sandbox.run(sandbox.run(SYNC).command("Fix:"));
    assert_eq!(effective(&sandbox, "telegram"), json!(["file", "web"]));
}

#[test]
fn init_declares_the_lists_as_they_stand() {
    let sandbox = Sandbox::new("platform_toolsets: {cli: [file, web], telegram: [web, todo]}");
    sandbox
        .write("lean/policy.yaml", "# mine\n")
        .run(&format!("{SYNC} --init"));
    assert!(
        sandbox
            .read("lean/policy.yaml")
            .starts_with("# mine\ntoolsets:")
    );
    assert!(sandbox.findings(SYNC).is_empty());
}

#[test]
fn what_was_used_lately_goes_only_by_name() {
    let sandbox = Sandbox::new("platform_toolsets: {cli: [file], telegram: [file, web, todo]}");
    sandbox
        .talk("telegram", 2.0, &[("web_search", json!({}))])
        .run(&format!("{SYNC} --apply"))
        .says("Left web");
    assert_eq!(effective(&sandbox, "telegram"), json!(["file", "web"]));
    sandbox.run(SYNC).says("Used there lately").lacks("Fix:");
    sandbox.run(&format!("{SYNC} --drop web --platform telegram --apply"));
    assert_eq!(effective(&sandbox, "telegram"), json!(["file"]));
}

#[test]
fn each_removal_edits_the_key_that_works() {
    let sandbox = Sandbox::new(&format!("toolsets: [hermes-cli, kanban]\n{OF_0_19}"));
    sandbox.run(&format!("{SYNC} --drop kanban,browser --apply"));
    let config = sandbox.read("config.yaml");
    let cli = effective(&sandbox, "cli").to_string();
    assert!(
        config.starts_with("toolsets: [hermes-cli]\n") && !config.contains("disabled_toolsets"),
        "{config}"
    );
    assert!(
        cli.contains("web") && !cli.contains("browser") && !cli.contains("kanban"),
        "{cli}"
    );
    sandbox
        .run(&format!("{SYNC} --drop termnal --apply"))
        .says("Did you mean terminal?");
}

#[test]
fn emptying_an_allow_list_does_not_turn_on_the_other_servers() {
    let sandbox = Sandbox::new(&format!(
        "platform_toolsets: {{cli: [file, docs]}}\n{SERVERS}"
    ));
    sandbox
        .write(".env", TELEGRAM)
        .run(&format!("{SYNC} --apply"));
    assert_eq!(effective(&sandbox, "telegram"), json!(["docs", "file"]));
    sandbox.run(&format!("{SYNC} --drop docs --apply"));
    assert_eq!(
        [effective(&sandbox, "cli"), effective(&sandbox, "telegram")],
        [json!(["file"]), json!(["file"])]
    );
}

#[test]
fn a_webhook_and_a_short_job_list_that_get_every_server_are_exposed() {
    let sandbox = Sandbox::new(&format!("{OF_0_19}{SERVERS}"));
    sandbox.write(".env", "WEBHOOK_ENABLED=true").write(
        "cron/jobs.json",
        r#"[{"id": "news", "enabled_toolsets": ["web"]}]"#,
    );
    assert_eq!(
        sandbox.problems(SYNC),
        [
            "error toolsets/exposed webhook",
            "warning toolsets/exposed news"
        ]
    );
    sandbox.run(&format!("{SYNC} --apply"));
    assert_eq!(
        effective(&sandbox, "webhook"),
        json!(["clarify", "vision", "web"])
    );
    sandbox.write(
        "config.yaml",
        format!("{OF_0_19}platform_toolsets: {{webhook: [terminal, docs]}}\n{SERVERS}"),
    );
    assert_eq!(sandbox.problems(SYNC), ["warning toolsets/exposed news"]);
}

#[test]
fn an_alias_or_a_managed_home_is_refused_with_the_line_one_line_yaml() {
    let shared = "platform_toolsets: {cli: &all [file, web], cron: *all}\n";
    let sandbox = Sandbox::new(shared);
    sandbox
        .run(&format!("{SYNC} --drop web --apply"))
        .says("YAML anchor")
        .says("platform_toolsets: {cli: [file]}");
    assert_eq!(sandbox.read("config.yaml"), shared);
    sandbox.write("config.yaml", SERVERS).write(".managed", "");
    sandbox
        .run(&format!("{SYNC} --drop big --apply"))
        .says("mcp_servers: {big: {enabled: false}}");
    assert_eq!(sandbox.read("config.yaml"), SERVERS);
}

#[test]
fn the_gateway_is_judged_by_its_start_time_or_its_heartbeat() {
    let sandbox = Sandbox::new("");
    assert_eq!(
        sandbox.write("gateway_state.json", "{}").findings(SYNC),
        ["note gateway/stale gateway"]
    );
    // The id is taken, but by a process that started at another time.
    sandbox.write(
        "gateway.pid",
        json!({"pid": 1, "start_time": 987_654_321_987u64}).to_string(),
    );
    if cfg!(target_os = "linux") {
        sandbox.run(SYNC).says("has died");
    }
    let heartbeat = json!({"pid": 1, "updated_at": NOW, "start_time": days_ago(3.0).timestamp()});
    sandbox
        .write("state/gateway.heartbeat", heartbeat.to_string())
        .run(SYNC)
        .is_silent();
    sandbox.write(
        "lean/pending.json",
        json!({"reload_mcp": days_ago(1.0)}).to_string(),
    );
    assert_eq!(
        sandbox.problems(SYNC),
        ["warning toolsets/not-live gateway"]
    );
}
