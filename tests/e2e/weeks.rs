//! What a scheduled run says, week after week.

use crate::sandbox::{Run, Sandbox, days_ago};
use serde_json::{Value, json};

fn in_week(sandbox: &Sandbox, week: u8, flags: &str) -> Run {
    let now = days_ago(-7.0 * f64::from(week)).to_rfc3339();
    sandbox.run(&format!("weekly-checkup {flags} --now {now}"))
}

pub fn failing_jobs(sandbox: &Sandbox, names: &[&str]) {
    let mut jobs = Vec::new();
    for name in names {
        // Each has a cause of its own, and so is an item of its own.
        let error = format!("no disk{}", "s".repeat(jobs.len()));
        let job = json!({"id": "1", "name": name, "last_status": "error", "last_error": error});
        jobs.push(job);
    }
    sandbox.write("cron/jobs.json", json!(jobs).to_string());
}

#[test]
fn twelve_weeks() {
    let sandbox = Sandbox::new("").with_baseline();
    let week = |week| in_week(&sandbox, week, "--scheduled");
    let terminal = |size: u64| {
        sandbox.resize_tool("terminal", size);
    };
    week(1).is_silent();
    terminal(6000);
    in_week(&sandbox, 2, "").says("up 2.0 KB");
    week(2)
        .says("1 problem")
        .says("up 2.0 KB")
        .says("To accept by number")
        .says("reports/1.txt");
    assert!(sandbox.read("lean/reports/1.txt").contains("1. cli sends"));
    terminal(6300);
    week(3).is_silent();
    failing_jobs(&sandbox, &["backup"]);
    week(4)
        .says("1 new or worse")
        .says("1. Cron job backup")
        .says("Still open: terminal")
        .lacks("up 2.3 KB");
    terminal(9000);
    week(5).says("up 5.0 KB").says("Still open: backup");
    week(6)
        .says("2 problems")
        .says("up 5.0 KB")
        .says("Cron job backup");
    week(7).is_silent();
    terminal(4000);
    failing_jobs(&sandbox, &[]);
    week(8).is_silent();
    failing_jobs(&sandbox, &["backup"]);
    week(9).says("Cron job backup");
    sandbox.write("config.yaml", "a: [");
    week(10)
        .says("cannot be parsed")
        .says("Could not check")
        .says("Still open: backup");
    week(11).says("cannot be parsed");
    sandbox.write("config.yaml", "");
    week(12).is_silent();
    in_week(&sandbox, 12, "--show")
        .says("Trends")
        .says("▆▇▇▇███▆");
    assert_eq!(
        sandbox.json("weekly-checkup")["history"]
            .as_array()
            .unwrap()
            .len(),
        12
    );
}

#[test]
fn a_message_that_hermes_did_not_deliver_is_told_again() {
    let sandbox = Sandbox::new("").with_baseline();
    let jobs = |error: Value| {
        let own = json!({"id": "w", "name": "weekly-checkup", "script": "weekly-checkup.sh", "last_delivery_error": error});
        sandbox.write(
            "cron/jobs.json",
            json!([own, {"id": "b", "name": "backup", "last_status": "error"}]).to_string(),
        );
    };
    jobs(Value::Null);
    in_week(&sandbox, 1, "--scheduled").says("Cron job backup");
    jobs("send failed".into());
    in_week(&sandbox, 2, "--scheduled")
        .says("Cron job backup")
        .says("send failed")
        .says("a second one");
    jobs(Value::Null);
    in_week(&sandbox, 3, "--scheduled").is_silent();
}

#[test]
fn a_trim_made_by_hand_cannot_grow_back_unseen() {
    let sandbox = Sandbox::new("").with_baseline();
    sandbox.resize_tool("terminal", 100);
    in_week(&sandbox, 1, "--scheduled").is_silent();
    sandbox.resize_tool("terminal", 4000);
    in_week(&sandbox, 2, "--scheduled")
        .says("up 3.9 KB")
        .says("lowest point");
    in_week(&sandbox, 2, "--update-baseline");
    in_week(&sandbox, 3, "").is_silent();
}

#[test]
fn a_long_message_fits_its_channel_and_what_found_no_room_comes_next_time() {
    let sandbox = Sandbox::new("").with_baseline();
    let names: Vec<_> = (10..90).map(|number| format!("任务{number}")).collect();
    failing_jobs(
        &sandbox,
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let first = in_week(&sandbox, 1, "--scheduled");
    assert!(
        first
            .says("80 problems")
            .says("To accept by number")
            .says("more\n")
            .lacks("任务89")
            .out
            .chars()
            .count()
            <= 1700
    );
    in_week(&sandbox, 2, "--scheduled").says("任务89 fails");
}

#[test]
fn the_commands_in_a_message_work_as_typed_with_another_path_and_in_a_profile() {
    let sandbox = Sandbox::new("");
    let job = json!([{"id": "1", "name": "it's $(a)\njob", "last_status": "error"}]);
    sandbox.write("profiles/work/cron/jobs.json", job.to_string());
    let scheduled = "weekly-checkup --scheduled --profile work --agent none";
    let keep = sandbox
        .run(scheduled)
        .command("To accept by number:")
        .to_owned();
    Run::of(
        sandbox
            .shell(&keep)
            .env("PATH", "/usr/bin:/bin")
            .env_remove("HERMES_HOME"),
    )
    .says("No problem is left");
    sandbox
        .run("weekly-checkup --profile work --agent none")
        .is_silent();
}

#[test]
fn accepting_keeps_the_policys_comments_and_renews_an_entry() {
    let sandbox = Sandbox::new("").with_baseline();
    failing_jobs(&sandbox, &["a", "7"]);
    sandbox.write(
        "lean/policy.yaml",
        "# mine\naccept:\n  - rule: cron/failing  # why\n    subject: 7\n    reason: old\n",
    );
    sandbox
        .run("weekly-checkup accept cron/failing a --reason 'no: disk' --until 2027-03-05")
        .says("Accepted");
    sandbox.run("weekly-checkup").is_silent();
    in_week(&sandbox, 1, "").says("ended on 2027-03-05");
    sandbox
        .run("weekly-checkup accept cron/failing a --reason still")
        .says("Accepted");
    in_week(&sandbox, 1, "").is_silent();
    assert!(
        sandbox
            .read("lean/policy.yaml")
            .starts_with("# mine\naccept:\n  - rule: cron/failing  # why\n")
    );
    sandbox
        .run("weekly-checkup accept cron/faling a --reason x")
        .says("Could not finish")
        .says("cron/faling");
}

#[test]
fn a_mistyped_exception_is_said_at_once_and_rollback_undoes_the_repair_before_it() {
    let config = "platform_toolsets: {cli: [file, web], telegram: [file, web, todo]}\n";
    let sandbox = Sandbox::new(config);
    sandbox
        .write(".env", crate::sandbox::TELEGRAM)
        .run("toolsets-sync --drop web --platform cli --apply --agent none")
        .says("Done.");
    assert!(
        sandbox
            .read("config.yaml")
            .contains("cli: [file], telegram: [file, web, todo]")
    );
    sandbox
        .run("weekly-checkup accept cron/failing bakup --reason x")
        .says("matches nothing");
    sandbox
        .run("weekly-checkup --rollback")
        .says("of toolsets-sync");
    assert_eq!(sandbox.read("config.yaml"), config);
}
