//! A large AGENTS.md in the gateway's folder enters every chat, usually by accident.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_report::{Finding, Report, Severity};
use lean_text::{size, t};

const RULE: &str = "prompt/context-file";
pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[RULE],
    run,
};

/// About as much as all of Hermes's own instructions.
const HEAVY: u64 = 12_000;

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let Some(measurement) = snapshot.measurement()? else {
        return Ok(());
    };
    let gateway = measurement
        .figures
        .platforms
        .iter()
        .filter(|(platform, _)| !["cli", "request"].contains(&platform.as_str()));
    let files = gateway
        .flat_map(|(_, cost)| &cost.sections)
        .filter_map(|(name, bytes)| Some((*bytes, name.strip_prefix("context: ")?)));
    if let Some((bytes, file)) = files.max().filter(|(bytes, _)| *bytes > HEAVY) {
        let path = lean_text::path(
            measurement
                .facts
                .directory
                .clone()
                .unwrap_or_default()
                .join(file),
        );
        let finding = Finding::new(
            RULE,
            Severity::Warning,
            file,
            t!("context-file", path, bytes = size(bytes)),
        );
        report.add(finding.advice(t!("context-file-advice")).weight(bytes));
    }
    Ok(())
}
