//! `spend/job` and `toolsets-sync --job`.

use crate::sandbox::Run;
use crate::spender::Spender;
use serde_json::json;
use std::fs::File;
use std::time::Duration;

const JOBS: &str = r#"{"jobs": [
  {"id": "a", "name": "watch", "enabled_toolsets": null, "last_status": "ok"},
  {"id": "b", "name": "new"}
]}"#;

fn home_with_watcher() -> Spender {
    let home = Spender::new("mcp_servers:\n  docs:\n    command: demo\n");
    home.sandbox.write("cron/jobs.json", JOBS);
    home.sandbox.resize_tool("read_file", 800_000);
    for run in 0..10 {
        home.run_of("a", 0.5 + f64::from(run) / 2.0, 420_000, "terminal");
    }
    home
}

#[test]
fn the_job_comes_first_and_its_fix_is_previewed_measured_and_undone() {
    let home = home_with_watcher();
    let sandbox = &home.sandbox;
    let report = sandbox.run("weekly-checkup");
    report.says("1. Job watch is 100% of your tokens");

    sandbox
        .run("toolsets-sync --job watch")
        .says(r#"+enabled_toolsets: ["terminal","no_mcp"]"#);
    assert_eq!(sandbox.read("cron/jobs.json"), JOBS);

    sandbox
        .run(report.command("Fix:"))
        .says("cron job watch: 810,")
        .says("(99%)");
    let fitted = JOBS.replace("null", r#"["terminal","no_mcp"]"#);
    assert_eq!(sandbox.read("cron/jobs.json"), fitted);
    sandbox.run("weekly-checkup").lacks("Job watch");
    sandbox
        .run("toolsets-sync --job a --apply")
        .says("Nothing to change");

    // Hermes has run the job since.
    sandbox.write(
        "cron/jobs.json",
        fitted.replace("ok", "error").replace(',', " , "),
    );
    sandbox.run("toolsets-sync --rollback").says("Undid");
    assert!(
        sandbox
            .read("cron/jobs.json")
            .contains(r#"null ,  "last_status": "error""#)
    );
    sandbox.run("weekly-checkup changes").says("rolled back");
}

#[test]
fn a_list_that_was_edited_since_is_not_rolled_back() {
    let home = home_with_watcher();
    home.sandbox.run("toolsets-sync --job watch --apply");
    let edited = JOBS.replace("null", r#"["web"]"#);
    home.sandbox.write("cron/jobs.json", &edited);
    home.sandbox
        .run("toolsets-sync --rollback")
        .says("edited since");
    assert_eq!(home.sandbox.read("cron/jobs.json"), edited);
}

#[test]
fn it_waits_for_hermes_lock_and_keeps_what_hermes_wrote_meanwhile() {
    let home = home_with_watcher();
    let sandbox = &home.sandbox;
    let lock = File::create(sandbox.home.join("cron/.jobs.lock")).unwrap();
    lock.lock().unwrap();
    let mut command = sandbox.command("toolsets-sync --job watch --apply");
    let repair = std::thread::spawn(move || Run::of(&mut command));
    while !sandbox
        .tree("lean/backups")
        .keys()
        .any(|path| path.ends_with("manifest.json"))
    {
        assert!(!repair.is_finished());
        std::thread::sleep(Duration::from_millis(20));
    }
    std::thread::sleep(Duration::from_millis(200));
    assert_eq!(sandbox.read("cron/jobs.json"), JOBS);
    sandbox.write("cron/jobs.json", JOBS.replace("new", "renamed"));
    drop(lock);
    repair.join().unwrap().says("Done.");
    let jobs = sandbox.read("cron/jobs.json");
    assert!(
        jobs.contains("renamed") && jobs.contains("no_mcp"),
        "{jobs}"
    );
}

#[test]
fn a_server_that_it_once_called_stays_even_while_it_is_down() {
    let home = home_with_watcher();
    home.run_of("a", 80.0, 1000, "mcp__docs__find");
    home.run_of("a", 81.0, 1000, "no_such_tool");
    home.sandbox.agent(|agent| {
        agent["tools"]
            .as_object_mut()
            .unwrap()
            .remove("mcp__docs__find");
        agent["down"] = json!(["docs"]);
    });
    home.sandbox
        .run("toolsets-sync --job watch --apply")
        .says("[docs, terminal]");
}

#[test]
fn a_tool_that_its_code_imports_counts_as_called() {
    let home = home_with_watcher();
    let run = home.run_of("a", 80.0, 1000, "execute_code");
    let code = json!({"code": "from hermes_tools import read_file"}).to_string();
    let calls = json!([{"function": {"name": "execute_code", "arguments": code}}]).to_string();
    home.insert(
        "messages",
        json!({"session_id": run, "role": "assistant", "tool_calls": calls}),
    );
    home.sandbox
        .run("toolsets-sync --job watch")
        .says("[code_execution, file, terminal, no_mcp]");
}

#[test]
fn a_job_never_gains_what_it_once_called_and_no_longer_has() {
    let home = home_with_watcher();
    home.run_of("a", 80.0, 1000, "web_search");
    home.sandbox.write(
        "cron/jobs.json",
        JOBS.replace("null", r#"["file", "terminal"]"#),
    );
    home.sandbox
        .run("toolsets-sync --job watch --apply")
        .says("[terminal, no_mcp]");
}

#[test]
fn a_job_that_cannot_be_judged_is_refused_with_the_reason() {
    let home = home_with_watcher();
    let run = |flags| home.sandbox.run(&format!("toolsets-sync --apply {flags}"));
    run("--job new").says("has 0 recorded runs");
    run("--job wacth").says("Did you mean watch?");
    run("--job watch --agent none").says("can measure it");
    assert_eq!(home.sandbox.read("cron/jobs.json"), JOBS);
}

#[test]
fn changes_tells_what_was_predicted_and_what_was_recorded_since() {
    let home = home_with_watcher();
    home.sandbox
        .run("weekly-checkup changes")
        .says("Nothing has been changed");
    home.sandbox
        .run("toolsets-sync --job watch --apply --now 2027-03-01T06:00:00Z");
    home.run_of("a", 0.1, 20_000, "terminal");
    home.sandbox
        .run("weekly-checkup changes")
        .says("2027-03-01 06:00  toolsets-sync")
        .says("Removed from job watch: browser,")
        .says("Predicted: 4.0M tokens less a month")
        .says("Recorded since: 400K tokens less");
}

#[test]
fn one_toolset_comes_back_to_a_job_and_stays() {
    let home = home_with_watcher();
    home.sandbox.run("toolsets-sync --job watch --apply");
    home.sandbox
        .run("toolsets-sync --restore docs --apply")
        .says("name one with --job");
    home.sandbox
        .run("toolsets-sync --restore docs --job watch --apply")
        .says("[docs, terminal]");
    home.sandbox
        .run("toolsets-sync --job watch --apply")
        .says("Nothing to change");
}
