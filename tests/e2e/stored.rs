//! tests/stored has one sample of each stored format. Every later release must open them as they
//! are.

use crate::agent::{Agent, lean_agent};
use crate::sandbox::{NOW, Run, Sandbox};

fn unpack(sandbox: &Sandbox, sample: &str) {
    let line = format!(
        "cp -R '{}/tests/stored/{sample}/.' \"$HERMES_HOME\"",
        env!("CARGO_MANIFEST_DIR")
    );
    Run::of(&mut sandbox.shell(&line)).is_silent();
}

#[test]
fn a_state_folder_of_format_1() {
    let sandbox = Sandbox::new("");
    unpack(&sandbox, "tools-1");
    sandbox.run("weekly-checkup --scheduled").is_silent();
    let report = sandbox.json("weekly-checkup");
    assert_eq!(
        (
            report["history"].as_array().unwrap().len(),
            &report["tiers"]["tea"]
        ),
        (2, &"archived".into())
    );
    assert_eq!(
        sandbox.problems("weekly-checkup"),
        ["warning cron/failing backup"]
    );
    sandbox
        .run("weekly-checkup status")
        .says("Hermes cron: 0 9 * * 0");
    sandbox
        .resize_tool("terminal", 9000)
        .run("prompt-size")
        .says("Larger: terminal (+5.0 KB)");
    sandbox.run("skill-audit --rollback").says("Undid");
    assert_eq!(sandbox.read("config.yaml"), "# mine\n");
    assert_eq!(
        sandbox.read("skills/b/tea/SKILL.md"),
        sandbox.read("skills/a/tea/SKILL.md")
    );
}

#[test]
fn a_record_of_changes_and_a_backup_of_a_jobs_list() {
    let sandbox = Sandbox::new("");
    unpack(&sandbox, "tools-2");
    sandbox
        .run("weekly-checkup changes")
        .says("Removed from job watch: browser,")
        .says("Predicted");
    sandbox
        .run("toolsets-sync --restore docs")
        .says("enabled: true");
    sandbox
        .run("toolsets-sync --rollback 20270301-120000")
        .says("Undid");
    assert!(
        sandbox
            .read("cron/jobs.json")
            .contains(r#""enabled_toolsets": null"#)
    );
    assert_eq!(sandbox.json("toolsets-sync")["gaps"], serde_json::json!([]));
    assert!(
        sandbox
            .read("lean/seen.json")
            .contains(r#""since": "2027-03-01T12:00:00Z""#)
    );
}

#[test]
fn the_numbers_of_a_report_and_the_owners_chat() {
    let sandbox = Sandbox::new("");
    unpack(&sandbox, "tools-3");
    sandbox.write(".env", "TELEGRAM_HOME_CHANNEL=7");
    sandbox
        .run("weekly-checkup fix 1 --diff")
        .says("goes to the backup");
    let sender = "--platform=telegram --chat=7 --chat-type=dm --user=7";
    sandbox
        .run(&format!(
            "weekly-checkup chat {sender} --agent none --now {NOW} -- fix 1"
        ))
        .says("1. Skill tea")
        .says("Done.");
}

fn stored_agent(sample: &str) -> Agent {
    let agent = Agent::new("");
    unpack(&agent.sandbox, sample);
    rusqlite::Connection::open(agent.sandbox.home.join("state.db"))
        .unwrap()
        .execute_batch(&agent.sandbox.read("state.sql"))
        .unwrap();
    agent
}

#[test]
fn a_conversation_of_format_2() {
    let agent = stored_agent("agent-2");
    let resumed = agent.say("and now?", "--resume");
    let messages = &resumed["messages"];
    assert_eq!(resumed["model"], "chosen");
    assert!(
        messages[1]["content"]
            .as_str()
            .unwrap()
            .starts_with("[Today is Friday, 2027-01-08.")
    );
    assert_eq!(messages[2]["reasoning_content"], "Let me think.");
}

#[test]
fn an_agent_home_of_format_1() {
    let agent = stored_agent("agent-1");
    let resumed = agent.say("and now?", "--resume").to_string();
    assert!(
        ["An older prompt", "oolong", "Three minutes", "call_1"]
            .iter()
            .all(|part| resumed.contains(part))
            && !resumed.contains("Which tea")
    );
    assert!(agent.system().contains("Likes tea"));
    lean_agent(&agent.sandbox, "skills restore tea")
        .exits(0)
        .says("skills/drinks/tea");
}

#[test]
fn a_later_format_is_neither_misread_nor_overwritten() {
    let sandbox = Sandbox::new("");
    for name in ["lean/baseline.json", "lean/history.json", "lean/told.json"] {
        sandbox
            .write(name, r#"{"format": 99}"#)
            .run("weekly-checkup --scheduled")
            .says(&format!("{name} was written by a later release"));
        sandbox.run("weekly-checkup --update-baseline");
        assert_eq!(sandbox.read(name), r#"{"format": 99}"#);
    }
}
