//! The policy's exceptions: an accepted finding becomes a note, and an exception that no longer holds is reported.

use lean_checks::Snapshot;
use lean_report::{Finding, Remedy, Report, Severity};
use lean_text::t;
use std::collections::BTreeMap;

const STALE: &str = "policy/stale-accept";

/// `examined` are the rules whose checks ran to their end.
pub(crate) fn apply(snapshot: &Snapshot, examined: &[&str], report: &mut Report) {
    let mut stale = Vec::new();
    for accept in &snapshot.policy.accept {
        let (rule, subject) = (&accept.rule, &accept.subject);
        let is_named = |finding: &Finding| {
            finding.rule == rule && snapshot.is_subject(subject, &finding.subject)
        };
        let named = report.findings.iter().find(|finding| is_named(finding));
        let is_judged = examined.contains(&rule.as_str()) || !lean_checks::is_rule(rule);
        let message = match (
            accept.until.filter(|_| !accept.holds_at(snapshot.now)),
            named,
        ) {
            _ if lean_checks::is_rule(rule) && !lean_checks::can_be_accepted(rule) && is_judged => {
                t!("cannot-accept", rule)
            }
            (Some(until), _) if is_judged => {
                t!("accept-expired", rule, subject, until = until.to_string())
            }
            (_, None) if is_judged => t!("accept-unmatched", rule, subject),
            (None, Some(named)) if lean_checks::can_be_accepted(rule) => {
                let cause = named.cause.clone();
                let follows = |finding: &Finding| finding.is_symptom && finding.cause == cause;
                for finding in report
                    .findings
                    .iter_mut()
                    .filter(|finding| is_named(finding) || follows(finding))
                {
                    finding.severity = Severity::Note;
                    finding
                        .details
                        .push(t!("accepted", reason = &accept.reason));
                }
                continue;
            }
            _ => continue,
        };
        let advice = t!(
            "accept-advice",
            path = lean_text::path(&snapshot.policy_path),
            line = accept.line
        );
        let finding = Finding::new(
            STALE,
            Severity::Warning,
            format!("{rule} {subject}"),
            message,
        );
        stale.push(
            finding
                .advice(advice)
                .at(&snapshot.policy_path, accept.line),
        );
    }
    report.findings.extend(stale);
}

/// Gives each problem that has no other way to be kept the command that accepts it.
pub(crate) fn offer(snapshot: &Snapshot, report: &mut Report) {
    let reason = t!("accept-reason");
    let keep = |rule, subjects: &[String]| {
        let subjects = subjects.iter().map(String::as_str);
        let words: Vec<&str> = if subjects.clone().any(|subject| subject.starts_with('-')) {
            ["accept", rule, "--reason", &reason, "--"]
                .into_iter()
                .chain(subjects)
                .collect()
        } else {
            ["accept", rule]
                .into_iter()
                .chain(subjects)
                .chain(["--reason", &reason])
                .collect()
        };
        Remedy::Keep(snapshot.command("weekly-checkup", &words))
    };
    let mut batches = BTreeMap::<_, Vec<_>>::new();
    for finding in report.problems().filter(|finding| finding.batch.is_some()) {
        batches
            .entry(finding.rule)
            .or_default()
            .push(finding.subject.clone());
    }
    let lacks_one = |remedies: &[Remedy]| {
        !remedies
            .iter()
            .any(|remedy| matches!(remedy, Remedy::Keep(_)))
    };
    for finding in report.findings.iter_mut().filter(|finding| {
        finding.severity != Severity::Note && lean_checks::can_be_accepted(finding.rule)
    }) {
        if lacks_one(&finding.remedies) {
            finding
                .remedies
                .push(keep(finding.rule, std::slice::from_ref(&finding.subject)));
        }
        // Only the first of a batch is shown with the batch's remedies.
        if let Some((batch, subjects)) = finding
            .batch
            .as_mut()
            .zip(batches.remove(finding.rule))
            .filter(|(batch, _)| lacks_one(&batch.remedies))
        {
            batch.remedies.push(keep(finding.rule, &subjects));
        }
    }
}
