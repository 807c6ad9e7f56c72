//! The policy's exceptions: an accepted finding becomes a note, and an exception that no longer
//! holds is reported.

use crate::registry::{can_be_accepted, is_rule};
use lean_analysis::Input;
use lean_policy::Accept;
use lean_report::{Finding, Remedy, Severity};
use lean_task::{Exceptions, Task};
use lean_text::t;
use std::collections::BTreeMap;

pub const STALE: &str = "policy/stale-accept";

/// `examined` are the rules whose checks ran to their end.
pub fn apply(input: Input, examined: &[&str], findings: &mut Vec<Finding>) {
    let snapshot = input.snapshot;
    let mut stale = Vec::new();
    for accept in &snapshot.policy.accept {
        let Accept {
            rule,
            subject,
            line,
            ..
        } = accept;
        let is_found = findings
            .iter()
            .any(|finding| is_named(input, accept, finding));
        let holds = accept.holds_at(snapshot.now);
        if is_found && holds && can_be_accepted(rule) {
            quiet(input, accept, findings);
            continue;
        }
        // Another tool, or a run without the gap, may find it.
        if is_rule(rule) && !examined.contains(&rule.as_str()) {
            continue;
        }
        let message = if is_rule(rule) && !can_be_accepted(rule) {
            t!("cannot-accept", rule)
        } else if let Some(until) = accept.until
            && !holds
        {
            t!("accept-expired", rule, subject, until = until.to_string())
        } else {
            t!("accept-unmatched", rule, subject)
        };
        let removal = Task::RemoveExceptions(Exceptions {
            rule: rule.clone(),
            subjects: vec![subject.clone()],
        });
        let path = &snapshot.paths.policy;
        let finding = Finding::new(
            STALE,
            Severity::Warning,
            stale_subject(rule, subject),
            message,
        )
        .advice(t!(
            "accept-advice",
            path = lean_text::path(path),
            line = *line
        ))
        .fix(input.offer(removal, t!("fix-exception")))
        .at(path, *line);
        stale.push(finding);
    }
    findings.extend(stale);
}

/// How [`STALE`] names an exception.
pub fn stale_subject(rule: &str, subject: &str) -> String {
    format!("{rule} {subject}")
}

fn is_named(input: Input, accept: &Accept, finding: &Finding) -> bool {
    finding.rule == accept.rule && input.is_subject(&accept.subject, &finding.subject)
}

/// The symptoms of an accepted cause are accepted with it. An accepted symptom says nothing of the
/// others.
fn quiet(input: Input, accept: &Accept, findings: &mut [Finding]) {
    let first = findings
        .iter()
        .find(|finding| is_named(input, accept, finding));
    let cause = match first {
        Some(finding) if !finding.is_symptom => finding.cause.clone(),
        _ => None,
    };
    for finding in findings {
        if is_named(input, accept, finding) || finding.is_symptom && finding.cause == cause {
            finding.severity = Severity::Note;
            finding
                .details
                .push(t!("accepted", reason = &accept.reason));
        }
    }
}

/// Gives each problem that has no other way to be kept the command that accepts it.
pub fn offer(input: Input, findings: &mut [Finding]) {
    let mut batch_subjects = BTreeMap::<_, Vec<_>>::new();
    let mut is_acceptable = BTreeMap::new();
    for finding in findings.iter() {
        if finding.severity != Severity::Note && finding.batch.is_some() {
            batch_subjects
                .entry(finding.rule)
                .or_default()
                .push(finding.subject.clone());
        }
        is_acceptable
            .entry(finding.rule)
            .or_insert_with(|| can_be_accepted(finding.rule));
    }
    for finding in findings {
        if finding.severity == Severity::Note || finding.is_hint || !is_acceptable[finding.rule] {
            continue;
        }
        if !can_be_kept(&finding.remedies) {
            finding.remedies.push(keep(
                input,
                finding.rule,
                std::slice::from_ref(&finding.subject),
            ));
        }
        // Only the first of a batch is shown with the batch's remedies.
        if let Some(batch) = &mut finding.batch
            && let Some(subjects) = batch_subjects.remove(finding.rule)
            && !can_be_kept(&batch.remedies)
        {
            batch.remedies.push(keep(input, finding.rule, &subjects));
        }
    }
}

fn can_be_kept(remedies: &[Remedy]) -> bool {
    remedies.iter().any(|remedy| remedy.as_keep().is_some())
}

fn keep(input: Input, rule: &str, subjects: &[String]) -> Remedy {
    let task = Task::Accept(Exceptions {
        rule: rule.to_owned(),
        subjects: subjects.to_vec(),
    });
    Remedy::Keep(input.offer(task, t!("keep-exception")))
}
