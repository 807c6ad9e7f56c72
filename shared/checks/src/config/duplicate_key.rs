//! Of two keys with one name Hermes takes the last, without a word. Later releases reject the whole file.

use crate::{Check, Snapshot, dialects};
use anyhow::Result;
use lean_report::{Finding, Report, Severity};
use lean_text::t;

const RULE: &str = "config/duplicate-key";
pub const CHECK: Check = Check {
    family: "config",
    rules: &[RULE],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    dialects::judge(snapshot, report, judge)
}

fn judge(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let document = &snapshot.settings()?.document;
    for twice in &document.duplicates {
        let key = twice.path.join(".");
        let message = t!(
            "duplicate-key",
            key = &key,
            first = twice.ignored_line,
            second = twice.line
        );
        let finding = if snapshot.dialect().yaml.rejects_duplicate_keys {
            Finding::new(RULE, Severity::Error, &key, message)
                .advice(t!("duplicate-key-rejected"))
                .cause("config".to_owned())
        } else if document.root.entry(&twice.path[0]).is_none() {
            // The section has no bearing on what the agent sends.
            continue;
        } else {
            let advice = t!("duplicate-key-advice", first = twice.ignored_line);
            Finding::new(RULE, Severity::Warning, &key, message)
                .advice(advice)
                .cause(format!("key:{key}"))
        };
        report.add(finding.at(&snapshot.home.config_path(), twice.line));
    }
    Ok(())
}
