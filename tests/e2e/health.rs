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
