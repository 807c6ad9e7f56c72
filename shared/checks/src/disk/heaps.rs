//! What has grown outside the home's known heavy parts.

use super::{core_of, growth, has_grown, heap_name};
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::disk::HUGE;
use lean_policy::Disk;
use lean_report::{Finding, Severity};
use lean_snapshot::{Heap, HeavyPart, Need, Space, SpaceBaseline};
use lean_task::BaselinePart;
use lean_text::{disk_size, path, t};
use std::path::Path;

pub const CHECK: Check =
    Check::new("disk", &[growth::RULE], judge).needs(&[Need::Space, Need::Baseline]);

/// So many that are named alike were not made by hand.
const MANY_ALIKE: u64 = 5;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(space) = snapshot.space.get()? else {
        return Ok(());
    };
    let accepted = snapshot.baseline.get()?.space.as_ref();
    let heaps = match accepted {
        Some(accepted) => grown(space, accepted, &snapshot.policy.disk),
        None => huge_and_alike(space),
    };
    for heap in heaps {
        let name = heap_name(heap);
        let bytes = disk_size(heap.weight.bytes);
        let message = match accepted.map(|accepted| accepted.heaps.get(&heap.key())) {
            Some(Some(&before)) => t!("disk-growth", name, bytes, before = disk_size(before)),
            Some(None) => t!("heap-new", name, bytes),
            None => t!("disk-huge", name, bytes),
        };
        let advice = if heap.members >= MANY_ALIKE {
            t!("heap-copies-advice")
        } else {
            t!("heap-advice")
        };
        verdict.add(
            Finding::new(
                growth::RULE,
                Severity::Warning,
                path(&heap.pattern),
                message,
            )
            .advice(advice)
            .keep(input.offer_baseline(BaselinePart::Disk))
            .weight(heap.weight.bytes),
        );
    }
    Ok(())
}

/// None of them holds another.
fn grown<'a>(space: &'a Space, accepted: &SpaceBaseline, limits: &Disk) -> Vec<&'a Heap> {
    let least_growth = limits.min_growth.bytes();
    let unlisted = Heap::least_bytes(accepted.home_bytes);
    let before = |heap: &Heap| accepted.heaps.get(&heap.key()).copied().unwrap_or(unlisted);
    let mut outermost: Vec<&Heap> = Vec::new();
    for heap in &space.heaps {
        if has_grown(
            before(heap),
            heap.weight.bytes,
            limits.tolerance,
            least_growth,
        ) && !has_own_rule(heap)
            && !outermost.iter().any(|outer| outer.holds(heap))
        {
            outermost.push(heap);
        }
    }
    let growth = |heap: &Heap| heap.weight.bytes.saturating_sub(before(heap));
    let cores = outermost
        .into_iter()
        .map(|outer| core_of(outer, &space.heaps, growth));
    cores
        .filter(|core| !was_moved(core, space, accepted))
        .collect()
}

/// Something of its size has gone from another place.
fn was_moved(heap: &Heap, space: &Space, accepted: &SpaceBaseline) -> bool {
    let bytes = heap.weight.bytes;
    accepted.heaps.iter().any(|(key, before)| {
        before.abs_diff(bytes) <= bytes / 100
            && !space.heaps.iter().any(|today| today.key() == *key)
    })
}

fn huge_and_alike(space: &Space) -> Vec<&Heap> {
    let mut heaps = Vec::from_iter(&space.heaps);
    heaps.retain(|heap| {
        heap.members >= MANY_ALIKE && heap.weight.bytes >= HUGE && !has_own_rule(heap)
    });
    heaps
}

/// Or holds something that has.
fn has_own_rule(heap: &Heap) -> bool {
    let is_log = heap.pattern.starts_with("logs") && heap.members < MANY_ALIKE;
    let is_foreign = Space::NOT_THE_HOMES
        .iter()
        .any(|folder| heap.pattern.starts_with(folder));
    let mut known = HeavyPart::ALL.iter().flat_map(|part| part.paths());
    let is_known = known
        .any(|part| heap.pattern.starts_with(part) || Path::new(part).starts_with(&heap.pattern));
    is_log || is_foreign || is_known
}
