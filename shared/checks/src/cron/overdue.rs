//! Jobs that do not run: they are overdue, were stopped, or cannot be loaded.

use crate::check::{Check, Verdict};
use anyhow::Result;
use chrono::TimeDelta;
use lean_analysis::Input;
use lean_report::{Batch, Cause, Finding, Remedy, Severity};
use lean_snapshot::{Gateway, Job, Need, Time, local_time};
use lean_text::{list, t};

const STOPPED: &str = "cron/stopped";
const OVERDUE: &str = "cron/overdue";
const UNLOADABLE: &str = "cron/unloadable";
pub const CHECK: Check =
    Check::new("cron", &[STOPPED, OVERDUE, UNLOADABLE], judge).needs(&[Need::Config, Need::Jobs]);

/// A long job holds up those after it, and Hermes's schedules can be an hour off when the clocks
/// change.
const GRACE: TimeDelta = TimeDelta::hours(2);

struct Late<'a> {
    job: &'a Job,
    due: Time,
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let scheduler = snapshot.scheduler.get()?;
    if let Some(cause) = &scheduler.load_error {
        verdict.add(
            Finding::new(
                UNLOADABLE,
                Severity::Error,
                "jobs.json",
                t!("jobs-unloadable"),
            )
            .detail(cause.clone()),
        );
    }
    for job in snapshot.jobs.get()? {
        if has_stopped(job) {
            verdict.add(stopped(input, job));
        }
    }
    let active: Vec<&Job> = snapshot
        .jobs
        .get()?
        .iter()
        .filter(|job| job.is_active)
        .collect();
    if active.is_empty() {
        return Ok(());
    }
    let mut late = Vec::new();
    for job in active {
        if let Some(due) = job.next_run
            && snapshot.now - due > GRACE
        {
            late.push(Late { job, due });
        }
    }
    let gateway = snapshot.gateway.get()?;
    if let Some(tick) = scheduler.last_tick
        && snapshot.now - tick > GRACE
        && let Some(running) = gateway.running()
        && running.is_warm(snapshot.now)
    {
        verdict.add(dead_scheduler(input, tick, &late));
        return Ok(());
    }
    for late in &late {
        verdict.add(overdue(input, gateway, late));
    }
    Ok(())
}

/// One that failed to get a next run has that for its error.
fn has_stopped(job: &Job) -> bool {
    let has_no_next_run =
        job.is_active && job.is_endless && job.last_run.is_some() && job.next_run.is_none();
    job.was_stopped || has_no_next_run && !job.has_failed
}

fn stopped(input: Input, job: &Job) -> Finding {
    let name = &job.name;
    let mut finding = Finding::new(STOPPED, Severity::Warning, name, t!("job-stopped", name));
    if let Some(reason) = job.pause_reason.as_ref().or(job.last_error.as_ref()) {
        finding = finding.detail(input.mask_foreign(reason));
    }
    if let Some(time) = job.last_run {
        finding = finding.detail(t!("job-last-run", time = local_time(time)));
    }
    let resume = |id| {
        t!(
            "job-resume",
            command = input.hermes_command(&["cron", "resume", id])
        )
    };
    finding.advice(resume(&job.id)).batch(Batch {
        headline: t!("jobs-stopped"),
        cause: None,
        entry: name.clone(),
        remedies: vec![Remedy::Advice(resume("NAME"))],
    })
}

fn dead_scheduler(input: Input, last_tick: Time, late: &[Late]) -> Finding {
    let message = t!("scheduler-dead", time = local_time(last_tick));
    let finding = Finding::new(OVERDUE, Severity::Warning, "scheduler", message)
        .advice(input.restart_advice());
    if late.is_empty() {
        return finding;
    }
    finding.detail(t!(
        "jobs-waiting",
        names = list(late.iter().map(|late| &late.job.name))
    ))
}

fn overdue(input: Input, gateway: &Gateway, late: &Late) -> Finding {
    let name = &late.job.name;
    let message = t!("job-overdue", name, time = local_time(late.due));
    let finding = match gateway {
        Gateway::Stopped | Gateway::NeverRan => {
            Finding::new(OVERDUE, Severity::Note, name, message).advice(t!("gateway-stopped"))
        }
        Gateway::Died { .. } | Gateway::FailedToStart { .. } => {
            Finding::new(OVERDUE, Severity::Warning, name, message)
                .advice(t!("gateway-died"))
                .symptom_of(Cause::Gateway)
        }
        Gateway::Running(running) => {
            let severity = Severity::warning_if(running.is_warm(input.snapshot.now));
            Finding::new(OVERDUE, severity, name, message).advice(input.restart_advice())
        }
    };
    finding.batched(t!("jobs-overdue"), name.clone())
}
