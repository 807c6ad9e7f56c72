//! A config that has gone since the baseline. Hermes runs on without it, with no model and every default tool.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_report::{Finding, Report, Severity};
use lean_text::t;

const RULE: &str = "config/emptied";
pub const CHECK: Check = Check {
    family: "config",
    rules: &[RULE],
    run,
};

pub(crate) fn has_settings(snapshot: &Snapshot) -> bool {
    snapshot
        .settings()
        .is_ok_and(|settings| !settings.document.root.entries().is_empty())
}

pub(crate) fn is_emptied(snapshot: &Snapshot) -> bool {
    let had_settings = snapshot.baseline().is_ok_and(|baseline| {
        baseline
            .prompt
            .as_ref()
            .is_some_and(|prompt| prompt.had_settings)
    });
    had_settings
        && snapshot
            .settings()
            .is_ok_and(|settings| settings.text.trim().is_empty())
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if is_emptied(snapshot) {
        let finding = Finding::new(RULE, Severity::Error, "config.yaml", t!("config-emptied"))
            .advice(t!("config-emptied-advice"));
        report.add(
            finding
                .keep(snapshot.command("prompt-size", &["--update-baseline"]))
                .cause("config".to_owned()),
        );
    }
    Ok(())
}
