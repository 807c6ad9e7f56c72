//! Of two keys with one name Hermes takes the last, without a word. Later releases reject the whole
//! file.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::Need;
use lean_text::t;

const RULE: &str = "config/duplicate-key";
pub const CHECK: Check = Check::new("config", &[RULE], judge)
    .needs(&[Need::Measurement])
    .under_each_dialect();

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let document = &input.snapshot.settings.get()?.document;
    for twice in &document.duplicates {
        let key = twice.path.join(".");
        let message = t!(
            "duplicate-key",
            key = &key,
            first = twice.ignored_line,
            second = twice.line
        );
        let finding = if input.dialect().yaml.rejects_duplicate_keys {
            Finding::new(RULE, Severity::Error, &key, message)
                .advice(t!("duplicate-key-rejected"))
                .cause(Cause::Config)
        } else if document.root.entry(&twice.path[0]).is_none() {
            // The section has no bearing on what the agent sends.
            continue;
        } else {
            let advice = t!("duplicate-key-advice", first = twice.ignored_line);
            Finding::new(RULE, Severity::Warning, &key, message)
                .advice(advice)
                .cause(Cause::Key(key))
        };
        verdict.add(finding.at(&input.snapshot.home.config_path(), twice.line));
    }
    Ok(())
}
