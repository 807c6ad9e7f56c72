//! Says what the figures leave out, and where they came from.

use super::{accept_command, comparable};
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_prompt::{Source, Unmeasured};
use lean_report::{Finding, Report, Severity};
use lean_text::{list, t};

const RULE: &str = "prompt/unmeasured";
pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[RULE],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let note = |subject: &str, message| Finding::new(RULE, Severity::Note, subject, message);
    let Some(measurement) = snapshot.measurement()? else {
        report.add(note("agent", t!("agent-none")));
        return Ok(());
    };
    let today = &measurement.figures;
    if today.source == Source::Recorded {
        let cause = measurement.fallback_cause.clone().unwrap_or_default();
        let missing: Vec<_> = snapshot
            .platforms()?
            .iter()
            .filter(|name| !today.platforms.contains_key(*name))
            .collect();
        if !missing.is_empty() {
            report.gap(
                "prompt",
                t!("never-recorded", platforms = list(missing), cause = &cause),
            );
        }
        report.add(note("agent", t!("fallback")).detail(cause));
    }
    let earlier = comparable(snapshot, today).map(|baseline| &baseline.figures);
    let is_offered = |name: &String| {
        today
            .platforms
            .values()
            .any(|cost| cost.unmeasured.contains(name))
    };
    for (name, reason) in today.unmeasured.iter().filter(|(name, _)| is_offered(name)) {
        let message = match reason {
            Unmeasured::Down => t!("unmeasured-down", name),
            Unmeasured::Oauth => t!("unmeasured-oauth", name),
            Unmeasured::Policy => t!("unmeasured-policy", name),
        };
        if earlier.is_some_and(|earlier| {
            !earlier.unmeasured.contains_key(name) && !earlier.has_group(&format!("mcp-{name}"))
        }) {
            report.gap(
                "prompt",
                t!(
                    "unmeasured-new",
                    message = &message,
                    command = accept_command(snapshot)
                ),
            );
        }
        report.add(note(name, message));
    }
    for name in earlier.iter().flat_map(|earlier| earlier.unmeasured.keys()) {
        let group = format!("mcp-{name}");
        if today.has_group(&group) && earlier.is_some_and(|earlier| !earlier.has_group(&group)) {
            report.add(note(name, t!("unmeasured-returned", name)).keep(accept_command(snapshot)));
        }
    }
    Ok(())
}
