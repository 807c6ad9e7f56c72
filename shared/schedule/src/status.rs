//! `weekly-checkup status`.

use crate::chat::owner::OwnerChat;
use crate::chat::{answering_chats, plugin};
use crate::installed::{Installed, Via};
use crate::own_job::own_jobs;
use crate::schedulers;
use anyhow::Result;
use lean_home::{Time, local_time};
use lean_report::Report;
use lean_runner::Session;
use lean_snapshot::{Need, Snapshot, Timetable};
use lean_text::{list, t};

pub(crate) fn report(session: &mut Session, report: &mut Report) -> Result<()> {
    session.gather(&[Need::History, Need::GatewayState]);
    let mut found = None;
    if let Some(installed) = Installed::read(&session.store)? {
        report
            .actions
            .extend(describe(&installed, session.snapshot()));
        let mut last_sign = installed.since;
        match session.snapshot().history.get()?.runs.last() {
            Some(run) => {
                report.actions.push(t!(
                    "last-ran",
                    time = local_time(run.time),
                    count = run.problems + run.gaps
                ));
                last_sign = last_sign.max(run.time);
            }
            None => report.actions.push(t!("never-ran")),
        }
        found = Some(timetable(&installed, session, last_sign)?);
    }
    session.provide_timetable(found);
    session.run_checks(&[lean_checks::schedule::CHECK], report);
    Ok(())
}

pub(crate) fn describe(installed: &Installed, snapshot: &Snapshot) -> Vec<String> {
    let Installed {
        via,
        schedule,
        deliver,
        ..
    } = installed;
    let next = schedule.runs_after(snapshot.now, installed.zone(snapshot));
    let mut lines = vec![
        t!(
            "scheduled-with",
            via = via.label(),
            schedule = schedule.to_string(),
            deliver
        ),
        t!(
            "next-runs",
            times = list(next.iter().map(|run| &run.spelled))
        ),
    ];
    if *via == Via::Hermes && snapshot.running_gateway().is_none() {
        lines.push(t!("needs-gateway"));
    }
    let chats = answering_chats(installed, snapshot);
    for OwnerChat { platform, chat, .. } in &chats {
        lines.push(t!("lean-answers", platform, chat));
    }
    if let Some(variables) = snapshot.variables.if_readable() {
        for then in &installed.owner_chats {
            if let Some(now) = OwnerChat::of(&then.target, variables)
                && now.chat != then.chat
            {
                lines.push(t!(
                    "lean-chat-moved",
                    platform = now.platform,
                    now = now.chat,
                    then = &then.chat
                ));
            }
        }
    }
    if !chats.is_empty() && plugin::needs_restart(snapshot) {
        lines.push(t!("lean-needs-restart"));
    }
    lines
}

/// `last_sign` is when the checkup last ran, or was installed.
fn timetable(installed: &Installed, session: &Session, last_sign: Time) -> Result<Timetable> {
    let snapshot = session.snapshot();
    let jobs = own_jobs(&snapshot.home)?;
    Ok(Timetable {
        is_active: schedulers::is_active(installed, session)?,
        missing_file: [&installed.wrapper, &installed.program]
            .into_iter()
            .find(|path| !path.exists())
            .cloned(),
        due: installed
            .schedule
            .runs_after(last_sign, installed.zone(snapshot))
            .into_iter()
            .next(),
        delivery_error: jobs
            .iter()
            .find_map(|job| job.undelivered())
            .map(str::to_owned),
    })
}
