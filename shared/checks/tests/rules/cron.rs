use crate::support::*;
use chrono::TimeDelta;
use lean_report::Cause;
use lean_snapshot::{Gateway, Part, Snapshot};

const FAILING: &str = "cron/failing";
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
    job.last_error = Some("exit 1\nstderr:\nfetching\nno route\n".to_owned());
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
    add_job(&mut home, "digest").has_failed = true;
    home.gateway = unreadable();
    run(FAILING, &home)
        .take_gap("cron", DENIED)
        .assert_warning("digest");
}
