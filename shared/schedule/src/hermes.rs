//! Hermes's own commands, and the checkup's job among Hermes's.

use crate::wrapper;
use anyhow::Result;
use lean_home::cron::{self, Job};
use lean_home::{Home, Settings};
use lean_runner::Session;
use std::path::Path;

/// Runs a command of Hermes's on this home, as the home's owner, and gives what it printed.
pub(crate) fn run(session: &Session, arguments: &[&str], input: &str) -> Result<String> {
    let snapshot = session.snapshot();
    let gatherer = &session.gatherer;
    // Hermes must be able to send the message that says its config cannot be read.
    let defaults = Settings::default();
    let settings = snapshot.settings.if_readable().unwrap_or(&defaults);
    let probe =
        gatherer
            .measurer
            .probe_of_no_platform(snapshot, gatherer.install.get()?, settings)?;
    let (program, words) = snapshot
        .launcher
        .get()?
        .split_first()
        .expect("a launcher has a program");
    lean_prompt::run(
        probe.command(program.as_ref()).args(words).args(arguments),
        input,
        probe.time_limit,
    )
}

/// Read anew each time, to see what a command has done.
pub(crate) fn own_jobs(home: &Home) -> Result<Vec<Job>> {
    let mut jobs = cron::jobs(home)?;
    jobs.retain(|job| {
        job.script
            .as_ref()
            .is_some_and(|script| Path::new(script).ends_with(wrapper::NAME))
    });
    Ok(jobs)
}
