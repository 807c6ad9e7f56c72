//! Whether the running gateway has what is on disk.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::gateway::Gateway;
use lean_home::{Time, files, local_time, usage};
use lean_report::{Finding, Need, Report, Severity};
use lean_text::t;

const NOT_LIVE: &str = "toolsets/not-live";
const STALE: &str = "gateway/stale";
pub const CHECK: Check = Check {
    family: "gateway",
    rules: &[NOT_LIVE, STALE],
    run,
};

/// In the state folder: when a repair last changed something that a gateway does not pick up by itself.
pub const PENDING: &str = "pending.json";

#[derive(Clone, Debug, Default, serde::Deserialize, serde::Serialize)]
pub struct Pending {
    pub reload_mcp: Option<Time>,
    pub restart: Option<Time>,
}

/// What to tell the user right after a change.
pub fn advice(snapshot: &Snapshot, needs: &[Need]) -> Option<String> {
    let need = needs.iter().max()?;
    Some(
        match (snapshot.gateway().ok().and_then(Gateway::running), need) {
            (None, _) => t!("live-no-gateway"),
            (_, Need::NextMessage) => t!("live-next-message"),
            (_, Need::NewConversation) => t!("live-new-conversation"),
            (_, Need::ReloadMcp) => t!("live-reload-mcp"),
            (_, Need::Restart) => t!("live-restart"),
        },
    )
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let stale = |severity, message| {
        Finding::new(STALE, severity, "gateway", message).cause("gateway".to_owned())
    };
    let running = match snapshot.gateway()? {
        Gateway::Running(running) => running,
        Gateway::NeverRan => return Ok(()),
        Gateway::Stopped => {
            report.add(stale(Severity::Note, t!("gateway-stopped")));
            return Ok(());
        }
        Gateway::Died { last_seen } => {
            let seen = last_seen.map(|time| t!("gateway-last-seen", time = local_time(time)));
            report.add(
                stale(Severity::Warning, t!("gateway-died"))
                    .details(seen)
                    .advice(snapshot.restart_advice()),
            );
            return Ok(());
        }
    };
    let Some(started) = running.started else {
        return Ok(());
    };
    // The gateway's own install counts, which need not be the one that was measured.
    let own = running
        .executable
        .as_deref()
        .and_then(|path| lean_home::install::Install::at(path).ok());
    let changed = own
        .as_ref()
        .or(snapshot.install().ok())
        .and_then(|install| install.changed());
    // The start time is derived from the boot time, which is only good to a second or two.
    if let Some(changed) = changed.filter(|changed| (*changed - started).num_seconds() > 2) {
        let message = t!(
            "gateway-old",
            started = local_time(started),
            changed = local_time(changed)
        );
        report.add(stale(Severity::Warning, message).advice(snapshot.restart_advice()));
    }
    let pending: Pending = files::json(&snapshot.state_dir.join(PENDING))?.unwrap_or_default();
    let not_live = |time, advice| {
        Finding::new(
            NOT_LIVE,
            Severity::Warning,
            "gateway",
            t!("not-live", time = local_time(time)),
        )
        .advice(advice)
    };
    if let Some(time) = pending.restart.filter(|time| *time > started) {
        report.add(not_live(time, snapshot.restart_advice()).symptom_of("gateway".to_owned()));
    } else if let Some(time) = pending.reload_mcp.filter(|time| *time > started)
        && !usage::mcp_reloaded_since(&snapshot.home, time)?
    {
        report.add(not_live(time, t!("live-reload-mcp")).symptom_of("gateway".to_owned()));
    }
    Ok(())
}
