//! Limits that hold whatever the baseline says.

use super::{comparable, group_label};
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_report::{Finding, Report, Severity};
use lean_text::{exact, list, percent, size, t};

const CEILING: &str = "prompt/ceiling";
const SHARE: &str = "prompt/context-share";
pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[CEILING, SHARE],
    run,
};

/// A rough figure, good enough to compare with half a context window.
pub(super) const BYTES_PER_TOKEN: u64 = 4;

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let Some(measurement) = snapshot.measurement()? else {
        return Ok(());
    };
    let today = &measurement.figures;
    let figures = comparable(snapshot, today).map_or_else(
        || today.clone(),
        |baseline| today.carrying(&baseline.figures),
    );
    let Some((platform, cost)) = figures.heaviest() else {
        return Ok(());
    };
    let finding = |rule, severity, limit: u64, message| {
        let others = figures
            .platforms
            .iter()
            .filter(|(other, cost)| *other != platform && cost.total > limit);
        let others: Vec<_> = others.map(|(other, _)| other).collect();
        let toolsets = figures.toolsets(cost);
        let heaviest = super::difference::gains(&Default::default(), &toolsets);
        let parts = heaviest
            .iter()
            .take(3)
            .map(|(group, bytes)| format!("{} {}", group_label(group), size(*bytes)));
        Finding::new(rule, severity, platform, message)
            .detail(t!(
                "heaviest",
                prompt = size(cost.system_prompt),
                parts = list(parts)
            ))
            .details((!others.is_empty()).then(|| t!("also-on", platforms = list(others))))
            .advice(t!(
                "see-parts",
                command = snapshot.command("prompt-size", &["--show"])
            ))
            .weight(cost.total)
    };
    if let Some(ceiling) = snapshot
        .policy
        .prompt
        .ceiling
        .map(|ceiling| ceiling.0)
        .filter(|ceiling| cost.total > *ceiling)
    {
        let message = t!(
            "ceiling",
            platform,
            total = size(cost.total),
            over = exact(cost.total - ceiling),
            ceiling = size(ceiling)
        );
        report.add(finding(CEILING, Severity::Error, ceiling, message));
    }
    if let Some(tokens) = measurement
        .context_length()
        .filter(|tokens| cost.total > tokens * BYTES_PER_TOKEN / 2)
    {
        let share = percent(cost.total, tokens * BYTES_PER_TOKEN);
        let message = t!("context-share", platform, share, tokens = exact(tokens));
        report.add(finding(
            SHARE,
            Severity::Warning,
            tokens * BYTES_PER_TOKEN / 2,
            message,
        ));
    }
    Ok(())
}
