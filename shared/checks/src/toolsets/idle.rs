//! Tools that are described in every request and never called.

use super::uses::Uses;
use crate::prompt::{comparable, group_label, plain_name};
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::Names;
use lean_prompt::{Cost, Figures, Source};
use lean_report::{Batch, Finding, Remedy, Report, Severity};
use lean_text::{size, t};
use std::collections::BTreeMap;

const RULE: &str = "toolsets/idle";
pub const CHECK: Check = Check {
    family: "toolsets",
    rules: &[RULE],
    run,
};

/// Below this, a warning costs its reader more than the tools do.
const WORTH_A_WARNING: u64 = 500;

#[derive(Clone, Debug)]
pub struct Idle {
    /// As in the figures: a toolset, or `mcp-NAME`.
    pub group: String,
    /// Per request, on the platform that has most of it.
    pub bytes: u64,
    /// The tools that are never called.
    pub tools: Names,
    /// The server has other tools, which are used.
    pub is_partial: bool,
    /// There is enough history to be sure.
    pub is_certain: bool,
}

/// The heaviest first. What the request does not even list costs nothing, and is not idle.
pub fn find(snapshot: &Snapshot) -> Result<Vec<Idle>> {
    let Some(figures) = snapshot
        .measurement()?
        .map(|found| &found.figures)
        .filter(|figures| figures.source != Source::Request)
    else {
        return Ok(Vec::new());
    };
    let (uses, is_long) = (Uses::all(snapshot)?, snapshot.has_long_history()?);
    let min_days = i64::from(snapshot.policy.idle.min_days);
    let groups: Names = figures
        .tools
        .values()
        .filter_map(|tool| tool.toolset.clone())
        .collect();
    let weights: Vec<_> = figures.platforms.values().map(Cost::tool_weights).collect();
    let mut found = Vec::new();
    for group in groups
        .into_iter()
        .filter(|group| !uses.is_needed(plain_name(group)))
    {
        let called = uses.of(plain_name(&group));
        let server = group
            .strip_prefix("mcp-")
            .and_then(|name| snapshot.settings().ok()?.server(name));
        let is_idle = |tool: &&String| match &server {
            Some(server) => !called
                .iter()
                .any(|(used, _)| server.own_name(used) == server.own_name(tool)),
            None => called.is_empty(),
        };
        let tools: Names = figures
            .tools
            .keys()
            .filter(|tool| figures.group(tool) == group)
            .filter(is_idle)
            .cloned()
            .collect();
        let weight = |on_platform: &BTreeMap<String, u64>| {
            tools.iter().filter_map(|tool| on_platform.get(tool)).sum()
        };
        let bytes: u64 = weights.iter().map(weight).max().unwrap_or(0);
        let is_new = absent_on(snapshot, figures, &group)
            .is_some_and(|day| (snapshot.now.date_naive() - day).num_days() < min_days);
        // An empty `tools.include` would mean every tool, so a server needs one that is used and still there.
        let is_partial = figures
            .tools
            .keys()
            .any(|tool| figures.group(tool) == group && !tools.contains(tool));
        let is_certain =
            is_long && !is_new && bytes >= WORTH_A_WARNING && (called.is_empty() || is_partial);
        found.extend((bytes > 0).then_some(Idle {
            group,
            bytes,
            tools,
            is_partial,
            is_certain,
        }));
    }
    found.sort_by_key(|idle| std::cmp::Reverse(idle.bytes));
    Ok(found)
}

/// The last day on which the baseline shows that the toolset was not there.
fn absent_on(snapshot: &Snapshot, figures: &Figures, group: &str) -> Option<chrono::NaiveDate> {
    let baseline = comparable(snapshot, figures)?;
    if baseline.figures.has_group(group) {
        baseline.absent_on.get(group).copied()
    } else {
        Some(baseline.taken.date_naive())
    }
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let found = find(snapshot)?;
    if found.is_empty() {
        return Ok(());
    }
    let (days, conversations) = (snapshot.days_of_history()?, snapshot.usage()?.conversations);
    let sync = |arguments: &[&str]| snapshot.command("toolsets-sync", arguments);
    let is_reported = |idle: &Idle| idle.is_reported(snapshot);
    for idle in &found {
        let (subject, name, bytes, count) = (
            plain_name(&idle.group),
            group_label(&idle.group),
            size(idle.bytes),
            idle.tools.len(),
        );
        let (message, entry) = match idle.is_partial {
            true => (
                t!("idle-tools", name, bytes = &bytes, count),
                t!("idle-tools-entry", name = subject, bytes, count),
            ),
            false => (
                t!("idle", name, bytes = &bytes, count),
                format!("{subject} {bytes}"),
            ),
        };
        let mut finding = Finding::new(
            RULE,
            Severity::warning_if(idle.is_certain),
            subject,
            message,
        )
        .detail(t!("idle-history", days, conversations))
        .details((!idle.is_certain).then(|| t!("idle-unsure")))
        .weight(idle.bytes)
        .symptom_of(format!("weight:{subject}"));
        if !idle.is_partial {
            finding = finding.fix(sync(&["--drop", subject, "--apply"]));
        } else if idle.is_certain {
            finding = finding.fix(sync(&["--drop-idle", "--apply"]));
        }
        let total = size(
            found
                .iter()
                .filter(|other| is_reported(other) == is_reported(idle))
                .map(|other| other.bytes)
                .sum(),
        );
        finding.batch = Some(match is_reported(idle) {
            true => Batch {
                headline: t!("idle-batch", total, days),
                entry,
                remedies: vec![Remedy::Fix(sync(&["--drop-idle", "--apply"]))],
            },
            false => Batch {
                headline: t!("idle-batch-note", total, days),
                entry,
                remedies: Vec::new(),
            },
        });
        report.add(finding);
    }
    Ok(())
}

impl Idle {
    /// It is a warning, which the user has not accepted.
    pub fn is_reported(&self, snapshot: &Snapshot) -> bool {
        self.is_certain && !snapshot.accepts(RULE, plain_name(&self.group))
    }
}
