//! `disk/`: what fills the home, and its volume.

mod growth;
mod heaps;
mod volume;

use crate::check::Check;
use lean_policy::Percent;
use lean_snapshot::Heap;
use lean_text::{exact, path, t};

pub const CHECKS: &[Check] = &[volume::CHECK, growth::CHECK, heaps::CHECK];

fn has_grown(before: u64, now: u64, tolerance: Percent, least_growth: u64) -> bool {
    tolerance.overshoot(before, now).is_some() && now - before >= least_growth
}

fn heap_name(heap: &Heap) -> String {
    let name = path(&heap.shown);
    if heap.members == 1 {
        return name;
    }
    t!("heap-name", name, count = exact(heap.members))
}

/// The deepest heap in `outer` that has nearly all of its `amount`, or else itself.
fn core_of<'a>(outer: &'a Heap, heaps: &'a [Heap], amount: impl Fn(&Heap) -> u64) -> &'a Heap {
    let mut core = outer;
    for heap in heaps {
        if core.holds(heap) && amount(heap) * 4 >= amount(outer) * 3 {
            core = heap;
        }
    }
    core
}
