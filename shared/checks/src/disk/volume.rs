//! A volume that is full, or soon will be.

use super::{core_of, heap_name};
use crate::check::{Check, Verdict};
use anyhow::Result;
use chrono::TimeDelta;
use lean_analysis::Input;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::{Heap, Need, Snapshot, Space, Time, Volume, local_day};
use lean_text::{disk_size, exact, percent, t};
use std::cmp::Reverse;

const RULE: &str = "disk/full";
pub const CHECK: Check =
    Check::new("disk", &[RULE], judge).needs(&[Need::Space, Need::Baseline, Need::History]);

/// Below this and a tenth of the volume. A tenth of a NAS alone is room for years.
const LITTLE_ROOM: u64 = 2 << 30;
/// Below this, an update or a day's logs fill it.
const NO_ROOM: u64 = 50 << 20;
const FEW_FILES: u64 = 1000;
/// Time for three more reports.
const SOON_DAYS: u64 = 21;
/// The pace is the slowest over any time within these, so that one download is none.
const PACE_SPANS: std::ops::RangeInclusive<TimeDelta> = TimeDelta::days(3)..=TimeDelta::weeks(5);
const MOST_FILLERS: usize = 3;

struct Pace {
    since: Time,
    bytes_a_day: u64,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let Some(space) = input.snapshot.space.get()? else {
        return Ok(());
    };
    let Volume { total, free } = space.volume;
    let pace = pace(input.snapshot, space.volume)?;
    let mut fillers = fillers_by_bytes(space);
    let mut severity = Severity::Warning;
    let message = if free < LITTLE_ROOM && free * 10 < total {
        if free < NO_ROOM {
            severity = Severity::Error;
        }
        let share = percent(total - free, total);
        t!(
            "volume-full",
            share,
            free = disk_size(free),
            total = disk_size(total)
        )
    } else if let Some(count) = space.files_left.filter(|count| *count < FEW_FILES) {
        fillers = fillers_by_files(space);
        t!("volume-no-inodes", count = exact(count))
    } else if let Some(pace) = &pace
        && free / pace.bytes_a_day <= SOON_DAYS
    {
        let days = (free / pace.bytes_a_day).max(1);
        t!(
            "volume-filling",
            days,
            free = disk_size(free),
            total = disk_size(total)
        )
    } else {
        return Ok(());
    };
    let mut finding = Finding::new(RULE, severity, "volume", message);
    if let Some(Pace { since, bytes_a_day }) = pace {
        let day = local_day(since).to_string();
        finding = finding.detail(t!("volume-pace", bytes = disk_size(bytes_a_day), day));
    }
    verdict.add(
        finding
            .details(fillers)
            .advice(t!("volume-advice"))
            .cause(Cause::Disk),
    );
    Ok(())
}

/// A volume of another size has been enlarged, or is another machine's. That of ZFS varies a little.
fn pace(snapshot: &Snapshot, today: Volume) -> Result<Option<Pace>> {
    let mut earlier = Vec::new();
    if let Some(accepted) = &snapshot.baseline.get()?.space {
        earlier.push((accepted.taken, accepted.volume));
    }
    if let Some(history) = snapshot.history.if_readable() {
        earlier.extend(
            history
                .runs
                .iter()
                .filter_map(|run| Some((run.time, run.volume?))),
        );
    }
    earlier.retain(|(time, volume)| {
        volume.total.abs_diff(today.total) <= today.total / 20
            && PACE_SPANS.contains(&(snapshot.now - *time))
    });
    let paces = earlier.into_iter().map(|(since, volume)| Pace {
        since,
        bytes_a_day: volume.free.saturating_sub(today.free) * 24
            / (snapshot.now - since).num_hours() as u64,
    });
    let slowest = paces.min_by_key(|pace| pace.bytes_a_day);
    Ok(slowest.filter(|pace| pace.bytes_a_day > 0))
}

/// The cores of the largest things at the top of the home.
fn largest(space: &Space, amount: fn(&Heap) -> u64) -> Vec<&Heap> {
    let mut at_top = Vec::from_iter(&space.heaps);
    at_top.retain(|heap| heap.pattern.iter().count() == 1);
    at_top.sort_by_key(|heap| Reverse(amount(heap)));
    at_top.truncate(MOST_FILLERS);
    at_top
        .into_iter()
        .map(|outer| core_of(outer, &space.heaps, amount))
        .collect()
}

fn fillers_by_bytes(space: &Space) -> Vec<String> {
    let mut lines = Vec::new();
    for heap in largest(space, |heap| heap.weight.bytes) {
        lines.push(t!(
            "volume-filler",
            name = heap_name(heap),
            bytes = disk_size(heap.weight.bytes)
        ));
    }
    if space.home_bytes * 2 < space.volume.total - space.volume.free {
        lines.push(t!("volume-not-ours", bytes = disk_size(space.home_bytes)));
    }
    lines
}

fn fillers_by_files(space: &Space) -> Vec<String> {
    let line = |heap: &Heap| {
        t!(
            "volume-filler-files",
            name = heap_name(heap),
            files = exact(heap.weight.files)
        )
    };
    largest(space, |heap| heap.weight.files)
        .into_iter()
        .map(line)
        .collect()
}
