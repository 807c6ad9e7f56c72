use crate::support::*;
use chrono::TimeDelta;
use lean_report::Cause;
use lean_snapshot::{Gateway, JobRecord, Outcome as Ended, Part, Snapshot};

const FAILING: &str = "cron/failing";
const STOPPED: &str = "cron/stopped";
const OVERDUE: &str = "cron/overdue";
const UNLOADABLE: &str = "cron/unloadable";

fn home_with_job_late_by(delay: TimeDelta) -> Snapshot {
    let mut home = healthy_home();
    start_gateway(&mut home, now() - DAY);
    add_job(&mut home, "digest").next_run = Some(now() - delay);
    home
}

#[test]
fn a_working_job_is_clean() {
    let home = home_with_job_late_by(TimeDelta::zero());
    for rule in [FAILING, OVERDUE, UNLOADABLE] {
        run(rule, &home).assert_clean();
    }
}

#[test]
fn a_file_that_hermes_cannot_load_is_an_error() {
    let mut home = healthy_home();
    edit(&mut home.scheduler).load_error = Some("not UTF-8".to_owned());
    let finding = run(UNLOADABLE, &home).assert_error("jobs.json");
    assert_says(&finding, "not UTF-8");
}

#[test]
fn a_failed_job_shows_the_first_and_last_line_of_its_error() {
    let mut home = healthy_home();
    let job = add_job(&mut home, "digest");
    job.has_failed = true;
    job.last_error = Some("exit 1\nfetching\nno route\n".to_owned());
    let finding = run(FAILING, &home).assert_warning("digest");
    assert_eq!(finding.details, ["exit 1: no route"]);
    assert_says(&finding, "hermes cron pause id-of-digest");
}

#[test]
fn a_paused_job_neither_fails_nor_is_late() {
    let mut home = home_with_job_late_by(DAY);
    let job = &mut edit(&mut home.jobs)[0];
    job.has_failed = true;
    job.is_active = false;
    run(FAILING, &home).assert_clean();
    run(OVERDUE, &home).assert_clean();
}

#[test]
fn a_delivery_error_counts_only_if_there_was_something_to_deliver() {
    let mut home = healthy_home();
    add_job(&mut home, "digest").delivery_error = Some("chat not found".to_owned());
    let finding = run(FAILING, &home).assert_warning("digest");
    assert_says(&finding, "chat not found");

    edit(&mut home.jobs)[0].had_nothing_to_deliver = true;
    run(FAILING, &home).assert_clean();
}

#[test]
fn a_job_is_overdue_after_more_than_two_hours() {
    run(OVERDUE, &home_with_job_late_by(HOUR * 2)).assert_clean();
    run(OVERDUE, &home_with_job_late_by(HOUR * 2 + SECOND)).assert_warning("digest");
}

#[test]
fn a_gateway_has_five_minutes_to_catch_up() {
    let mut home = home_with_job_late_by(DAY);
    start_gateway(&mut home, now() - MINUTE * 5);
    run(OVERDUE, &home).assert_note("digest");

    start_gateway(&mut home, now() - MINUTE * 5 - SECOND);
    run(OVERDUE, &home).assert_warning("digest");
}

#[test]
fn a_late_job_is_a_note_while_the_gateway_is_stopped() {
    let mut home = home_with_job_late_by(DAY);
    home.gateway = Part::Present(Gateway::Stopped);
    run(OVERDUE, &home).assert_note("digest");
}

#[test]
fn a_late_job_is_a_symptom_of_a_dead_gateway() {
    let mut home = home_with_job_late_by(DAY);
    home.gateway = Part::Present(Gateway::Died { last_seen: None });
    let finding = run(OVERDUE, &home).assert_warning("digest");
    assert!(finding.is_symptom);
    assert_eq!(finding.cause, Some(Cause::Gateway));
}

#[test]
fn a_scheduler_silent_for_more_than_two_hours_stands_for_its_late_jobs() {
    let mut home = home_with_job_late_by(DAY);
    edit(&mut home.scheduler).last_tick = Some(now() - HOUR * 2);
    run(OVERDUE, &home).assert_warning("digest");

    edit(&mut home.scheduler).last_tick = Some(now() - HOUR * 2 - SECOND);
    let finding = run(OVERDUE, &home).assert_warning("scheduler");
    assert_says(&finding, "digest");
}

#[test]
fn unreadable_jobs_are_a_gap() {
    let mut home = healthy_home();
    home.jobs = unreadable();
    run(FAILING, &home).assert_gap("cron", DENIED);
}

#[test]
fn what_was_found_before_a_gap_stands() {
    let mut home = healthy_home();
    add_job(&mut home, "digest").was_stopped = true;
    home.gateway = unreadable();
    run(STOPPED, &home)
        .take_gap("cron", DENIED)
        .assert_warning("digest");
}

/// The newest run first: `x` failed with this error, `-` was cut off, and `.` worked.
fn runs(pattern: &str, error: &str) -> Vec<Ended> {
    let ended = |sign| match sign {
        'x' => Ended::Failed(error.to_owned()),
        '-' => Ended::CutOff,
        _ => Ended::Succeeded,
    };
    pattern.chars().map(ended).collect()
}

fn home_with_runs(pattern: &str, error: &str) -> Snapshot {
    let mut home = healthy_home();
    let job = add_job(&mut home, "digest");
    job.has_failed = pattern.starts_with('x');
    job.last_error = Some(error.to_owned());
    let record = JobRecord {
        runs: runs(pattern, error),
        ..JobRecord::default()
    };
    edit(&mut home.job_records).insert("id-of-digest".to_owned(), record);
    home
}

#[test]
fn failures_that_come_and_go_count_although_the_last_run_worked() {
    let finding = run(FAILING, &home_with_runs(".x..x.x...", "HTTP 429")).assert_warning("digest");
    assert_says(&finding, "3 of its last 10 runs");
    assert_says(&finding, "fallback");
}

#[test]
fn runs_that_restarts_cut_off_count_when_they_are_half() {
    run(FAILING, &home_with_runs("-.-.-..", "")).assert_clean();
    run(FAILING, &home_with_runs("-.-.-.", "")).assert_warning("digest");
}

#[test]
fn failures_that_are_rare_or_over_are_no_news() {
    for pattern in [
        ".x...x....",
        ".xxxxxx...",
        ".......xx.xx",
        ".x.....x.....x..",
    ] {
        run(FAILING, &home_with_runs(pattern, "HTTP 429")).assert_clean();
    }
}

#[test]
fn one_failure_after_a_good_record_is_a_note_unless_its_cause_will_stay() {
    run(FAILING, &home_with_runs("x.........", "Connection error.")).assert_note("digest");
    run(FAILING, &home_with_runs("x........", "Connection error.")).assert_warning("digest");
    run(FAILING, &home_with_runs("xx........", "Connection error.")).assert_warning("digest");
    run(FAILING, &home_with_runs("x.........", "Error code: 401")).assert_warning("digest");
}

#[test]
fn a_script_that_fails_under_a_status_of_ok_is_told() {
    let mut home = home_with_runs("...", "");
    let record = edit(&mut home.job_records).values_mut().next().unwrap();
    record.script_runs = runs("xxx", "Script timed out after 120s");
    let finding = run(FAILING, &home).assert_warning("digest");
    assert_says(&finding, "cron.script_timeout_seconds");
}

#[test]
fn a_watchdog_that_reports_is_not_to_be_paused() {
    let error = "Script exited with code 1\nstdout:\nbackup is 3 days old, 401 files";
    let finding = run(FAILING, &home_with_runs("x", error)).assert_warning("digest");
    assert_says(&finding, "backup is 3 days old");
    assert_says(&finding, "doing its work");
}

#[test]
fn jobs_are_one_item_for_each_cause() {
    let mut report = lean_report::Report::default();
    let mut home = healthy_home();
    for (name, error) in [
        ("one", "Error code: 401 - key a"),
        ("two", "Invalid API key b"),
        ("three", "Job 'three' broke in request r-41a9c0"),
        ("four", "Job 'four' broke in request r-77b2e1"),
        ("five", "Error code: 404"),
        ("six", "Error code: 500"),
    ] {
        let job = add_job(&mut home, name);
        job.has_failed = true;
        job.last_error = Some(error.to_owned());
    }
    report.findings = run(FAILING, &home).findings;
    let sizes = Vec::from_iter(report.items().iter().map(|item| item.findings.len()));
    assert_eq!(sizes, [2, 2, 1, 1]);
}

#[test]
fn a_record_that_cannot_be_read_hides_no_failure() {
    let mut home = home_with_runs("x", "no disk");
    home.job_records = unreadable();
    run(FAILING, &home)
        .take_gap("cron", DENIED)
        .assert_warning("digest");
}

#[test]
fn a_job_with_no_end_and_no_next_run_has_stopped() {
    let mut home = healthy_home();
    add_job(&mut home, "digest").last_run = Some(now() - DAY);
    run(STOPPED, &home).assert_clean();

    edit(&mut home.jobs)[0].is_endless = true;
    let finding = run(STOPPED, &home).assert_warning("digest");
    assert_says(&finding, "hermes cron resume id-of-digest");

    edit(&mut home.jobs)[0].is_active = false;
    run(STOPPED, &home).assert_clean();
    edit(&mut home.jobs)[0].was_stopped = true;
    run(STOPPED, &home).assert_warning("digest");
}
