//! `weekly-checkup --scheduled`: check, keep the history, and deliver.

use crate::channels::heartbeat;
use crate::delivery::deliver;
use anyhow::Result;
use lean_analysis::history;
use lean_gather::read_history;
use lean_home::{Home, files};
use lean_notify::Beat;
use lean_report::Report;
use lean_runner::{Session, Setup, collect, finish, guarded, isolated};
use lean_snapshot::History;
use std::process::ExitCode;

pub fn run(mut setup: Setup) -> ExitCode {
    setup.is_unattended = true;
    setup.is_side_by_side = true;
    guarded(&setup.flags, || {
        let Some(session) = open_for_delivery(&setup) else {
            return finish(&setup.flags, collect(&setup, &check_and_record));
        };
        // The last ping tells of a failure.
        let _ = heartbeat(&session, Beat::Start);
        deliver(&session, collect(&setup, &check_and_record))
    })
}

/// The home whose policy names the channels. The checks report it if that home, or its policy,
/// cannot be read.
fn open_for_delivery(setup: &Setup) -> Option<Session<'_>> {
    let mut home = setup.enter_home().ok()?;
    if setup.flags.all_profiles {
        home = Home::at(&home.root);
    }
    home.require().ok()?;
    Some(Session::open(setup, home, &mut Report::default()))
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
