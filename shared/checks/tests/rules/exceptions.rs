use crate::support::*;
use chrono::{Local, TimeZone};
use lean_checks::exceptions;
use lean_report::{Cause, Finding, Severity};

const STALE: &str = "policy/stale-accept";
const FAILING: &str = "cron/failing";
const ACCEPT_DIGEST: &str = "rule: cron/failing, subject: digest, reason: known";

fn warning(rule: &'static str, subject: &str) -> Finding {
    Finding::new(rule, Severity::Warning, subject, "it is wrong".to_owned())
}

/// Applies one exception, which stands on the policy's second line.
fn apply(exception: &str, examined: &[&str], mut findings: Vec<Finding>) -> Outcome {
    let mut home = healthy_home().without_parts();
    // An exception ends with the local day.
    home.now = Local
        .with_ymd_and_hms(2026, 6, 15, 12, 0, 0)
        .unwrap()
        .to_utc();
    set_policy(&mut home, &format!("accept:\n  - {{{exception}}}\n"));
    with_input(&home, Notes::Shown, |input| {
        exceptions::apply(input, examined, &mut findings)
    });
    Outcome {
        findings,
        gaps: Vec::new(),
    }
}

fn offered(finding: Finding) -> Finding {
    let mut findings = vec![finding];
    with_input(&healthy_home().without_parts(), Notes::Shown, |input| {
        exceptions::offer(input, &mut findings)
    });
    findings.remove(0)
}

#[test]
fn an_accepted_finding_is_a_note_with_the_reason() {
    let outcome = apply(ACCEPT_DIGEST, &[FAILING], vec![warning(FAILING, "digest")]);
    assert_says(&outcome.assert_note("digest"), "known");
}

#[test]
fn an_exception_that_matches_nothing_is_stale() {
    let finding =
        apply(ACCEPT_DIGEST, &[FAILING], Vec::new()).assert_warning("cron/failing digest");
    assert_eq!(finding.rule, STALE);
    assert_eq!(line(&finding), Some(2));
}

#[test]
fn an_exception_leaves_other_subjects_alone() {
    let findings = vec![warning(FAILING, "backup")];
    apply(ACCEPT_DIGEST, &[], findings).assert_warning("backup");
}

#[test]
fn an_exception_is_not_stale_if_its_rule_was_not_examined() {
    apply(ACCEPT_DIGEST, &[], Vec::new()).assert_clean();
}

#[test]
fn an_exception_for_no_rule_is_always_stale() {
    let exception = "rule: cron/falling, subject: digest, reason: known";
    let finding = apply(exception, &[], Vec::new()).assert_warning("cron/falling digest");
    assert_eq!(finding.rule, STALE);
}

#[test]
fn an_exception_holds_on_its_last_day() {
    let exception = format!("{ACCEPT_DIGEST}, until: 2026-06-15");
    apply(&exception, &[FAILING], vec![warning(FAILING, "digest")]).assert_note("digest");
}

#[test]
fn a_day_later_it_is_stale_and_the_finding_is_back() {
    let exception = format!("{ACCEPT_DIGEST}, until: 2026-06-14");
    let mut outcome = apply(&exception, &[FAILING], vec![warning(FAILING, "digest")]);
    let stale = outcome.findings.pop().unwrap();
    assert_eq!(stale.rule, STALE);
    assert_says(&stale, "2026-06-14");
    outcome.assert_warning("digest");
}

#[test]
fn an_unparsable_config_and_a_broken_schedule_cannot_be_accepted() {
    for rule in ["config/unparsable", "schedule/broken"] {
        let exception = format!("rule: {rule}, subject: it, reason: known");
        let mut outcome = apply(&exception, &[rule], vec![warning(rule, "it")]);
        assert_eq!(outcome.findings.pop().unwrap().rule, STALE);
        outcome.assert_warning("it");
        assert_eq!(keep(&offered(warning(rule, "it"))), None);
    }
}

#[test]
fn symptoms_are_accepted_with_their_cause() {
    let findings = vec![
        warning("gateway/stale", "gateway").cause(Cause::Gateway),
        warning("cron/overdue", "digest").symptom_of(Cause::Gateway),
        warning("logs/broken", "config").symptom_of(Cause::Config),
    ];
    let exception = "rule: gateway/stale, subject: gateway, reason: known";
    let mut outcome = apply(exception, &["gateway/stale"], findings);
    outcome
        .findings
        .retain(|finding| finding.severity != Severity::Note);
    outcome.assert_warning("config");
}

#[test]
fn a_warning_is_offered_the_command_that_accepts_it() {
    let finding = offered(warning(FAILING, "digest"));
    let command = keep(&finding).unwrap();
    assert!(
        command.starts_with("weekly-checkup accept cron/failing digest --reason "),
        "{command}"
    );
}

#[test]
fn a_subject_that_looks_like_a_flag_stands_after_the_flags() {
    let finding = offered(warning(FAILING, "-digest"));
    let command = keep(&finding).unwrap();
    assert!(command.ends_with(" -- -digest"), "{command}");
}

#[test]
fn an_accepted_symptom_leaves_the_other_symptoms_of_its_cause() {
    let symptom = |subject| warning(FAILING, subject).symptom_of(Cause::Gateway);
    let outcome = apply(
        ACCEPT_DIGEST,
        &[FAILING],
        vec![symptom("digest"), symptom("backup")],
    );
    assert_eq!(outcome.findings[0].severity, Severity::Note);
    assert_eq!(outcome.findings[1].severity, Severity::Warning);
}
