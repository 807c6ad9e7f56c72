//! Warnings and errors that the catalogue does not know. They speak when they are frequent, or new since the baseline.

use super::{how_often, mcp_cause, read};
use crate::baseline::Baseline;
use crate::{Check, Snapshot};
use anyhow::{Result, bail};
use lean_home::{Names, Time};
use lean_logs::{Class, Clock, Digest, Group, Level};
use lean_report::{Batch, Finding, Remedy, Report, Severity};
use lean_text::t;

const NOISE: &str = "logs/noise";
const NEW: &str = "logs/new";
pub const CHECK: Check = Check {
    family: "logs",
    rules: &[NOISE, NEW],
    run,
};

/// The rest are in `--show`.
const MOST_FINDINGS: usize = 10;
const MOST_KNOWN: usize = 5000;

#[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct LogsBaseline {
    pub taken: Time,
    /// Digests of the unknown warnings and errors that had been seen. Their text may be private.
    pub known: Names,
}

/// Many programs, and syslog, write no level. In a home, such lines are diagnostics that come with every start.
fn unknown<'a>(
    snapshot: &Snapshot,
    digest: &'a Digest,
) -> impl Iterator<Item = &'a Group> + use<'a> {
    let is_named = !snapshot.inputs.is_empty();
    let sounds_bad = |group: &Group| {
        let text = group.template.to_lowercase();
        text.split(|c: char| !c.is_alphabetic()).any(|word| {
            ["error", "failed", "failure", "fatal", "panic", "exception"].contains(&word)
        }) || text.contains("失败")
    };
    let is_bad = move |group: &&Group| {
        group.level >= Level::Warning || group.level == Level::None && is_named && sounds_bad(group)
    };
    digest
        .groups
        .iter()
        .filter(|group| group.class == Class::Unknown && !group.is_overflow)
        .filter(is_bad)
}

fn digests(group: &Group) -> impl Iterator<Item = String> {
    group.digests.iter().map(|digest| format!("{digest:016x}"))
}

/// The first words of the template, which are easy to type after `accept`.
fn subject(group: &Group) -> String {
    let words = group
        .template
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let subject: String = words
        .take(8)
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(60)
        .collect();
    if subject.is_empty() {
        "other".to_owned()
    } else {
        subject
    }
}

fn is_passing_retry(group: &Group) -> bool {
    let text = group.template.to_lowercase();
    group.tally.count < 5
        && [
            "retrying",
            "will retry",
            "retry in",
            "(attempt",
            "reconnecting",
        ]
        .iter()
        .any(|sign| text.contains(sign))
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let (digest, baseline) = (snapshot.logs()?, snapshot.baseline()?.logs.as_ref());
    let is_new = |group: &Group| {
        baseline.is_some_and(|baseline| {
            let began_later = group
                .tally
                .span
                .is_none_or(|(first, _)| first >= Clock::seconds(baseline.taken));
            began_later
                && !is_passing_retry(group)
                && !digests(group).any(|digest| baseline.known.contains(&digest))
        })
    };
    // What MCP servers write is their own affair: it serves as the cause when Hermes says that one has failed.
    let is_hermes =
        |group: &&Group| digest.paths[group.source] != snapshot.home.join(mcp_cause::FILE);
    let ruled = unknown(snapshot, digest)
        .filter(is_hermes)
        .filter_map(
            |group| match group.tally.count >= snapshot.policy.logs.frequent {
                true => Some((NOISE, group)),
                false => is_new(group).then_some((NEW, group)),
            },
        );
    if digest.beyond_limits > 0 {
        report.gap(
            "logs",
            t!("log-beyond-limits", count = digest.beyond_limits),
        );
    }
    let (mut subjects, mut spoken) = (Names::new(), 0);
    let mut findings = Vec::new();
    for (rule, group) in ruled {
        let subject = subject(group);
        let subject = if subjects.insert(subject.clone()) {
            subject
        } else {
            format!("{subject}-{:04x}", group.digests.last().unwrap_or(&0) >> 48)
        };
        spoken += usize::from(!snapshot.accepts(rule, &subject));
        let file = snapshot.home.relative(&digest.paths[group.source]);
        let message = if rule == NOISE {
            t!("log-noise", file)
        } else {
            t!("log-new", file)
        };
        let mut finding = Finding::new(
            rule,
            Severity::warning_if(spoken <= MOST_FINDINGS),
            subject,
            message,
        )
        .detail(group.example.clone())
        .detail(how_often(&group.tally));
        if rule == NEW {
            let keep =
                Remedy::Keep(snapshot.command_on_inputs("log-inspect", &["--update-baseline"]));
            let entry = format!(
                "{}× {}",
                group.tally.count,
                group.template.chars().take(70).collect::<String>()
            );
            finding.batch = Some(Batch {
                headline: t!("log-new-batch"),
                entry,
                remedies: vec![keep.clone()],
            });
            finding = finding.remedies([keep]);
        } else {
            finding = finding
                .advice(t!("log-noise-advice"))
                .weight(group.tally.count);
        }
        findings.push(finding);
    }
    if let Some(first) = findings
        .iter_mut()
        .find(|finding| !snapshot.accepts(finding.rule, &finding.subject))
        && spoken > MOST_FINDINGS
    {
        let command = snapshot.command_on_inputs("log-inspect", &["--show"]);
        let more = t!("log-more-findings", count = spoken - MOST_FINDINGS, command);
        *first = first.clone().advice(more);
    }
    report.findings.extend(findings);
    Ok(())
}

pub fn update_baseline(snapshot: &Snapshot, baseline: &mut Baseline) -> Result<Vec<String>> {
    let digest = read::all(snapshot, None)?;
    if let Some(cause) = digest.unreadable.first() {
        bail!("{cause}");
    }
    let mut known: Names = unknown(snapshot, &digest)
        .flat_map(digests)
        .take(MOST_KNOWN)
        .collect();
    // A rare warning is not new again when the log that had it has been rotated away.
    let earlier = baseline
        .logs
        .take()
        .into_iter()
        .flat_map(|earlier| earlier.known);
    known.extend(earlier.take(MOST_KNOWN - known.len()));
    baseline.logs = Some(LogsBaseline {
        taken: snapshot.now,
        known,
    });
    Ok(vec![t!(
        "log-baseline",
        count = unknown(snapshot, &digest).count()
    )])
}
