//! `logs/`: what is broken, what is by design, and what fills the disk.

mod broken;
mod mcp_cause;
mod picture;
pub(crate) mod read;
mod size;
mod unknown;

pub use read::Options;
pub use unknown::{LogsBaseline, update_baseline};

use crate::{Check, Draft};
use lean_logs::{Clock, Tally};
use lean_text::{exact, t};

pub const CHECKS: &[Check] = &[broken::CHECK, unknown::CHECK, size::CHECK, picture::CHECK];

/// What `log-inspect --apply` does: the fixes that are picked by name, or else the trims.
pub fn repair(draft: &mut Draft, fixes: &[String], keep_tail: Option<u64>) -> anyhow::Result<()> {
    if fixes.is_empty() {
        return size::plan(draft, keep_tail);
    }
    let names = draft.snapshot.settings()?.split_names(fixes);
    names
        .iter()
        .try_for_each(|name| broken::switch_off(draft, name))
}

fn how_often(tally: &Tally) -> String {
    let (count, times) = (tally.count, exact(tally.count));
    match tally.span {
        Some((_, last)) => t!(
            "log-times-until",
            count,
            times,
            time = lean_home::local_time(Clock::time(last))
        ),
        None => t!("log-times", count, times),
    }
}
