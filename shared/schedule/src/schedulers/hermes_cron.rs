//! A script-only job in Hermes's own scheduler. `hermes cron` exits 0 when it fails, so each change
//! is read back.

use crate::installed::Installed;
use crate::own_job::own_jobs;
use crate::wrapper;
use anyhow::{Context, Result, ensure};
use lean_analysis::Tool;
use lean_home::cron::Job;
use lean_runner::Session;
use lean_text::t;

const MOST_WORDS_QUOTED: usize = 40;

/// The new job is there before the old one goes.
pub(super) fn add(session: &Session, installed: &Installed) -> Result<()> {
    let job = match matching_job(session, installed)? {
        Some(job) => job,
        None => create(session, installed)?,
    };
    remove_all_but(session, Some(&job.id))
}

pub(crate) fn remove(session: &Session) -> Result<()> {
    remove_all_but(session, None)
}

pub(super) fn is_active(session: &Session) -> Result<bool> {
    Ok(own_jobs(&session.snapshot().home)?
        .iter()
        .any(|job| job.is_active))
}

fn matching_job(session: &Session, installed: &Installed) -> Result<Option<Job>> {
    for job in own_jobs(&session.snapshot().home)? {
        let has_schedule = job.schedule == Some(installed.schedule.to_string());
        if job.is_active
            && job.no_agent
            && has_schedule
            && job.deliver.as_ref() == Some(&installed.deliver)
        {
            return Ok(Some(job));
        }
    }
    Ok(None)
}

fn create(session: &Session, installed: &Installed) -> Result<Job> {
    let schedule = installed.schedule.to_string();
    let mut arguments = vec!["cron", "create", &schedule];
    arguments.extend(["--name", Tool::WeeklyCheckup.name()]);
    arguments.extend(["--script", wrapper::NAME, "--no-agent"]);
    arguments.extend(["--deliver", &installed.deliver]);
    let printed = session.run_hermes(&arguments, "")?;
    matching_job(session, installed)?.with_context(|| refusal(&printed))
}

fn remove_all_but(session: &Session, kept_id: Option<&str>) -> Result<()> {
    let home = &session.snapshot().home;
    for job in own_jobs(home)? {
        if kept_id != Some(&job.id) {
            let printed = session.run_hermes(&["cron", "remove", &job.id], "")?;
            ensure!(
                own_jobs(home)?.iter().all(|left| left.id != job.id),
                refusal(&printed)
            );
        }
    }
    Ok(())
}

fn refusal(printed: &str) -> String {
    let words: Vec<_> = printed.split_whitespace().take(MOST_WORDS_QUOTED).collect();
    t!("hermes-refused", said = words.join(" "))
}
