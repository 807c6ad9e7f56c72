//! Tools that are described in every request and never called.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::prompt::group_label;
use lean_analysis::toolsets::idle::{self, Idle, RULE};
use lean_analysis::{Input, Tool};
use lean_report::{Batch, Cause, Finding, Remedy, Severity};
use lean_snapshot::Need;
use lean_text::{size, t};

pub const CHECK: Check = Check::new("toolsets", &[RULE], judge)
    .needs(&[Need::Measurement])
    .more_needs(idle::needs);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let found = idle::find(input)?;
    for idle in &found {
        verdict.add(finding(input, idle)?.batch(batch(input, idle, &found)?));
    }
    Ok(())
}

fn drop_idle_command(input: Input) -> String {
    input.command(Tool::ToolsetsSync, &["--drop-idle", "--apply"])
}

fn finding(input: Input, idle: &Idle) -> Result<Finding> {
    let subject = idle.group.name();
    let name = group_label(&idle.group);
    let bytes = size(idle.bytes);
    let count = idle.tools.len();
    let message = if idle.is_partial {
        t!("idle-tools", name, bytes, count)
    } else {
        t!("idle", name, bytes, count)
    };
    let conversations = input.snapshot.usage.get()?.conversations;
    let mut finding = Finding::new(
        RULE,
        Severity::warning_if(idle.is_certain),
        subject,
        message,
    )
    .detail(t!(
        "idle-history",
        days = input.days_of_history()?,
        conversations
    ))
    .weight(idle.bytes)
    .symptom_of(Cause::Weight(subject.to_owned()));
    if !idle.is_certain {
        finding = finding.detail(t!("idle-unsure"));
    }
    if !idle.is_partial {
        finding = finding.fix(input.command(Tool::ToolsetsSync, &["--drop", subject, "--apply"]));
    } else if idle.is_certain {
        finding = finding.fix(drop_idle_command(input));
    }
    Ok(finding)
}

/// The warnings make one item, and the notes another.
fn batch(input: Input, idle: &Idle, all: &[Idle]) -> Result<Batch> {
    let name = idle.group.name();
    let bytes = size(idle.bytes);
    let entry = if idle.is_partial {
        t!("idle-tools-entry", name, bytes, count = idle.tools.len())
    } else {
        format!("{name} {bytes}")
    };
    let is_reported = idle.is_reported(input);
    let alike = all
        .iter()
        .filter(|other| other.is_reported(input) == is_reported);
    let total = size(alike.map(|other| other.bytes).sum());
    let days = input.days_of_history()?;
    if is_reported {
        Ok(Batch {
            headline: t!("idle-batch", total, days),
            entry,
            remedies: vec![Remedy::Fix(drop_idle_command(input))],
        })
    } else {
        Ok(Batch {
            headline: t!("idle-batch-note", total, days),
            entry,
            remedies: Vec::new(),
        })
    }
}
