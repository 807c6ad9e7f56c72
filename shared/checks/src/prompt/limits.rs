//! Limits that hold whatever the baseline says.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::prompt::{baseline_for, group_label};
use lean_analysis::{Input, Tool};
use lean_report::{Finding, Severity};
use lean_snapshot::{BYTES_PER_TOKEN, Figures, Need};
use lean_text::{exact, list, percent, size, t};
use std::cmp::Reverse;

const CEILING: &str = "prompt/ceiling";
const SHARE: &str = "prompt/context-share";
pub const CHECK: Check =
    Check::new("prompt", &[CEILING, SHARE], judge).needs(&[Need::Measurement, Need::Baseline]);

const MOST_PARTS_SHOWN: usize = 3;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(measurement) = snapshot.measurement.get()? else {
        return Ok(());
    };
    // A server that is down today still counts.
    let figures = match baseline_for(snapshot, &measurement.figures) {
        Some(baseline) => measurement.figures.carrying(&baseline.figures),
        None => measurement.figures.clone(),
    };
    let Some((platform, cost)) = figures.heaviest() else {
        return Ok(());
    };
    if let Some(ceiling) = snapshot.policy.prompt.ceiling
        && cost.total > ceiling.bytes()
    {
        let ceiling = ceiling.bytes();
        let message = t!(
            "ceiling",
            platform,
            total = size(cost.total),
            over = exact(cost.total - ceiling),
            ceiling = size(ceiling)
        );
        let finding = Finding::new(CEILING, Severity::Error, platform, message);
        verdict.add(explained(finding, input, &figures, ceiling));
    }
    if let Some(tokens) = measurement.context_length() {
        let window = tokens * BYTES_PER_TOKEN;
        if cost.total > window / 2 {
            let message = t!(
                "context-share",
                platform,
                share = percent(cost.total, window),
                tokens = exact(tokens)
            );
            let finding = Finding::new(SHARE, Severity::Warning, platform, message);
            verdict.add(explained(finding, input, &figures, window / 2));
        }
    }
    Ok(())
}

/// Adds the heaviest parts of the platform that is the finding's subject, and the other platforms
/// past the limit.
fn explained(mut finding: Finding, input: Input, figures: &Figures, limit: u64) -> Finding {
    let cost = &figures.platforms[&finding.subject];
    let mut groups = Vec::from_iter(figures.toolsets(cost));
    groups.sort_by_key(|(_, bytes)| Reverse(*bytes));
    let mut parts = Vec::new();
    for (group, bytes) in groups.iter().take(MOST_PARTS_SHOWN) {
        parts.push(format!("{} {}", group_label(group), size(*bytes)));
    }
    finding = finding.detail(t!(
        "heaviest",
        prompt = size(cost.system_prompt),
        parts = list(parts)
    ));
    let mut others = Vec::new();
    for (platform, cost) in &figures.platforms {
        if *platform != finding.subject && cost.total > limit {
            others.push(platform);
        }
    }
    if !others.is_empty() {
        finding = finding.detail(t!("also-on", platforms = list(others)));
    }
    finding
        .advice(t!(
            "see-parts",
            command = input.command(Tool::PromptSize, &["--show"])
        ))
        .weight(cost.total)
}
