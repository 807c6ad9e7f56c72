//! A gateway that keeps starting anew, and so loses what it was doing each time.

use crate::check::{Check, Verdict};
use crate::logs::ongoing::{gateway_starts, tally_of};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::{Clock, Need, Seconds, local_time};
use lean_text::{exact, t};

const RULE: &str = "gateway/restarts";
pub const CHECK: Check = Check::new("gateway", &[RULE], judge).needs(&[Need::Logs]);

const TOLD_TO_STOP: &str = "Received SIGTERM";
/// More than somebody makes by hand while setting things up.
const MANY: u64 = 40;
/// So many are a loop if they come this fast.
const SEVERAL: u64 = 10;
const FAST: Seconds = 60;
/// A loop that ended longer ago than this is over.
const LATELY: Seconds = 24 * 3600;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let digest = &snapshot.logs.get()?.digest;
    let starts = gateway_starts(digest);
    let Some((first, last)) = starts.span else {
        return Ok(());
    };
    let is_fast = starts.count >= SEVERAL && last - first <= FAST * (starts.count - 1) as Seconds;
    if !(starts.count >= MANY || is_fast) || Clock::seconds(snapshot.now) - last > LATELY {
        return Ok(());
    }
    let advice = if tally_of(digest, TOLD_TO_STOP).count * 2 >= starts.count {
        t!("restarts-stopped")
    } else {
        t!("restarts-crashed")
    };
    let message = t!(
        "restarts",
        count = exact(starts.count),
        since = local_time(Clock::time(first))
    );
    verdict.add(
        Finding::new(RULE, Severity::Error, "gateway", message)
            .detail(t!("restarts-last", time = local_time(Clock::time(last))))
            .advice(advice)
            .cause(Cause::Gateway),
    );
    Ok(())
}
