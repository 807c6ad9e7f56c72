//! Trims large logs, and switches off what only fills them.

use crate::builder::PlanBuilder;
use crate::plan::{Plan, TakesEffect};
use crate::toolsets::drop_everywhere;
use anyhow::{Result, bail};
use lean_analysis::Input;
use lean_analysis::logs::{Keeper, SIZE_RULE, keeper};
use lean_snapshot::{Concern, Entry, Logs};
use lean_store::Step;
use lean_text::{disk_size, list, t};
use std::collections::BTreeMap;

pub(crate) fn trim(
    input: Input,
    plan: &mut Plan,
    only: Option<&str>,
    keep_tail: Option<u64>,
) -> Result<()> {
    for log in input.snapshot.oversized_logs.get()? {
        let file = &log.name;
        if only.is_some_and(|meant| meant != file) {
            continue;
        }
        if keeper(input.snapshot, log) != Keeper::Nobody || input.accepts(SIZE_RULE, file) {
            continue;
        }
        plan.summary.push(match keep_tail {
            Some(kept) if kept < log.bytes => t!(
                "log-trims-losing",
                file,
                kept = disk_size(kept),
                lost = disk_size(log.bytes - kept)
            ),
            _ => t!("log-trims", file, bytes = disk_size(log.bytes)),
        });
        plan.steps.push(Step::Trim {
            path: log.path.clone(),
            keep_tail,
        });
    }
    Ok(())
}

pub(crate) fn switch_off(builder: &mut PlanBuilder, names: &[String]) -> Result<()> {
    let snapshot = builder.input.snapshot;
    let names = snapshot.settings.get()?.split_names(names);
    let logs = snapshot.logs.get()?;
    let logged = switchable(logs);
    for name in &names {
        // A feature can be switched off by its name before it has logged anything.
        let by_name = logs
            .catalogue
            .iter()
            .find(|entry| entry.name.as_ref() == Some(name));
        let entry = logged.get(name).copied().or(by_name);
        let Some(path) = entry.and_then(|entry| entry.switch_path(name)) else {
            bail!(t!("no-such-fix", name, names = list(logged.keys())));
        };
        let is_server = entry.is_some_and(|entry| entry.concerns == Some(Concern::McpServer));
        if !is_server {
            let path: Vec<_> = path.iter().map(String::as_str).collect();
            builder.set(&path, false, TakesEffect::NextMessage)?;
        } else if builder.settings.server(name).is_some() {
            drop_everywhere(builder, name)?;
        }
    }
    Ok(())
}

/// By subject, the first entry that was logged for it and has a switch.
fn switchable(logs: &Logs) -> BTreeMap<&String, &Entry> {
    let mut entries = BTreeMap::new();
    for incident in &logs.digest.incidents {
        let entry = &logs.catalogue[incident.entry];
        if entry.switch.is_some() {
            entries.entry(&incident.subject).or_insert(entry);
        }
    }
    entries
}
