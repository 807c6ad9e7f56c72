//! `logs/`: what is broken, what is by design, and what fills the disk.

mod broken;
mod mcp_cause;
pub(crate) mod ongoing;
mod partial;
mod size;
mod unknown;

use crate::check::Check;
use lean_snapshot::{Clock, Tally, local_time};
use lean_text::{exact, t};

pub const CHECKS: &[Check] = &[broken::CHECK, unknown::CHECK, size::CHECK, partial::CHECK];

fn how_often(tally: &Tally) -> String {
    let count = tally.count;
    let times = exact(count);
    match tally.span {
        Some((_, last)) => t!(
            "log-times-until",
            count,
            times,
            time = local_time(Clock::time(last))
        ),
        None => t!("log-times", count, times),
    }
}
