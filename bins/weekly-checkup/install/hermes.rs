//! A script-only job in Hermes's own scheduler. `hermes cron` exits 0 when it fails, so each change is read back.

use super::{Installed, wrapper};
use anyhow::{Result, ensure};
use lean_home::cron::{self, Job};
use lean_runner::Session;
use lean_text::t;

pub fn own_jobs(session: &Session) -> Result<Vec<Job>> {
    let is_own = |job: &Job| {
        job.script
            .as_ref()
            .is_some_and(|script| std::path::Path::new(script).ends_with(wrapper::NAME))
    };
    Ok(cron::jobs(&session.snapshot.home)?
        .into_iter()
        .filter(is_own)
        .collect())
}

fn refusal(printed: &str) -> String {
    t!(
        "hermes-refused",
        said = printed
            .split_whitespace()
            .take(40)
            .collect::<Vec<_>>()
            .join(" ")
    )
}

fn remove_all_but(session: &Session, kept: Option<&Job>) -> Result<()> {
    for job in own_jobs(session)?
        .iter()
        .filter(|job| kept.is_none_or(|kept| kept.id != job.id))
    {
        let printed = session.hermes(&["cron", "remove", &job.id], "")?;
        ensure!(
            own_jobs(session)?.iter().all(|left| left.id != job.id),
            refusal(&printed)
        );
    }
    Ok(())
}

/// The new job is there before the old one goes.
pub fn add(session: &Session, installed: &Installed) -> Result<()> {
    let schedule = installed.schedule.to_string();
    let is_wanted = |job: &Job| {
        job.is_active
            && job.no_agent
            && job.schedule.as_ref() == Some(&schedule)
            && job.deliver.as_ref() == Some(&installed.deliver)
    };
    let wanted = || own_jobs(session).map(|jobs| jobs.into_iter().find(is_wanted));
    if wanted()?.is_none() {
        let create = [
            "cron",
            "create",
            &schedule,
            "--name",
            "weekly-checkup",
            "--script",
            wrapper::NAME,
            "--no-agent",
            "--deliver",
            &installed.deliver,
        ];
        let printed = session.hermes(&create, "")?;
        ensure!(wanted()?.is_some(), refusal(&printed));
    }
    remove_all_but(session, wanted()?.as_ref())
}

pub fn remove(session: &Session) -> Result<()> {
    remove_all_but(session, None)
}
