//! Signs that Hermes has moved on, and that the figures may be too low.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::Names;
use lean_prompt::{Source, overlooked};
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};

const RULE: &str = "prompt/probe";
pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[RULE],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let Some(measurement) = snapshot.measurement()? else {
        return Ok(());
    };
    if measurement.figures.source != Source::Hermes {
        return Ok(());
    }
    let note = |subject: &str, message| Finding::new(RULE, Severity::Note, subject, message);
    for (table, cause) in &measurement.facts.unread {
        report.add(note(table, t!("probe-unread", table)).detail(cause.clone()));
    }
    if !measurement.facts.refused.is_empty() {
        report.add(note(
            "guard",
            t!("probe-refused", actions = list(&measurement.facts.refused)),
        ));
    }

    let since = overlooked::last_change(&snapshot.home, snapshot.install()?);
    let by_platform = overlooked::tools(&snapshot.home, snapshot.settings()?, measurement, since)?;
    if !by_platform.is_empty() {
        let tools: Names = by_platform.values().flatten().cloned().collect();
        let tools = Vec::from_iter(tools).join(", ");
        report.gap(
            "prompt",
            t!(
                "overlooked-tools",
                platforms = list(by_platform.keys()),
                tools
            ),
        );
    }
    Ok(())
}
