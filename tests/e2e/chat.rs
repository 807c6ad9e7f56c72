//! `/lean` up to the plugin. The real gateway is among the live tests.

use crate::install::{KEEPS_TABLE, checkup, with_crontab};
use crate::logs::STT;
use crate::sandbox::{AGENT, NOW, Run, Sandbox};
use serde_json::json;

const OWNER: &str = "--platform=telegram --chat=7 --chat-type=dm --user=7";
const CONFIG: &str = "plugins:\n  enabled:\n    - other  # mine\n";

fn variables(users: &str, home_channel: &str) -> String {
    format!(
        "TELEGRAM_BOT_TOKEN=1:a\nTELEGRAM_ALLOWED_USERS={users}\nTELEGRAM_HOME_CHANNEL={home_channel}\n"
    )
}

/// Its one problem is speech to text.
fn installed(users: &str, home_channel: &str) -> Sandbox {
    let sandbox = with_crontab(KEEPS_TABLE);
    sandbox
        .write("config.yaml", CONFIG)
        .write(".env", variables(users, home_channel));
    checkup(&sandbox, "install --via crontab").says("/lean shows the report");
    sandbox.log("agent.log", 0.1, STT);
    sandbox
}

fn lean(sandbox: &Sandbox, sender: &str, words: &str) -> Run {
    sandbox.run(&format!(
        "weekly-checkup chat --agent '{AGENT}' --now {NOW} {sender} -- {words}"
    ))
}

#[test]
fn the_owner_reads_repairs_and_undoes() {
    let sandbox = installed("7,8", "7");
    let config = sandbox.read("config.yaml");
    assert_eq!(config, format!("{CONFIG}    - hermes-lean\n"));
    lean(&sandbox, OWNER, "fix 1").says("Send /lean");
    lean(&sandbox, OWNER, "undo").says("nothing that /lean has changed");
    lean(&sandbox, OWNER, "")
        .says("Fix: switch it off")
        .says("Reply /lean fix 1, /lean keep 1")
        .lacks("--home");
    lean(&sandbox, OWNER, "1").says("Install its package");
    lean(&sandbox, OWNER, "fix 1 --diff")
        .says("```diff\n")
        .says("config.yaml`:");
    lean(&sandbox, OWNER, "fix all").says("/lean keep 2");
    assert_eq!(sandbox.read("config.yaml"), config);

    // What a shell has printed since does not change the chat's numbers.
    for folder in ["a", "b"] {
        sandbox.skill(&format!("skills/{folder}/tea"), "description: x", "");
    }
    sandbox.run("skill-audit").says("1. Skill tea");
    lean(&sandbox, OWNER, "fix 1")
        .says("1. Speech")
        .says("/lean undo")
        .lacks("stt.enabled")
        .lacks("--rollback");
    // Hermes writes to its config by itself.
    let seen = "onboarding: {seen: true}\n";
    sandbox.write("config.yaml", sandbox.read("config.yaml") + seen);
    lean(&sandbox, OWNER, "undo").says("Open again: Speech");
    assert_eq!(sandbox.read("config.yaml"), format!("{config}{seen}"));
    sandbox.write("config.yaml", &config);

    checkup(&sandbox, "uninstall");
    assert_eq!(sandbox.read("config.yaml"), CONFIG);
    assert!(!sandbox.home.join("plugins/hermes-lean").exists());
    lean(&sandbox, OWNER, "").is_silent();
}

#[test]
fn nobody_else_gets_a_word_or_changes_a_thing() {
    let sandbox = installed("7,8", "7");
    lean(&sandbox, OWNER, "").says("1. Speech");
    let config = sandbox.read("config.yaml");
    let guest = "--platform=telegram --chat=8 --chat-type=dm --user=8";
    for sender in [
        guest,
        "--platform=telegram --chat=77 --chat-type=dm --user=77",
        "--platform=telegram --chat=-5 --chat-type=group --user=7",
        "--platform=webhook --chat=7 --chat-type=dm --user=7",
        "--platform=telegram --chat= --chat-type=dm --user=",
    ] {
        for words in ["", "fix 1", "cost", "nonsense"] {
            lean(&sandbox, sender, words).is_silent();
        }
    }
    // As after the guest's /sethome.
    sandbox.write(".env", variables("7,8", "8"));
    lean(&sandbox, guest, "fix 1").is_silent();
    checkup(&sandbox, "install").says("is now the chat 8");
    lean(&sandbox, guest, "").is_silent();
    assert_eq!(sandbox.read("config.yaml"), config);
}

#[test]
fn in_a_group_the_owner_is_the_only_user_or_the_one_that_was_named() {
    let member =
        |user: u8| format!("--platform=telegram --chat=-5 --chat-type=group --user={user}");
    let sandbox = installed("7", "-5");
    lean(&sandbox, &member(7), "").says("1. Speech");
    lean(&sandbox, &member(8), "").is_silent();

    let sandbox = installed("7,8", "-5");
    lean(&sandbox, &member(7), "")
        .says("--owner")
        .lacks("Speech");
    checkup(&sandbox, "install --owner 7");
    checkup(&sandbox, "install");
    lean(&sandbox, &member(7), "").says("1. Speech");
    lean(&sandbox, &member(8), "").is_silent();
}

#[test]
fn a_plugin_that_was_switched_off_stays_off_and_the_schedule_stands() {
    let sandbox = with_crontab(KEEPS_TABLE);
    let config = "plugins: {disabled: [hermes-lean]}\n";
    sandbox
        .write("config.yaml", config)
        .write(".env", variables("7", "7"));
    checkup(&sandbox, "install --via crontab")
        .says("Next runs")
        .says("plugins.disabled")
        .lacks("shows the report");
    assert_eq!(sandbox.read("config.yaml"), config);
}

#[test]
fn undo_leaves_alone_the_profiles_that_the_last_fix_did_not_touch() {
    let sandbox = installed("7", "7");
    for folder in ["a", "b"] {
        sandbox.skill(
            &format!("profiles/work/skills/{folder}/tea"),
            "description: x",
            "",
        );
    }
    sandbox
        .run("skill-audit --apply --profile work --agent none --now 2027-02-01T00:00:00Z")
        .says("Done");
    let all = format!("--all-profiles {OWNER}");
    let number = crate::numbers::number_of(&lean(&sandbox, &all, ""), "Speech");
    lean(&sandbox, &all, &format!("fix {number}")).says("[default] Done");
    lean(&sandbox, &all, "undo")
        .says("[default] Undid")
        .lacks("[work]");
    lean(&sandbox, &all, "undo").says("nothing that /lean has changed");
}

#[test]
fn a_scheduled_run_by_hand_does_not_renumber_the_chat() {
    let sandbox = installed("7", "7");
    let installed = sandbox
        .read("lean/install.json")
        .replace("\"crontab\"", "\"hermes\"");
    let job = |ended: chrono::DateTime<chrono::Utc>| {
        json!([{"id": "w", "script": "weekly-checkup.sh", "deliver": "telegram", "last_run_at": ended}]).to_string()
    };
    sandbox
        .write("lean/install.json", installed)
        .write("cron/jobs.json", job(chrono::Utc::now()));
    sandbox
        .run("weekly-checkup --scheduled")
        .says("1. Speech")
        .says("Reply /lean fix 1");
    lean(&sandbox, OWNER, "fix 1 --diff").says("Send /lean");
    sandbox.write("cron/jobs.json", job(chrono::Utc::now()));
    lean(&sandbox, OWNER, "fix 1 --diff").says("1. Speech");
}
