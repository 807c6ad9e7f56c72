//! A config that Hermes cannot read fails open: every platform gets every default tool.

use crate::check::{Check, Verdict};

use anyhow::Result;
use lean_analysis::Input;
use lean_config::Document;
use lean_report::{Cause, Finding, Offer, Severity};
use lean_snapshot::{Need, Owner};
use lean_text::{path as shown, t};

pub(crate) const RULE: &str = "config/unparsable";
pub const CHECK: Check = Check::new("config", &[RULE], judge)
    .needs(&[Need::Measurement])
    .under_each_dialect();

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let file = input.snapshot.config_file.get()?;
    let path = input.snapshot.home.config_path();
    if let Some(error) = &file.syntax_error {
        let message = t!(
            "config-unparsable",
            line = error.line,
            column = error.column,
            reason = &error.reason
        );
        let advice = t!(
            "config-mend-line",
            path = shown(&path),
            line = error.line,
            column = error.column
        );
        verdict.add(failing_open(message).advice(advice).at(&path, error.line));
        return Ok(());
    }
    if is_ignored(input)? {
        let advice = t!(
            "config-ignored-advice",
            command = input.hermes_command(&["config", "check"])
        );
        verdict.add(
            failing_open(t!("config-ignored"))
                .advice(advice)
                .at(&path, 1),
        );
        return Ok(());
    }
    judge_tabs(input, verdict)?;
    if let Some(Owner { user, group }) = file.locked_out {
        let chown = input
            .shell
            .other_command(["chown", &format!("{user}:{group}"), &shown(&path)]);
        verdict
            .add(failing_open(t!("config-wrong-owner", owner = user)).fix(Offer::to_type(chown)));
    }
    Ok(())
}

fn finding(message: String) -> Finding {
    Finding::new(RULE, Severity::Error, "config.yaml", message).cause(Cause::Config)
}

fn failing_open(message: String) -> Finding {
    finding(message).detail(t!("config-fails-open"))
}

/// The file has settings, and Hermes's own loader got none of them. A repeated key has a finding of
/// its own.
fn is_ignored(input: Input) -> Result<bool> {
    let settings = input.snapshot.settings.get()?;
    let is_explained =
        input.dialect().yaml.rejects_duplicate_keys && !settings.document.duplicates.is_empty();
    let got_nothing = input
        .snapshot
        .measured()
        .is_some_and(|found| found.facts.has_no_config);
    if is_explained || !got_nothing {
        return Ok(false);
    }
    Ok(Document::parse(&settings.text).is_ok_and(|document| !document.root.entries().is_empty()))
}

fn judge_tabs(input: Input, verdict: &mut Verdict) -> Result<()> {
    if let Some(&line) = input.snapshot.settings.get()?.document.tab_lines.first()
        && input.dialect().yaml.gateway_rejects_tabs()
    {
        let finding = finding(t!("config-tab", line))
            .detail(t!("config-tab-effect"))
            .advice(t!("config-tab-advice"))
            .at(&input.snapshot.home.config_path(), line);
        verdict.add(finding);
    }
    Ok(())
}
