//! `cron/`: jobs that fail, cannot deliver or are overdue.

use crate::sandbox::{Sandbox, days_ago};
use serde_json::{Value, json};

fn with_jobs(jobs: Value) -> Sandbox {
    let sandbox = Sandbox::new("");
    sandbox.write("cron/jobs.json", json!({"jobs": jobs}).to_string());
    sandbox
}

#[test]
fn a_failing_job_speaks_with_its_own_error_and_a_paused_or_silent_one_does_not() {
    let sandbox = with_jobs(json!([
        {"id": "a", "name": "backup", "last_status": "error", "last_error": "Script exited with code 1\nstdout:\ndisk is gone"},
        {"id": "b", "name": "paused", "last_status": "error", "enabled": false},
        {"id": "c", "name": "news", "last_status": "ok", "last_delivery_error": "send failed"},
        {"id": "d", "name": "quiet", "last_status": "ok", "last_delivery_error": "empty message"},
    ]));
    sandbox.write(
        "cron/output/d/2027-02-28_09-00-00.md",
        "**Status:** silent (empty output)\n",
    );
    assert_eq!(
        sandbox.problems("log-inspect"),
        ["warning cron/failing backup", "warning cron/failing news"]
    );
    sandbox
        .run("log-inspect")
        .says("code 1: disk is gone")
        .says("send failed");
}

#[test]
fn overdue_jobs_are_a_note_when_stopped_and_one_finding_when_the_scheduler_is_dead() {
    let sandbox = with_jobs(
        (0..5)
            .map(|id| json!({"id": format!("j{id}"), "next_run_at": days_ago(0.5)}))
            .collect(),
    );
    sandbox
        .write("gateway_state.json", "{}")
        .run("log-inspect")
        .is_silent();
    sandbox.run("log-inspect --show").says("overdue");
    sandbox.write("gateway.pid", r#"{"pid": 4194999}"#).write(
        "state/gateway.heartbeat",
        json!({"pid": 4194999, "updated_at": days_ago(0.0)}).to_string(),
    );
    sandbox.write(
        "cron/ticker_heartbeat",
        days_ago(0.6).timestamp().to_string(),
    );
    assert_eq!(
        sandbox.problems("log-inspect"),
        ["warning cron/overdue scheduler"]
    );
    sandbox
        .write(
            "cron/ticker_heartbeat",
            days_ago(0.0).timestamp().to_string(),
        )
        .run("log-inspect")
        .says("1 problem")
        .says("j0, j1");
}

#[test]
fn jobs_load_where_python_loads_them() {
    let sandbox = Sandbox::new("");
    sandbox
        .write(
            "cron/jobs.json",
            "{\"jobs\": [], \"a\": \"\\ud83d\t\", \"b\": NaN}",
        )
        .run("log-inspect")
        .is_silent();
    sandbox
        .write("cron/jobs.json", "{\"jobs\": []}\0\0")
        .run("log-inspect")
        .says("no job runs");
}
