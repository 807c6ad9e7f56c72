//! Does the work on each chosen home, and merges the reports.

use crate::isolation::isolated;
use crate::session::Session;
use crate::setup::Setup;
use anyhow::{Result, ensure};
use lean_home::{Home, owner};
use lean_prompt::SharedServers;
use lean_report::Report;
use lean_text::t;
use rayon::prelude::*;
use std::sync::Arc;

/// Each may hold a Hermes of 150 MB, and a NAS has little memory.
const MOST_AT_ONCE: usize = 2;
/// That of a main thread, for which the limits on nesting in a file are set.
const STACK_BYTES: usize = 8 << 20;

pub type PerHome<'a> = &'a (dyn Fn(&mut Session, &mut Report) + Sync);

/// Errors and panics become gaps, and all text comes back safe to send.
pub fn collect(setup: &Setup, per_home: PerHome) -> Report {
    setup.flags.select_language();
    let mut merged = Report::default();
    isolated("home", &mut merged, |merged| {
        let home = setup.enter_home()?;
        if setup.flags.all_profiles {
            examine_all(setup, &home, per_home, merged)
        } else {
            *merged = examine(setup, home, per_home, None);
            Ok(())
        }
    });
    merged
}

/// Root has not become anyone if it owns the default profile, and must then keep out of those of
/// other users.
pub fn require_own(home: &Home) -> Result<()> {
    let is_foreign = owner::is_root() && owner::uid_of(&home.dir).is_some();
    ensure!(
        !is_foreign,
        t!("other-owner", path = lean_text::path(&home.dir))
    );
    Ok(())
}

fn examine_all(setup: &Setup, any: &Home, per_home: PerHome, merged: &mut Report) -> Result<()> {
    // One report has one language, so the default profile's is chosen before any other speaks.
    Session::open(setup, Home::at(&any.root), &mut Report::default());
    let mut homes = Vec::new();
    for home in any.all_profiles()? {
        match require_own(&home) {
            Ok(()) => homes.push(home),
            Err(error) => merged.gap("home", error.to_string()),
        }
    }
    let cores = std::thread::available_parallelism()?.get();
    let at_once = if setup.is_side_by_side {
        cores.min(MOST_AT_ONCE)
    } else {
        1
    };
    let servers = Arc::new(SharedServers::default());
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(at_once)
        .stack_size(STACK_BYTES)
        .build()?;
    let reports: Vec<Report> = pool.install(|| {
        homes
            .par_iter()
            .with_max_len(1)
            .map(|home| examine(setup, home.clone(), per_home, Some(&servers)))
            .collect()
    });
    for (home, report) in homes.iter().zip(reports) {
        merged.absorb(&home.profile(), report);
    }
    merged.consolidate();
    Ok(())
}

fn examine(
    setup: &Setup,
    home: Home,
    per_home: PerHome,
    servers: Option<&Arc<SharedServers>>,
) -> Report {
    let mut report = Report::default();
    let mut session = Session::open(setup, home, &mut report);
    session.gatherer.measurer.shared_servers = servers.cloned();
    isolated("home", &mut report, |report| {
        if session.snapshot().is_of_a_home() {
            session.snapshot().home.require()?;
        }
        per_home(&mut session, report);
        Ok(())
    });
    session.close(&mut report);
    report
}
