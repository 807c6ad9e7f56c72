//! A tool that a repair deferred, and that has come into regular use.

use crate::check::{Check, Verdict};
use anyhow::Result;
use chrono::TimeDelta;
use lean_analysis::Input;
use lean_analysis::toolsets::idle::figures_of_a_home;
use lean_report::{Batch, Finding, Offer, Remedy, Severity};
use lean_snapshot::toolsets::current_name;
use lean_snapshot::{Cut, Need, Snapshot};
use lean_task::{Restoring, Task};
use lean_text::t;

const RULE: &str = "toolsets/deferred-in-use";
pub const CHECK: Check = Check::new("toolsets", &[RULE], judge)
    .needs(&[Need::Measurement, Need::Journal])
    .more_needs(more_needs);

const LATELY: TimeDelta = TimeDelta::days(14);
const REGULAR_DAYS: usize = 3;

struct Deferred<'a> {
    tool: &'a str,
    /// For `--restore`, which must not take it for a toolset of the same name.
    name: String,
}

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    if deferred_by_a_repair(input.snapshot)?.is_empty() {
        return Ok(Vec::new());
    }
    Ok(vec![Need::Usage])
}

fn deferred_by_a_repair(snapshot: &Snapshot) -> Result<Vec<Deferred<'_>>> {
    let mut tools = Vec::new();
    let Some(figures) = figures_of_a_home(snapshot)? else {
        return Ok(tools);
    };
    for cut in snapshot.journal.get()?.standing_cuts() {
        if let Cut::Deferral { group, tool } = cut
            && figures.defers(tool)
        {
            let name = if group == tool {
                format!("{group}:{tool}")
            } else {
                tool.clone()
            };
            tools.push(Deferred { tool, name });
        }
    }
    Ok(tools)
}

fn restoring(input: Input, names: Vec<String>) -> Offer {
    let task = Task::Restore(Restoring {
        names,
        ..Restoring::default()
    });
    input.offer(task, t!("fix-undefer"))
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let mut in_use = Vec::new();
    for deferred in deferred_by_a_repair(snapshot)? {
        if let Some(used) = snapshot.usage.get()?.tools.get(current_name(deferred.tool))
            && let days = used.days_used_since(snapshot.now - LATELY)
            && days >= REGULAR_DAYS
        {
            in_use.push((deferred, days));
        }
    }
    let all_names = Vec::from_iter(in_use.iter().map(|(deferred, _)| deferred.name.clone()));
    for (Deferred { tool, name }, days) in in_use {
        let batch = Batch {
            headline: t!("deferred-in-use-batch"),
            cause: None,
            entry: tool.to_owned(),
            remedies: vec![Remedy::Fix(restoring(input, all_names.clone()))],
        };
        let message = t!("deferred-in-use", tool, days, span = LATELY.num_days());
        verdict.add(
            Finding::new(RULE, Severity::Warning, tool, message)
                .detail(t!("deferred-in-use-cost"))
                .fix(restoring(input, vec![name]))
                .batch(batch),
        );
    }
    Ok(())
}
