//! Adds a scheduled run to the history, and follows the lowest point since the baseline.

use crate::loss;
use crate::prompt::{Saving, baseline_for};
use crate::spend::Account;
use lean_snapshot::{
    DiskUse, History, LowestDisk, LowestPrompt, Need, Run, Settings, Snapshot, SpentMonth,
};
use std::collections::BTreeMap;

pub const NEEDS: &[Need] = &[
    Need::Measurement,
    Need::Disk,
    Need::Space,
    Need::Baseline,
    Need::Spend,
    Need::Journal,
];

/// Five years of weeks.
const MOST_RUNS: usize = 260;
/// So many runs must fit a file that is read whole.
const MOST_ROWS: usize = 20;

/// What could not be measured is left out, and counts among the gaps.
pub fn todays_run(snapshot: &Snapshot, problems: u64, gaps: u64) -> Run {
    let mut totals = BTreeMap::new();
    if let Some(measured) = snapshot.measured() {
        for (platform, cost) in &measured.figures.platforms {
            totals.insert(platform.clone(), cost.total);
        }
    }
    Run {
        time: snapshot.now,
        problems,
        gaps,
        totals,
        disk: snapshot.disk.if_readable().map(total_bytes),
        volume: snapshot
            .space
            .if_readable()
            .and_then(|space| Some(space.as_ref()?.volume)),
        spending: spending(snapshot),
    }
}

fn spending(snapshot: &Snapshot) -> Option<SpentMonth> {
    let mut month = Account::of(snapshot).ok()?.month();
    month.rows.truncate(MOST_ROWS);
    (!month.rows.is_empty()).then_some(month)
}

pub fn total_bytes(disk: &DiskUse) -> u64 {
    disk.values().map(|weight| weight.bytes).sum()
}

/// Also needs [`loss::NEEDS`].
pub fn add(history: &mut History, snapshot: &Snapshot, run: Run) {
    history.runs.push(run);
    history
        .runs
        .drain(..history.runs.len().saturating_sub(MOST_RUNS));
    // The checks have reported what keeps it from being taken.
    if let Ok(inventory) = loss::followed(snapshot) {
        history.inventory = Some(inventory);
    }
    if let Some(lowest) = lowest_disk(history, snapshot) {
        history.lowest_disk = Some(lowest);
    }
    if let Some(lowest) = lowest_prompt(history, snapshot) {
        history.lowest = Some(lowest);
    }
}

fn lowest_disk(history: &History, snapshot: &Snapshot) -> Option<LowestDisk> {
    let today = snapshot.disk.if_readable()?;
    let baseline = snapshot.baseline.if_readable()?.disk.as_ref()?;
    let mut lowest = history.lowest_disk_since(baseline).clone();
    for (name, weight) in &mut lowest {
        let now = today.get(name).copied().unwrap_or_default();
        weight.bytes = weight.bytes.min(now.bytes);
        weight.files = weight.files.min(now.files);
    }
    Some(LowestDisk {
        baseline: baseline.clone(),
        lowest,
    })
}

fn lowest_prompt(history: &History, snapshot: &Snapshot) -> Option<LowestPrompt> {
    let today = &snapshot.measured()?.figures;
    let baseline = baseline_for(snapshot, today)?;
    let mut figures = history
        .lowest_prompt_since(baseline)
        .unwrap_or(&baseline.figures)
        .clone();
    // The baseline has them, and no comparison with the lowest point reads them.
    for tool in figures.tools.values_mut() {
        tool.description.clear();
    }
    let servers = snapshot
        .settings
        .if_readable()
        .map(Settings::enabled_servers)?;
    Saving::new(&figures, today).lower(&mut figures, &servers);
    Some(LowestPrompt {
        baseline_taken: baseline.taken,
        figures,
    })
}
