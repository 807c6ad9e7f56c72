//! The checkup's job among Hermes's.

use crate::wrapper;
use anyhow::Result;
use lean_home::Home;
use lean_home::cron::{self, Job};
use std::path::Path;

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
