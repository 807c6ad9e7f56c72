//! A large AGENTS.md in the gateway's folder enters every chat, usually by accident.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Finding, Severity};
use lean_snapshot::{Need, Section};
use lean_text::{size, t};
use std::collections::BTreeMap;

const RULE: &str = "prompt/context-file";
pub const CHECK: Check = Check::new("prompt", &[RULE], judge).needs(&[Need::Measurement]);

/// About as much as all of Hermes's own instructions.
const HEAVY: u64 = 12_000;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Some(measurement) = input.snapshot.measurement.get()? else {
        return Ok(());
    };
    let mut files = Vec::new();
    let mut bytes_by_platform = BTreeMap::new();
    for (platform, cost) in &measurement.figures.platforms {
        // There the user has chosen the folder.
        if platform == "cli" || platform == "request" {
            continue;
        }
        for (section, &bytes) in &cost.sections {
            if let Section::Context(file) = Section::of(section)
                && bytes > HEAVY
            {
                files.push((bytes, file));
                *bytes_by_platform.entry(platform.clone()).or_default() += bytes;
            }
        }
    }
    if let Some((bytes, file)) = files.into_iter().max() {
        let dir = measurement.facts.directory.clone().unwrap_or_default();
        let message = t!(
            "context-file",
            path = lean_text::path(dir.join(file)),
            bytes = size(bytes)
        );
        verdict.add(
            Finding::new(RULE, Severity::Warning, file, message)
                .advice(t!("context-file-advice"))
                .weight(bytes)
                .bytes_by_platform(bytes_by_platform),
        );
    }
    Ok(())
}
