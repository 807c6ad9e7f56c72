use crate::support::*;
use lean_report::Severity;
use lean_snapshot::{Class, Level, McpEvent, Snapshot};

const NOISE: &str = "logs/noise";
const NEW: &str = "logs/new";

fn home_that_logged(template: &str, count: u64) -> Snapshot {
    let mut home = healthy_home();
    add_log_group(&mut home, template, count);
    home
}

fn home_with_frequent_messages(messages: usize) -> Snapshot {
    let mut home = healthy_home();
    for number in 1..=messages {
        add_log_group(&mut home, &format!("Fault {number}"), 20);
    }
    home
}

fn subjects_of_notes(outcome: Outcome) -> Vec<String> {
    let mut subjects = Vec::new();
    for finding in outcome.findings {
        if finding.severity == Severity::Note {
            subjects.push(finding.subject);
        }
    }
    subjects
}

#[test]
fn an_unknown_warning_is_new_below_twenty_records_and_noise_from_there() {
    let home = home_that_logged("Queue is full", 19);
    run(NOISE, &home).assert_clean();
    let finding = run(NEW, &home).assert_warning("Queue-is-full");
    assert_eq!(keep(&finding), Some("log-inspect --update-baseline"));

    let home = home_that_logged("Queue is full", 20);
    run(NOISE, &home).assert_warning("Queue-is-full");
    run(NEW, &home).assert_clean();
}

#[test]
fn the_policy_says_what_is_frequent() {
    let mut home = home_that_logged("Queue is full", 2);
    set_policy(&mut home, "logs: {frequent: 2}");
    run(NOISE, &home).assert_warning("Queue-is-full");
}

#[test]
fn information_and_what_is_by_design_are_no_noise() {
    let mut home = healthy_home();
    add_log_group(&mut home, "Started", 100).level = Level::Info;
    add_log_group(&mut home, "Cache is cold", 100).class = Class::ByDesign;
    run(NOISE, &home).assert_clean();
}

#[test]
fn lines_without_a_level_are_judged_by_their_words_only_in_a_named_file() {
    let mut home = healthy_home();
    add_log_group(&mut home, "Backup failed", 20).level = Level::None;
    add_log_group(&mut home, "Backup done", 20).level = Level::None;
    run(NOISE, &home).assert_clean();

    home.inputs = vec!["app.log".into()];
    run(NOISE, &home).assert_warning("Backup-failed");
}

#[test]
fn what_servers_write_is_their_own_affair() {
    let mut home = home_that_logged("Queue is full", 100);
    edit(&mut home.logs).digest.paths = vec![home.home.join(McpEvent::FILE)];
    run(NOISE, &home).assert_clean();
}

#[test]
fn a_message_that_began_before_the_baseline_is_not_new() {
    let mut home = home_that_logged("Queue is full", 1);
    let first_record = now() - HOUR;
    edit(&mut home.baseline).logs.as_mut().unwrap().taken = first_record;
    run(NEW, &home).assert_warning("Queue-is-full");

    edit(&mut home.baseline).logs.as_mut().unwrap().taken = first_record + SECOND;
    run(NEW, &home).assert_clean();
}

#[test]
fn a_message_that_the_baseline_knows_is_not_new() {
    let mut home = healthy_home();
    add_log_group(&mut home, "Queue is full", 1).digests = vec![0xabc];
    edit(&mut home.baseline).logs.as_mut().unwrap().known = names(&["0000000000000abc"]);
    run(NEW, &home).assert_clean();
}

#[test]
fn without_a_baseline_nothing_is_new() {
    let mut home = home_that_logged("Queue is full", 1);
    edit(&mut home.baseline).logs = None;
    run(NEW, &home).assert_clean();
}

#[test]
fn a_retry_is_new_from_five_records() {
    run(NEW, &home_that_logged("Timeout, retrying", 4)).assert_clean();
    run(NEW, &home_that_logged("Timeout, retrying", 5)).assert_warning("Timeout-retrying");
}

#[test]
fn the_subject_is_the_first_eight_words() {
    run(NOISE, &home_that_logged("a b c d: e f g h i", 20)).assert_warning("a-b-c-d-e-f-g-h");
}

#[test]
fn ten_findings_speak_and_the_eleventh_is_a_note() {
    let outcome = run(NOISE, &home_with_frequent_messages(11));
    assert_eq!(outcome.findings.len(), 11);
    assert_says(&outcome.findings[0], "log-inspect --show");
    assert_eq!(subjects_of_notes(outcome), ["Fault-11"]);
}

#[test]
fn an_accepted_finding_takes_none_of_the_ten_places() {
    let mut home = home_with_frequent_messages(12);
    set_policy(
        &mut home,
        "accept: [{rule: logs/noise, subject: Fault-1, reason: known}]",
    );
    assert_eq!(subjects_of_notes(run(NOISE, &home)), ["Fault-12"]);
}

#[test]
fn records_beyond_the_limits_of_grouping_are_a_gap() {
    let mut home = healthy_home();
    edit(&mut home.logs).digest.beyond_limits = 42;
    run(NOISE, &home).assert_gap("logs", "42");
}

fn home_with_errors(count: u64, first_hours_ago: i32, last_hours_ago: i32) -> Snapshot {
    let mut home = healthy_home();
    let group = add_log_group(&mut home, "Queue is full", count);
    let ago = |hours| lean_snapshot::Clock::seconds(now() - HOUR * hours);
    group.level = Level::Error;
    group.tally.span = Some((ago(first_hours_ago), ago(last_hours_ago)));
    edit(&mut home.baseline).logs.as_mut().unwrap().taken = now();
    home
}

#[test]
fn no_baseline_accepts_an_error_that_recurs() {
    run(NOISE, &home_with_errors(3, 50, 1)).assert_warning("Queue-is-full");
    run(NOISE, &home_with_errors(2, 50, 1)).assert_clean();
    run(NOISE, &home_with_errors(3, 1, 1)).assert_clean();
}

#[test]
fn a_trouble_that_ended_days_ago_is_a_note() {
    run(NOISE, &home_with_errors(500, 60, 48)).assert_warning("Queue-is-full");
    run(NOISE, &home_with_errors(500, 60, 49)).assert_note("Queue-is-full");
    // Its pauses have been as long.
    run(NOISE, &home_with_errors(3, 160, 60)).assert_warning("Queue-is-full");
}
