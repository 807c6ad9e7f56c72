//! What is read from the home to tell that a running agent does not work.

use crate::sandbox::{NOW, Sandbox, TELEGRAM, days_ago};
use serde_json::{Value, json};
use std::os::unix::fs::{FileExt, symlink};

const CHECKUP: &str = "weekly-checkup --agent none";

/// In another container, and so known by its heartbeat.
fn with_gateway(state: Value) -> Sandbox {
    let sandbox = Sandbox::new("");
    let beat = json!({"pid": 4000001, "updated_at": NOW, "start_time": days_ago(1.0).timestamp()});
    sandbox
        .write(".env", TELEGRAM)
        .write("gateway.pid", r#"{"pid": 4000001}"#)
        .write("state/gateway.heartbeat", beat.to_string())
        .write("gateway_state.json", state.to_string());
    sandbox
}

#[test]
fn a_deaf_gateway_is_told_and_no_baseline_accepts_it() {
    let link = json!({"state": "fatal", "error_code": "telegram-bot-token_lock", "error_message": "Taken"});
    let sandbox = with_gateway(
        json!({"pid": 4000001, "gateway_state": "running", "platforms": {"telegram": link}}),
    );
    sandbox.run("weekly-checkup --agent none --update-baseline");
    assert_eq!(
        sandbox.problems(CHECKUP),
        ["error gateway/disconnected telegram"]
    );
    sandbox.run(CHECKUP).says("Taken").says("in use twice");
}

#[test]
fn a_gateway_that_could_not_start_was_not_stopped_on_purpose() {
    let sandbox = Sandbox::new("");
    let state = json!({"gateway_state": "startup_failed", "exit_reason": "The token is in use"});
    sandbox.write("gateway_state.json", state.to_string());
    assert_eq!(sandbox.problems(CHECKUP), ["error gateway/stale gateway"]);
    sandbox.run(CHECKUP).says("The token is in use");
}

#[test]
fn the_state_of_an_earlier_or_a_stopping_gateway_is_not_judged() {
    for state in [
        json!({"pid": 7, "gateway_state": "running", "platforms": {}}),
        json!({"pid": 4000001, "gateway_state": "draining", "platforms": {}}),
    ] {
        with_gateway(state).run(CHECKUP).is_silent();
    }
}

#[test]
fn a_damaged_page_in_the_middle_of_the_conversations_is_found() {
    let sandbox = Sandbox::new("");
    let rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
        INSERT INTO messages (content) SELECT printf('%.1000c', 'a') FROM n";
    sandbox.database().execute_batch(rows).unwrap();
    sandbox.run(CHECKUP).is_silent();

    let file = std::fs::File::options()
        .write(true)
        .open(sandbox.home.join("state.db"));
    file.unwrap()
        .write_all_at(&[0xff; 4096], 20 * 4096)
        .unwrap();
    assert_eq!(sandbox.problems(CHECKUP), ["error files/corrupt state.db"]);
}

#[test]
fn a_link_that_loops_is_named() {
    let sandbox = Sandbox::new("");
    sandbox.skill("skills/art/poster", "description: Draws", "");
    symlink("..", sandbox.home.join("skills/art/poster/up")).unwrap();
    assert_eq!(
        sandbox.problems("skill-audit"),
        ["warning skills/link-loop skills/art/poster/up"]
    );
}

#[test]
fn one_missing_package_is_one_item_with_each_plugin_that_it_stops() {
    let sandbox = Sandbox::new("");
    for plugin in ["slack", "teams"] {
        let message = format!("Failed to load plugin '{plugin}': No module named 'fastjson'");
        sandbox.log("errors.log", 0.1, &format!("WARNING plugins: {message}"));
    }
    assert_eq!(sandbox.problems(CHECKUP), ["warning logs/broken fastjson"]);
    sandbox.run(CHECKUP).says("slack, teams");
}

#[test]
fn an_error_that_somebody_pastes_into_a_chat_is_none_of_the_home() {
    let sandbox = Sandbox::new("");
    let record = "INFO gateway.run: inbound message: msg='why No space left on device?'";
    sandbox
        .log("agent.log", 0.1, record)
        .run(CHECKUP)
        .is_silent();
}

#[test]
fn a_long_error_keeps_the_command_that_it_gives() {
    let sandbox = Sandbox::new("");
    let error = format!(
        "{}Run `hermes tools enable web` first.",
        "It broke. ".repeat(60)
    );
    let job = json!({"id": "a", "last_status": "error", "last_error": error});
    sandbox.write("cron/jobs.json", json!([job]).to_string());
    sandbox.run(CHECKUP).says("… `hermes tools enable web`");
}

#[test]
fn one_cause_in_several_profiles_is_one_item() {
    let sandbox = Sandbox::new("");
    for profile in ["one", "two", "three"] {
        let job = json!({"id": "a", "name": profile, "last_status": "error", "last_error": "Error code: 401"});
        sandbox
            .write(
                &format!("profiles/{profile}/config.yaml"),
                "_config_version: 33\ndisabled_toolsets: [file]",
            )
            .write(
                &format!("profiles/{profile}/cron/jobs.json"),
                json!([job]).to_string(),
            );
    }
    sandbox
        .run(&format!("{CHECKUP} --all-profiles"))
        .says("2 problems")
        .says("[one, three, two] These cron jobs fail");
}
