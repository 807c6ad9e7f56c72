//! Warnings and errors that the catalogue does not know. They speak when they are frequent or new
//! since the baseline, and errors also when they recur.

use super::how_often;
use super::ongoing::has_died_down;
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::logs::{stored_digests, unknown_problems};
use lean_analysis::{Input, Tool};
use lean_report::{Finding, Remedy, Severity};
use lean_snapshot::{Clock, Group, Level, LogsBaseline, McpEvent, Names, Need, Seconds};
use lean_task::BaselinePart;
use lean_text::t;

const NOISE: &str = "logs/noise";
const NEW: &str = "logs/new";
pub const CHECK: Check =
    Check::new("logs", &[NOISE, NEW], judge).needs(&[Need::Logs, Need::Baseline]);

/// The rest are notes, and so only in `--show`.
const MOST_WARNINGS: usize = 10;
const RETRY_SIGNS: [&str; 5] = [
    "retrying",
    "will retry",
    "retry in",
    "(attempt",
    "reconnecting",
];
/// Fewer retries than this are a passing hiccup.
const LASTING_RETRIES: u64 = 5;
/// So many errors, over so long, are more than one mishap.
const RECURRING_ERRORS: u64 = 3;
const RECURRING_SPAN: Seconds = 3600;
const SUBJECT_WORDS: usize = 8;
const SUBJECT_CHARACTERS: usize = 60;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let digest = &snapshot.logs.get()?.digest;
    let baseline = snapshot.baseline.get()?.logs.as_ref();
    if digest.beyond_limits > 0 {
        verdict.gap(
            "logs",
            t!("log-beyond-limits", count = digest.beyond_limits),
        );
    }
    let mut subjects = Names::new();
    let mut findings = Vec::new();
    for group in unknown_problems(snapshot, digest) {
        let path = &digest.paths[group.source];
        // What MCP servers write is their own affair: it serves as the cause when Hermes says that
        // one has failed.
        if *path == snapshot.home.join(McpEvent::FILE) {
            continue;
        }
        let file = snapshot.home.relative(path);
        let is_recurring = snapshot.is_of_a_home() && is_recurring_error(group);
        let mut finding = if group.tally.count >= snapshot.policy.logs.frequent || is_recurring {
            noise(group, unique_subject(group, &mut subjects), file)
        } else if baseline.is_some_and(|baseline| is_new(group, baseline)) {
            new_message(input, group, unique_subject(group, &mut subjects), file)
        } else {
            continue;
        };
        if has_died_down(snapshot, &group.tally) {
            finding.severity = Severity::Note;
        }
        findings.push(
            finding
                .detail(group.example.clone())
                .detail(how_often(&group.tally)),
        );
    }
    limit_warnings(input, &mut findings);
    for finding in findings {
        verdict.add(finding);
    }
    Ok(())
}

fn is_recurring_error(group: &Group) -> bool {
    let Some((first, last)) = group.tally.span else {
        return false;
    };
    group.level >= Level::Error
        && group.tally.count >= RECURRING_ERRORS
        && last - first >= RECURRING_SPAN
}

fn is_new(group: &Group, baseline: &LogsBaseline) -> bool {
    let began_later = group
        .tally
        .span
        .is_none_or(|(first, _)| first >= Clock::seconds(baseline.taken));
    began_later
        && !is_passing_retry(group)
        && !stored_digests(group).any(|digest| baseline.known.contains(&digest))
}

fn is_passing_retry(group: &Group) -> bool {
    let text = group.template.to_lowercase();
    group.tally.count < LASTING_RETRIES && RETRY_SIGNS.iter().any(|sign| text.contains(sign))
}

/// The first words of the template, which are easy to type after `accept`. If they are taken, a bit
/// of its digest follows.
fn unique_subject(group: &Group, taken: &mut Names) -> String {
    let words = group
        .template
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<_> = words
        .filter(|word| !word.is_empty())
        .take(SUBJECT_WORDS)
        .collect();
    let mut subject: String = words.join("-").chars().take(SUBJECT_CHARACTERS).collect();
    if subject.is_empty() {
        subject = "other".to_owned();
    }
    if taken.insert(subject.clone()) {
        return subject;
    }
    format!("{subject}-{:04x}", group.digests.last().unwrap_or(&0) >> 48)
}

fn noise(group: &Group, subject: String, file: String) -> Finding {
    Finding::new(NOISE, Severity::Warning, subject, t!("log-noise", file))
        .advice(t!("log-noise-advice"))
        .weight(group.tally.count)
}

fn new_message(input: Input, group: &Group, subject: String, file: String) -> Finding {
    let keep = input.offer_baseline(BaselinePart::Logs);
    let finding = Finding::new(NEW, Severity::Warning, subject, t!("log-new", file)).keep(keep);
    let entry = format!("{}× {:.70}", group.tally.count, group.template);
    finding.batched(t!("log-new-batch"), entry)
}

/// Those that are accepted take no room. The first warning says how many did not fit.
fn limit_warnings(input: Input, findings: &mut [Finding]) {
    let mut warnings: Vec<&mut Finding> = findings.iter_mut().collect();
    warnings.retain(|finding| finding.severity != Severity::Note);
    warnings.retain(|finding| !input.accepts(finding.rule, &finding.subject));
    let Some((shown, beyond)) = warnings.split_at_mut_checked(MOST_WARNINGS) else {
        return;
    };
    if !beyond.is_empty() {
        let command = input.command_on_inputs(Tool::LogInspect, &["--show"]);
        let more = t!("log-more-findings", count = beyond.len(), command);
        // Keeping those that are shown accepts these too, so a batch must say so as well.
        if let Some(batch) = &mut shown[0].batch {
            batch.remedies.insert(0, Remedy::Advice(more.clone()));
        }
        shown[0].remedies.push(Remedy::Advice(more));
    }
    for finding in beyond {
        finding.severity = Severity::Note;
    }
}
