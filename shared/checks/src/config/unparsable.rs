//! A config that Hermes cannot read fails open: every platform gets every default tool.

use crate::{Check, Snapshot, dialects};
use anyhow::Result;
use lean_config::Document;
use lean_report::{Finding, Report, Severity};
use lean_text::t;
use std::os::unix::fs::MetadataExt;

const RULE: &str = "config/unparsable";
pub const CHECK: Check = Check {
    family: "config",
    rules: &[RULE],
    run,
};

fn finding(message: String) -> Finding {
    Finding::new(RULE, Severity::Error, "config.yaml", message).cause("config".to_owned())
}

/// The file has settings, and Hermes's own loader got none of them. A repeated key has a finding of its own.
fn is_ignored(snapshot: &Snapshot) -> Result<bool> {
    let settings = snapshot.settings()?;
    let is_explained =
        snapshot.dialect().yaml.rejects_duplicate_keys && !settings.document.duplicates.is_empty();
    if is_explained
        || !snapshot
            .measured()
            .is_some_and(|found| found.facts.has_no_config)
    {
        return Ok(false);
    }
    Ok(Document::parse(&settings.text).is_ok_and(|document| !document.root.entries().is_empty()))
}

fn judge_tabs(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if let Some(&line) = snapshot.settings()?.document.tab_lines.first()
        && snapshot.dialect().yaml.gateway_rejects_tabs()
    {
        let found = finding(t!("config-tab", line)).detail(t!("config-tab-effect"));
        report.add(
            found
                .advice(t!("config-tab-advice"))
                .at(&snapshot.home.config_path(), line),
        );
    }
    Ok(())
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let path = snapshot.home.config_path();
    if let Some(error) = snapshot.syntax_error() {
        let found = finding(t!(
            "config-unparsable",
            line = error.line,
            column = error.column,
            reason = &error.reason
        ));
        let advice = t!(
            "config-mend-line",
            path = lean_text::path(&path),
            line = error.line,
            column = error.column
        );
        report.add(
            found
                .detail(t!("config-fails-open"))
                .advice(advice)
                .at(&path, error.line),
        );
        return Ok(());
    }
    if is_ignored(snapshot)? {
        let check = snapshot.hermes_command(&["config", "check"]);
        let found = finding(t!("config-ignored")).detail(t!("config-fails-open"));
        report.add(
            found
                .advice(t!("config-ignored-advice", command = check))
                .at(&path, 1),
        );
        return Ok(());
    }
    dialects::judge(snapshot, report, judge_tabs)?;
    if let (Ok(file), Ok(home)) = (path.metadata(), snapshot.home.dir.metadata()) {
        let readable_by = if file.gid() == home.gid() {
            0o044
        } else {
            0o004
        };
        if home.uid() != 0 && file.uid() != home.uid() && file.mode() & readable_by == 0 {
            let owner = format!("{}:{}", home.uid(), home.gid());
            let chown = crate::Shell::join(["chown", &owner, &lean_text::path(&path)]);
            report.add(
                finding(t!("config-wrong-owner", owner = home.uid()))
                    .detail(t!("config-fails-open"))
                    .fix(chown),
            );
        }
    }
    Ok(())
}
