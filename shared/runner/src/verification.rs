//! Puts a plan to the agent before it is shown or carried out.

use crate::session::Session;
use anyhow::{Result, anyhow, bail};
use lean_analysis::prompt::{JobSaving, MeasuredJobs, Saving};
use lean_gather::{Agent, Measuring};
use lean_prompt::Measurement;
use lean_repair::{Plan, Verification};
use lean_report::Report;
use lean_snapshot::{Job, Need, Snapshot};
use lean_task::Task;
use lean_text::t;
use lean_views::Sections;

/// A plan that the agent has been asked about.
pub(crate) struct Verified {
    pub plan: Plan,
    /// Of the config and the jobs that the plan writes.
    pub measurement: Option<Measurement>,
}

pub(crate) fn verified_plan(
    session: &mut Session,
    task: &Task,
    may_grant: bool,
    report: &mut Report,
) -> Result<Verified> {
    session.require_sound_policy()?;
    let needs = lean_repair::needs(task, &session.snapshot().policy);
    let mut plan = lean_repair::plan(task, session.input(&needs), may_grant)?;
    let mut measurement = None;
    // A change that cannot be checked is not made, unless by choice.
    if plan.changes_requests() && wants_verification(session)? {
        measurement = Some(verify(session, &mut plan, report)?);
    }
    if !may_grant {
        plan.refuse_gains()?;
    }
    plan.note_pending(session.snapshot())?;
    Ok(Verified { plan, measurement })
}

/// A tool that starts no agent for a check does so only if a baseline must come down with the
/// saving.
fn wants_verification(session: &Session) -> Result<bool> {
    if session.setup.agent() == Agent::None {
        return Ok(false);
    }
    Ok(session.gatherer.measurer.measuring != Measuring::CachedOnly
        || session.snapshot().baseline.get()?.prompt.is_some())
}

fn verify(session: &mut Session, plan: &mut Plan, report: &mut Report) -> Result<Measurement> {
    session.gather(&[Need::Spend, Need::History]);
    let snapshot = session.snapshot();
    let before = measured_before(session)
        .map_err(|error| anyhow!(t!("unverified", cause = format!("{error:#}"))))?;
    let old_jobs = running_jobs(snapshot);
    let new_jobs: Vec<Job> = old_jobs.iter().map(|job| plan.edited(job)).collect();
    let settings = match &plan.settings {
        Some(edited) => edited,
        None => snapshot.settings.get()?,
    };
    let after = session.gatherer.measure_with(settings, &new_jobs)?;

    let saving = Saving::new(&before.figures, &after.figures);
    let jobs = JobSaving::all(
        MeasuredJobs {
            jobs: old_jobs,
            measurement: &before,
        },
        MeasuredJobs {
            jobs: &new_jobs,
            measurement: &after,
        },
    );
    let by_job = jobs.iter().map(|job| (job.name.clone(), job.bytes()));
    report.attach(Sections {
        saving: Some(saving.bytes()),
        saving_by_job: (!jobs.is_empty()).then(|| by_job.collect()),
        ..Sections::default()
    });
    let found = Verification {
        saving: &saving,
        jobs: &jobs,
        after: &after.figures,
    };
    plan.add_verification(snapshot, &found)?;
    Ok(after)
}

/// Jobs that cannot be read do not run.
fn running_jobs(snapshot: &Snapshot) -> &[Job] {
    snapshot.jobs.if_readable().map_or(&[], Vec::as_slice)
}

fn measured_before(session: &Session) -> Result<Measurement> {
    let snapshot = session.snapshot();
    match snapshot.measurement.get()? {
        Some(Measurement {
            fallback_cause: Some(cause),
            ..
        }) => bail!("{cause}"),
        Some(measurement) => Ok(measurement.clone()),
        None => session
            .gatherer
            .measure_with(snapshot.settings.get()?, running_jobs(snapshot)),
    }
}
