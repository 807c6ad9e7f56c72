//! Tools that are described in every request and never called.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::prompt::group_label;
use lean_analysis::toolsets::deferral::{self, Way};
use lean_analysis::toolsets::idle::{self, Idle, RULE};
use lean_report::{Batch, Cause, Finding, Offer, Remedy, Severity};
use lean_snapshot::{Names, Need};
use lean_task::Task;
use lean_text::{list, size, t};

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
        [
            Remedy::Fix(input.offer(Task::DeferIdle, t!("fix-defer"))),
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

fn dropping_all(input: Input) -> Offer {
    input.offer(Task::drop_idle(), t!("fix-drop-idle"))
}

fn dropping(input: Input, names: &[&str]) -> Offer {
    input.offer(Task::drop(names, &[]), t!("fix-drop", names = list(names)))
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
        .background(t!(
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
        Some(dropping(input, &[subject]))
    } else if idle.is_certain {
        Some(dropping_all(input))
    } else {
        None
    };
    if deferral.covers(idle) {
        finding = finding.remedies(deferral.remedies(input));
        if let Some(offer) = drop {
            finding = finding.advice(t!("or-drop", command = offer.command));
        }
    } else if let Some(offer) = drop {
        finding = finding.fix(offer);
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
    let drop_all = dropping_all(input);
    if !all.iter().any(|idle| deferral.covers(idle)) {
        return vec![Remedy::Fix(drop_all)];
    }
    let mut remedies = Vec::from(deferral.remedies(input));
    let mut undeferred = Vec::new();
    for idle in all {
        if !deferral.covers(idle) && !idle.is_partial {
            undeferred.push(idle.group.name());
        }
    }
    if !undeferred.is_empty() {
        remedies.push(Remedy::Fix(dropping(input, &undeferred)));
    }
    remedies.push(Remedy::Advice(t!("or-drop", command = drop_all.command)));
    remedies
}
