//! Of two keys with one name Hermes takes the last, without a word.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_report::{Finding, Report, Severity};
use lean_text::t;

const RULE: &str = "config/duplicate-key";
pub const CHECK: Check = Check { family: "config", rules: &[RULE], run };

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    for twice in &snapshot.settings()?.document.duplicates {
        let key = twice.path.join(".");
        let message = t!("duplicate-key", key = &key, first = twice.ignored_line, second = twice.line);
        let finding = Finding::new(RULE, Severity::Warning, &key, message).cause(format!("key:{key}"));
        let advice = t!("duplicate-key-advice", first = twice.ignored_line);
        report.add(finding.advice(advice).at(&snapshot.home.config_path(), twice.line));
    }
    Ok(())
}
