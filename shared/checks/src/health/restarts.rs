//! A gateway that keeps starting anew, and so loses what it was doing each time.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::{Clock, Need, Seconds, local_time};
use lean_text::{exact, t};

const RULE: &str = "gateway/restarts";
pub const CHECK: Check = Check::new("gateway", &[RULE], judge).needs(&[Need::Logs]);

const TOLD_TO_STOP: &str = "Received SIGTERM";
/// So many starts within so long are a loop, and more than somebody makes while setting things up.
const LOOPS: [(usize, Seconds); 2] = [(10, 9 * 60), (24, DAY)];
const DAY: Seconds = 24 * 3600;

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let digest = &snapshot.logs.get()?.digest;
    let mut starts = Vec::from_iter(digest.starts.iter().copied());
    // A loop that ended before is over.
    starts.retain(|start| Clock::seconds(snapshot.now) - start <= DAY);
    let is_loop = LOOPS.iter().any(|&(count, span)| {
        starts
            .windows(count)
            .any(|run| run[count - 1] - run[0] <= span)
    });
    if !is_loop {
        return Ok(());
    }
    let mut stops = 0;
    for group in &digest.groups {
        if group.template.contains(TOLD_TO_STOP) {
            stops += group.tally.count;
        }
    }
    let advice = if stops * 2 >= digest.starts.len() as u64 {
        t!("restarts-stopped")
    } else {
        t!("restarts-crashed")
    };
    let message = t!(
        "restarts",
        count = exact(starts.len() as u64),
        since = local_time(Clock::time(starts[0]))
    );
    verdict.add(
        Finding::new(RULE, Severity::Error, "gateway", message)
            .detail(t!(
                "restarts-last",
                time = local_time(Clock::time(starts[starts.len() - 1]))
            ))
            .advice(advice)
            .cause(Cause::Gateway),
    );
    Ok(())
}
