//! What vanishes from a home, and what fills it, over several weeks.

use crate::sandbox::{Sandbox, days_ago};
use serde_json::json;

const CHECKUP: &str = "weekly-checkup --agent none";

fn write_jobs(sandbox: &Sandbox, file: &str, count: usize) {
    let mut jobs = Vec::new();
    for number in 0..count {
        jobs.push(json!({
            "id": format!("id{number}"),
            "name": format!("report-{number}"),
            "schedule": {"kind": "cron"},
        }));
    }
    sandbox.write(file, json!({"jobs": jobs}).to_string());
}

fn run_scheduled(sandbox: &Sandbox, week: u8) -> crate::sandbox::Run {
    let now = days_ago(-7.0 * f64::from(week)).to_rfc3339();
    sandbox.run(&format!("{CHECKUP} --scheduled --now {now}"))
}

#[test]
fn one_job_less_each_week_is_no_loss_and_the_rest_at_once_is() {
    let sandbox = Sandbox::new("");
    write_jobs(&sandbox, "cron/jobs.json", 8);
    sandbox
        .run(&format!("{CHECKUP} --update-baseline"))
        .says("8 jobs");
    for week in 1..=5 {
        write_jobs(&sandbox, "cron/jobs.json", 8 - usize::from(week));
        run_scheduled(&sandbox, week).is_silent();
    }

    write_jobs(&sandbox, "state-snapshots/one/cron/jobs.json", 3);
    write_jobs(&sandbox, "cron/jobs.json", 0);
    run_scheduled(&sandbox, 6)
        .says("3 of 3 cron jobs are gone")
        .says("state-snapshots/one/cron/jobs.json");
    // Two that are back do not excuse the third.
    write_jobs(&sandbox, "cron/jobs.json", 2);
    run_scheduled(&sandbox, 7);
    assert_eq!(sandbox.problems(CHECKUP), ["warning loss/jobs jobs.json"]);
    let later = days_ago(-50.0).to_rfc3339();
    sandbox.run(&format!("{CHECKUP} --update-baseline --now {later}"));
    sandbox.run(CHECKUP).is_silent();
}

#[test]
fn a_baseline_without_an_inventory_gains_one_from_a_scheduled_run() {
    let sandbox = Sandbox::new("");
    sandbox.write("lean/baseline.json", r#"{"format": 1, "disk": {}}"#);
    write_jobs(&sandbox, "cron/jobs.json", 4);
    run_scheduled(&sandbox, 1).is_silent();
    write_jobs(&sandbox, "cron/jobs.json", 0);
    run_scheduled(&sandbox, 2).says("4 of 4 cron jobs are gone");
}

#[test]
fn a_skill_that_was_deleted_and_comes_back_is_named() {
    let sandbox = Sandbox::new("");
    let add = || sandbox.skill("skills/video", "", "Cuts films.");
    add();
    sandbox.run(&format!("{CHECKUP} --update-baseline"));
    std::fs::remove_dir_all(sandbox.home.join("skills/video")).unwrap();
    run_scheduled(&sandbox, 1).is_silent();
    add();
    run_scheduled(&sandbox, 2)
        .says("have come back")
        .says("video");
}

#[test]
fn the_baseline_has_no_prompt_and_no_name_of_a_file() {
    let sandbox = Sandbox::new("");
    let job = json!({"id": "a", "name": "Tell my doctor", "prompt": "Tell my doctor all", "schedule": {"kind": "cron"}});
    let edited = json!({"id": "b", "name": "Remind me to call my doctor", "prompt": "Other", "schedule": {"kind": "cron"}});
    sandbox
        .write("cron/jobs.json", json!([job, edited]).to_string())
        .write("doctor.pdf", vec![0; 2 << 20])
        .run(&format!("{CHECKUP} --update-baseline"))
        .says("2 jobs");
    assert!(!sandbox.read("lean/baseline.json").contains("doctor"));
}

#[test]
fn like_named_files_are_one_heap_wherever_they_lie() {
    let sandbox = Sandbox::new("");
    sandbox.write("lean/policy.yaml", "disk: {min_growth: 4 MiB}");
    sandbox.run(&format!("{CHECKUP} --update-baseline"));
    for number in 0..12 {
        sandbox.write(&format!("work/v2/dump-{number}.bin"), vec![0; 1 << 19]);
    }
    sandbox.run(CHECKUP).says("work/v2/dump-*.bin (12 alike)");
}
