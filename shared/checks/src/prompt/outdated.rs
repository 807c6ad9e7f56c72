//! Signs that Hermes has moved on, and that the figures may be too low.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Severity};
use lean_snapshot::{Names, Need, Source};
use lean_text::{list, series, t};

pub(super) const RULE: &str = "prompt/probe";
pub const CHECK: Check = Check::new("prompt", &[RULE], judge).needs(&[Need::OverlookedTools]);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Some(measurement) = input.snapshot.measurement.get()? else {
        return Ok(());
    };
    if measurement.figures.source != Source::Hermes {
        return Ok(());
    }
    let facts = &measurement.facts;
    for (table, cause) in &facts.unread {
        verdict.add(
            Finding::new(RULE, Severity::Note, table, t!("probe-unread", table))
                .detail(cause.clone()),
        );
    }
    if !facts.refused.is_empty() {
        verdict.add(Finding::new(
            RULE,
            Severity::Note,
            "guard",
            t!("probe-refused", actions = list(&facts.refused)),
        ));
    }
    let overlooked = input.snapshot.overlooked_tools.get()?;
    if !overlooked.is_empty() {
        let tools: Names = overlooked.values().flatten().cloned().collect();
        let tools = series(tools);
        verdict.gap(
            "prompt",
            t!(
                "overlooked-tools",
                platforms = list(overlooked.keys()),
                tools
            ),
        );
    }
    Ok(())
}
