//! `prompt/`: the fixed cost of each request.

pub mod cache;
pub mod changes;
mod context_file;
pub(crate) mod difference;
pub(crate) mod growth;
mod limits;
mod lost_tool;
mod memory;
mod money;
mod outdated;
pub(crate) mod picture;
mod saving;
mod unmeasured;

pub use saving::Saving;

use crate::baseline::{Baseline, PromptBaseline};
use crate::{Check, Snapshot};
use anyhow::{Context, Result};
use lean_prompt::Figures;
use lean_text::{exact, t};

pub const CHECKS: &[Check] = &[
    picture::CHECK,
    money::CHECK,
    growth::CHECK,
    limits::CHECK,
    lost_tool::CHECK,
    unmeasured::CHECK,
    outdated::CHECK,
    context_file::CHECK,
    memory::CHECK,
];

/// The baseline, if it comes from the same source as today's figures.
pub(crate) fn comparable<'a>(
    snapshot: &'a Snapshot,
    today: &Figures,
) -> Option<&'a PromptBaseline> {
    snapshot
        .baseline()
        .ok()?
        .prompt
        .as_ref()
        .filter(|baseline| baseline.figures.source == today.source)
}

fn accept_command(snapshot: &Snapshot) -> String {
    snapshot.command("prompt-size", &["--update-baseline"])
}

/// A toolset's name as the config and `--drop` spell it.
pub(crate) fn plain_name(group: &str) -> &str {
    group.strip_prefix("mcp-").unwrap_or(group)
}

pub(crate) fn group_label(group: &str) -> String {
    group
        .strip_prefix("mcp-")
        .map_or_else(|| group.to_owned(), |name| t!("mcp-server", name))
}

pub fn update_baseline(snapshot: &Snapshot, baseline: &mut Baseline) -> Result<Vec<String>> {
    let measurement = snapshot.measurement()?.with_context(|| t!("agent-none"))?;
    let today = &measurement.figures;
    let before = baseline
        .prompt
        .as_ref()
        .filter(|before| before.figures.source == today.source);
    // A failed probe must not replace the agent's own figures with the fallback's. Removing the file allows it.
    if let (Some(cause), Some(_), None) = (&measurement.fallback_cause, &baseline.prompt, before) {
        anyhow::bail!("{cause}");
    }
    let figures = before.map_or_else(|| today.clone(), |before| today.carrying(&before.figures));
    let mut absent_on = before
        .map(|before| before.absent_on.clone())
        .unwrap_or_default();
    absent_on.retain(|group, _| figures.has_group(group));
    if let Some(before) = before {
        let joined = figures
            .tools
            .keys()
            .map(|tool| figures.group(tool))
            .filter(|group| !before.figures.has_group(group));
        absent_on.extend(joined.map(|group| (group.to_owned(), before.taken.date_naive())));
    }
    let change = |(platform, cost): (&String, &lean_prompt::Cost)| match before
        .and_then(|before| before.figures.platforms.get(platform))
    {
        Some(old) if old.total != cost.total => format!(
            "{platform}: {} B → {} B",
            exact(old.total),
            exact(cost.total)
        ),
        _ => format!("{platform}: {} B", exact(cost.total)),
    };
    let mut lines: Vec<_> = figures.platforms.iter().map(change).collect();
    lines.extend((!today.unmeasured.is_empty()).then(|| {
        t!(
            "unmeasured-list",
            names = lean_text::list(today.unmeasured.keys())
        )
    }));
    baseline.prompt = Some(PromptBaseline {
        figures,
        taken: snapshot.now,
        had_settings: crate::config::emptied::has_settings(snapshot),
        absent_on,
    });
    Ok(lines)
}
