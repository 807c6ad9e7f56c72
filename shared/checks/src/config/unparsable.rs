//! A config that Hermes cannot read fails open: every platform gets every default tool.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_report::{Finding, Report, Severity};
use lean_text::t;
use std::os::unix::fs::MetadataExt;

const RULE: &str = "config/unparsable";
pub const CHECK: Check = Check { family: "config", rules: &[RULE], run };

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let path = snapshot.home.config_path();
    let finding = |message| Finding::new(RULE, Severity::Error, "config.yaml", message).cause("config".to_owned());
    if let Some(error) = snapshot.syntax_error() {
        let found = finding(t!("config-unparsable", line = error.line, column = error.column, reason = &error.reason));
        let advice = t!("config-mend-line", path = lean_text::path(&path), line = error.line, column = error.column);
        report.add(found.detail(t!("config-fails-open")).advice(advice).at(&path, error.line));
        return Ok(());
    }
    if let Some(&line) = snapshot.settings()?.document.tab_lines.first() {
        report.add(
            finding(t!("config-tab", line))
                .detail(t!("config-tab-effect"))
                .advice(t!("config-tab-advice"))
                .at(&path, line),
        );
    }
    if let (Ok(file), Ok(home)) = (path.metadata(), snapshot.home.dir.metadata()) {
        let readable_by = if file.gid() == home.gid() { 0o044 } else { 0o004 };
        if home.uid() != 0 && file.uid() != home.uid() && file.mode() & readable_by == 0 {
            let owner = format!("{}:{}", home.uid(), home.gid());
            let chown = crate::Shell::join(["chown", &owner, &lean_text::path(&path)]);
            report
                .add(finding(t!("config-wrong-owner", owner = home.uid())).detail(t!("config-fails-open")).fix(chown));
        }
    }
    Ok(())
}
