//! `weekly-checkup --scheduled`: check, keep the history, and deliver.

use crate::channels::heartbeat;
use crate::delivery::deliver;
use crate::delivery_state::DeliveryState;
use anyhow::Result;
use lean_analysis::history;
use lean_gather::read_history;
use lean_home::files;
use lean_notify::Beat;
use lean_report::Report;
use lean_runner::{Session, Setup, collect, finish, guarded, isolated};
use lean_snapshot::History;
use std::process::ExitCode;

pub fn run(mut setup: Setup) -> ExitCode {
    setup.is_unattended = true;
    setup.is_side_by_side = true;
    guarded(&setup.flags, || {
        // The checks report a home that cannot be read.
        let Ok(session) = Session::of_the_report(&setup) else {
            return finish(&setup.flags, collect(&setup, &check_and_record));
        };
        let before_waiting = DeliveryState::last_saved(&session.store);
        // A state folder that cannot be written is reported with the history.
        let _lock = session.store.lock_schedule();
        // Errors are told by every run, so one that has waited for another would tell them twice.
        if DeliveryState::last_saved(&session.store) != before_waiting
            && !setup.flags.shows_all()
            && !setup.flags.gate
        {
            return ExitCode::SUCCESS;
        }
        // The last ping tells of a failure.
        let _ = heartbeat(&session, Beat::Start);
        deliver(session, collect(&setup, &check_and_record))
    })
}

fn check_and_record(session: &mut Session, report: &mut Report) {
    session.check(&lean_checks::weekly(), report);
    session.draw(&lean_views::weekly(), report);
    isolated("history", report, |report| record(session, report));
}

fn record(session: &mut Session, report: &Report) -> Result<()> {
    // Problems are counted as the message numbers them.
    let mut counted = Report {
        findings: report.findings.clone(),
        ..Report::default()
    };
    counted.consolidate();
    let store = session.store.clone();
    session.gather(lean_analysis::loss::NEEDS);
    let snapshot = session.gather(history::NEEDS);
    let run = history::todays_run(
        snapshot,
        counted.items().len() as u64,
        report.gaps.len() as u64,
    );

    let _lock = store.lock()?;
    let mut stored = read_history(&store.dir)?;
    history::add(&mut stored, snapshot, run);
    store.save(History::FILE, files::pretty_json(&stored)?.as_bytes())
}
