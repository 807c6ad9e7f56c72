//! Whether the gateway runs, and has what is on disk.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::{Gateway, Need, Time, local_time};
use lean_text::t;

const NOT_LIVE: &str = "toolsets/not-live";
const STALE: &str = "gateway/stale";
pub const CHECK: Check =
    Check::new("gateway", &[NOT_LIVE, STALE], judge).needs(&[Need::GatewayState]);

/// A start time is derived from the boot time, which is only good to a second or two.
const START_TIME_ERROR_SECONDS: i64 = 2;

/// Whether a gateway that started then cannot have a change of that time.
pub fn predates(started: Time, changed: Time) -> bool {
    (changed - started).num_seconds() > START_TIME_ERROR_SECONDS
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    match input.snapshot.gateway.get()? {
        Gateway::NeverRan => {}
        Gateway::Stopped => verdict.add(stale(Severity::Note, t!("gateway-stopped"))),
        Gateway::Died { last_seen } => {
            let mut finding =
                stale(Severity::Warning, t!("gateway-died")).advice(input.start_advice());
            if let Some(time) = last_seen {
                finding = finding.detail(t!("gateway-last-seen", time = local_time(*time)));
            }
            verdict.add(finding);
        }
        Gateway::FailedToStart { reason } => verdict.add(
            stale(Severity::Error, t!("gateway-failed-to-start"))
                .details(reason.as_deref().map(|reason| input.mask_foreign(reason)))
                .advice(t!("disconnected-given-up"))
                .advice(input.start_advice()),
        ),
        Gateway::Running(running) => {
            if let Some(started) = running.started {
                changes_since(started, input, verdict)?;
            }
        }
    }
    Ok(())
}

fn changes_since(started: Time, input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    if let Some(changed) = *snapshot.gateway_code_changed.get()?
        && predates(started, changed)
    {
        let message = t!(
            "gateway-old",
            started = local_time(started),
            changed = local_time(changed)
        );
        verdict.add(stale(Severity::Warning, message).advice(input.restart_advice()));
    }
    let pending = snapshot.pending.get()?;
    if let Some(changed) = pending.restart
        && changed > started
    {
        verdict.add(not_live(changed).advice(input.restart_advice()));
    } else if let Some(changed) = pending.reload_mcp
        && changed > started
        && !*snapshot.has_reloaded_mcp.get()?
    {
        verdict.add(not_live(changed).advice(t!("live-reload-mcp")));
    }
    Ok(())
}

fn stale(severity: Severity, message: String) -> Finding {
    Finding::new(STALE, severity, "gateway", message).cause(Cause::Gateway)
}

/// A hint, since the repair that it follows has not made one problem more.
fn not_live(changed: Time) -> Finding {
    let message = t!("not-live", time = local_time(changed));
    Finding::new(NOT_LIVE, Severity::Warning, "gateway", message)
        .symptom_of(Cause::Gateway)
        .hint()
}
