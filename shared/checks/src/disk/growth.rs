//! The home's heavy parts against the baseline, with what prunes each.

use super::{core_of, has_grown, heap_name};
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::disk::{HUGE, pruning_advice};
use lean_policy::Disk;
use lean_report::{Finding, Severity};
use lean_snapshot::{DiskUse, HeavyPart, Need, Snapshot, Weight};
use lean_task::BaselinePart;
use lean_text::{disk_size, exact, t};

pub const RULE: &str = "disk/growth";
pub const CHECK: Check = Check::new("disk", &[RULE], judge).needs(&[
    Need::Disk,
    Need::Space,
    Need::Baseline,
    Need::History,
]);

/// Small files cost a NAS more than their bytes say.
const MANY_FILES: u64 = 1000;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let today = snapshot.disk.get()?;
    let mut accepted = snapshot.baseline.get()?.disk.as_ref();
    match snapshot.history.get() {
        Ok(history) => accepted = accepted.map(|baseline| history.lowest_disk_since(baseline)),
        Err(cause) => verdict.gap("history", cause.to_string()),
    }
    for part in HeavyPart::ALL {
        if let Some(&now) = today.get(part.name())
            && let Some(message) = growth(part, now, accepted, &snapshot.policy.disk)
        {
            let finding = Finding::new(RULE, Severity::Warning, part.name(), message)
                .details(like_named_core(snapshot, part))
                .advice(pruning_advice(part))
                .keep(input.offer_baseline(BaselinePart::Disk))
                .weight(now.bytes);
            verdict.add(finding);
        }
    }
    Ok(())
}

fn like_named_core(snapshot: &Snapshot, part: HeavyPart) -> Option<String> {
    let heaps = &snapshot.space.if_readable()?.as_ref()?.heaps;
    let outer = heaps
        .iter()
        .find(|heap| heap.pattern.as_os_str() == part.name())?;
    let core = core_of(outer, heaps, |heap| heap.weight.bytes);
    (core.members > 1).then(|| t!("heap-core", name = heap_name(core)))
}

fn growth(
    part: HeavyPart,
    now: Weight,
    accepted: Option<&DiskUse>,
    limits: &Disk,
) -> Option<String> {
    let name = part.name();
    let bytes = disk_size(now.bytes);
    let Some(accepted) = accepted else {
        return if now.bytes >= HUGE {
            Some(t!("disk-huge", name, bytes))
        } else {
            None
        };
    };
    let before = accepted.get(name).copied().unwrap_or_default();
    if has_grown(
        before.bytes,
        now.bytes,
        limits.tolerance,
        limits.min_growth.bytes(),
    ) {
        return Some(t!(
            "disk-growth",
            name,
            bytes,
            before = disk_size(before.bytes)
        ));
    }
    if part == HeavyPart::CronOutput
        && has_grown(before.files, now.files, limits.tolerance, MANY_FILES)
    {
        return Some(t!(
            "disk-files",
            name,
            files = exact(now.files),
            before = exact(before.files)
        ));
    }
    None
}
