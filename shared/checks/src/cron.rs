//! `cron/`: jobs that fail, cannot deliver or are overdue.

use crate::{Check, Snapshot};
use anyhow::Result;
use chrono::TimeDelta;
use lean_home::cron::{self, Job};
use lean_home::gateway::Gateway;
use lean_home::local_time;
use lean_report::{Batch, Finding, Report, Severity};
use lean_text::{list, t};

const FAILING: &str = "cron/failing";
const OVERDUE: &str = "cron/overdue";
const UNLOADABLE: &str = "cron/unloadable";
pub const CHECK: Check = Check {
    family: "cron",
    rules: &[FAILING, OVERDUE, UNLOADABLE],
    run,
};

/// A long job holds up those after it, and Hermes's schedules can be an hour off when the clocks change.
const GRACE: TimeDelta = TimeDelta::hours(2);

fn failing(snapshot: &Snapshot, job: &Job) -> Option<Finding> {
    let name = &job.name;
    let (message, error, advice) = match &job.delivery_error {
        _ if job.has_failed => (
            t!("job-failing", name),
            job.last_error.as_ref(),
            t!(
                "job-failing-advice",
                command = snapshot.hermes_command(&["cron", "pause", &job.id])
            ),
        ),
        // Some platforms count having nothing to say as a failed delivery.
        Some(error) if !job.was_silent(&snapshot.home) => (
            t!("job-undelivered", name),
            Some(error),
            t!("job-undelivered-advice"),
        ),
        _ => return None,
    };
    let finding = Finding::new(FAILING, Severity::Warning, name, message)
        .details(error.map(|error| snapshot.sanitizer().mask_foreign(&essence(error))));
    Some(
        finding
            .details(
                job.last_run
                    .map(|time| t!("job-last-run", time = local_time(time))),
            )
            .advice(advice),
    )
}

/// A script's error is its status and all of its output, of which the end tells most.
fn essence(error: &str) -> String {
    let mut lines = error
        .lines()
        .map(str::trim)
        .filter(|line| !["", "stdout:", "stderr:"].contains(line));
    [lines.next(), lines.next_back()]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(": ")
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    if let Some(cause) = snapshot.unloadable_jobs() {
        report.add(
            Finding::new(
                UNLOADABLE,
                Severity::Error,
                "jobs.json",
                t!("jobs-unloadable"),
            )
            .detail(cause.to_string()),
        );
    }
    let jobs = || {
        snapshot
            .jobs()
            .map(|jobs| jobs.iter().filter(|job| job.is_active))
    };
    report
        .findings
        .extend(jobs()?.filter_map(|job| failing(snapshot, job)));
    let late: Vec<_> = jobs()?
        .filter_map(|job| Some((job, job.next_run.filter(|due| snapshot.now - *due > GRACE)?)))
        .collect();
    if jobs()?.next().is_none() {
        return Ok(());
    }
    let gateway = snapshot.gateway()?;
    let last_tick = cron::last_tick(&snapshot.home).filter(|tick| snapshot.now - *tick > GRACE);
    let has_had_time = |running: &&lean_home::gateway::Running| {
        running
            .started
            .is_none_or(|started| snapshot.now - started > TimeDelta::minutes(5))
    };
    if let Some((tick, _)) = last_tick.zip(gateway.running().filter(has_had_time)) {
        let waiting = (!late.is_empty()).then(|| {
            t!(
                "jobs-waiting",
                names = list(late.iter().map(|(job, _)| &job.name))
            )
        });
        let finding = Finding::new(
            OVERDUE,
            Severity::Warning,
            "scheduler",
            t!("scheduler-dead", time = local_time(tick)),
        );
        report.add(finding.details(waiting).advice(snapshot.restart_advice()));
        return Ok(());
    }
    for (job, due) in late {
        let (is_meant, why) = match gateway {
            Gateway::Stopped | Gateway::NeverRan => (true, t!("gateway-stopped")),
            Gateway::Died { .. } => (false, t!("gateway-died")),
            Gateway::Running(running) => (!has_had_time(&running), snapshot.restart_advice()),
        };
        let message = t!("job-overdue", name = &job.name, time = local_time(due));
        let mut finding =
            Finding::new(OVERDUE, Severity::warning_if(!is_meant), &job.name, message).advice(why);
        finding.batch = Some(Batch {
            headline: t!("jobs-overdue"),
            entry: job.name.clone(),
            remedies: finding.remedies.clone(),
        });
        report.add(if matches!(gateway, Gateway::Died { .. }) {
            finding.symptom_of("gateway".to_owned())
        } else {
            finding
        });
    }
    Ok(())
}
