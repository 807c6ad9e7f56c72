//! Tools that are described in every request and never called.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::prompt::group_label;
use lean_analysis::toolsets::deferral::{self, Way};
use lean_analysis::toolsets::idle::{self, Idle, RULE};
use lean_analysis::{Input, Tool};
use lean_report::{Batch, Cause, Finding, Remedy, Severity};
use lean_snapshot::{Names, Need};
use lean_text::{size, t};

pub const CHECK: Check = Check::new("toolsets", &[RULE], judge)
    .needs(&[Need::Measurement])
    .more_needs(more_needs);

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    let mut needs = idle::needs(input)?;
    if !needs.is_empty() && matches!(deferral::way(*input), Ok(Way::List { .. })) {
        needs.extend(deferral::NEEDS);
    }
    Ok(needs)
}

/// What `--defer-idle` would do.
#[derive(Default)]
struct Deferral {
    tools: Names,
    explanation: String,
}

impl Deferral {
    fn of(input: Input) -> Result<Self> {
        let Some(figures) = idle::figures_of_a_home(input.snapshot)? else {
            return Ok(Self::default());
        };
        // Where nothing can be deferred, dropping is offered alone.
        let Ok(way) = deferral::way(input) else {
            return Ok(Self::default());
        };
        if input.snapshot.usage.get()?.tools.is_empty() {
            return Ok(Self::default());
        }
        let explanation = match way {
            Way::List { .. } => t!("defer-explained"),
            Way::Switch => t!("defer-explained-mcp"),
        };
        Ok(Self {
            tools: deferral::candidates(input, figures, way)?,
            explanation,
        })
    }

    fn covers(&self, idle: &Idle) -> bool {
        !idle.is_deferred && !self.tools.is_disjoint(&idle.tools)
    }

    fn remedies(&self, input: Input) -> [Remedy; 2] {
        let command = input.command(Tool::ToolsetsSync, &["--defer-idle", "--apply"]);
        [
            Remedy::Fix(command),
            Remedy::Advice(self.explanation.clone()),
        ]
    }
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let found = idle::find(input)?;
    if found.is_empty() {
        return Ok(());
    }
    let deferral = Deferral::of(input)?;
    for idle in &found {
        let batch = batch(input, idle, &found, &deferral)?;
        verdict.add(finding(input, idle, &deferral)?.batch(batch));
    }
    Ok(())
}

fn drop_idle_command(input: Input) -> String {
    input.command(Tool::ToolsetsSync, &["--drop-idle", "--apply"])
}

fn finding(input: Input, idle: &Idle, deferral: &Deferral) -> Result<Finding> {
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
    let severity = Severity::warning_if(idle.is_certain && !idle.is_deferred);
    let mut finding = Finding::new(RULE, severity, subject, message)
        .detail(t!(
            "idle-history",
            days = input.days_of_history()?,
            conversations
        ))
        .weight(idle.bytes)
        .bytes_by_platform(idle.bytes_by_platform.clone())
        .symptom_of(Cause::Weight(subject.to_owned()));
    if !idle.is_certain {
        finding = finding.detail(t!("idle-unsure"));
    }
    let drop = if !idle.is_partial {
        Some(input.command(Tool::ToolsetsSync, &["--drop", subject, "--apply"]))
    } else if idle.is_certain {
        Some(drop_idle_command(input))
    } else {
        None
    };
    if deferral.covers(idle) {
        finding = finding.remedies(deferral.remedies(input));
        if let Some(command) = drop {
            finding = finding.advice(t!("or-drop", command));
        }
    } else if let Some(command) = drop {
        finding = finding.fix(command);
    }
    Ok(finding)
}

/// The warnings make one item, and the notes another.
fn batch(input: Input, idle: &Idle, all: &[Idle], deferral: &Deferral) -> Result<Batch> {
    let name = idle.group.name();
    let bytes = size(idle.bytes);
    let entry = if idle.is_partial {
        t!("idle-tools-entry", name, bytes, count = idle.tools.len())
    } else {
        format!("{name} {bytes}")
    };
    let is_reported = idle.is_reported(input);
    let mut alike: Vec<&Idle> = all.iter().collect();
    alike.retain(|other| other.is_reported(input) == is_reported);
    let total = size(alike.iter().map(|other| other.bytes).sum());
    let days = input.days_of_history()?;
    if is_reported {
        Ok(Batch {
            headline: t!("idle-batch", total, days),
            cause: None,
            entry,
            remedies: remedies_for_all(input, &alike, deferral),
        })
    } else {
        Ok(Batch {
            headline: t!("idle-batch-note", total, days),
            cause: None,
            entry,
            remedies: Vec::new(),
        })
    }
}

fn remedies_for_all(input: Input, all: &[&Idle], deferral: &Deferral) -> Vec<Remedy> {
    let command = drop_idle_command(input);
    if !all.iter().any(|idle| deferral.covers(idle)) {
        return vec![Remedy::Fix(command)];
    }
    let mut remedies = Vec::from(deferral.remedies(input));
    let mut arguments = Vec::new();
    for idle in all {
        if !deferral.covers(idle) && !idle.is_partial {
            arguments.extend(["--drop", idle.group.name()]);
        }
    }
    if !arguments.is_empty() {
        arguments.push("--apply");
        remedies.push(Remedy::Fix(input.command(Tool::ToolsetsSync, &arguments)));
    }
    remedies.push(Remedy::Advice(t!("or-drop", command)));
    remedies
}
