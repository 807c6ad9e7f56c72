//! The policy's exceptions: an accepted finding becomes a note, and an exception that no longer holds is reported.

use lean_checks::Snapshot;
use lean_report::{Finding, Report, Severity};
use lean_text::t;

const STALE: &str = "policy/stale-accept";

/// `examined` are the rules whose checks ran to their end.
pub(crate) fn apply(snapshot: &Snapshot, examined: &[&str], report: &mut Report) {
    let mut stale = Vec::new();
    for accept in &snapshot.policy.accept {
        let (rule, subject) = (&accept.rule, &accept.subject);
        let is_named = |finding: &Finding| finding.rule == rule && finding.subject == *subject;
        let named = report.findings.iter().find(|finding| is_named(finding));
        let is_judged = examined.contains(&rule.as_str()) || !lean_checks::is_rule(rule);
        let message = match (accept.until.filter(|_| !accept.holds_at(snapshot.now)), named) {
            (Some(until), _) if is_judged => t!("accept-expired", rule, subject, until = until.to_string()),
            (_, None) if is_judged => t!("accept-unmatched", rule, subject),
            (None, Some(named)) => {
                let cause = named.cause.clone();
                let follows = |finding: &Finding| finding.is_symptom && finding.cause == cause;
                for finding in report.findings.iter_mut().filter(|finding| is_named(finding) || follows(finding)) {
                    finding.severity = Severity::Note;
                    finding.details.push(t!("accepted", reason = &accept.reason));
                }
                continue;
            }
            _ => continue,
        };
        let advice = t!("accept-advice", path = lean_text::path(&snapshot.policy_path), line = accept.line);
        let finding = Finding::new(STALE, Severity::Warning, format!("{rule} {subject}"), message);
        stale.push(finding.advice(advice).at(&snapshot.policy_path, accept.line));
    }
    report.findings.extend(stale);
}
