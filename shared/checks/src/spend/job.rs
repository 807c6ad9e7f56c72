//! A job that takes a large share, most of it for nothing.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::spend::jobs::{self, RULE, Waste};
use lean_analysis::spend::{self, Account};
use lean_analysis::toolsets::fit::Fit;
use lean_report::{Finding, Severity};
use lean_snapshot::Job;
use lean_task::Task;
use lean_text::{list, percent, size, t};

pub const CHECK: Check = Check::new("spend", &[RULE], judge)
    .needs(spend::NEEDS)
    .more_needs(jobs::more_needs);

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let account = Account::of(input.snapshot)?;
    for waste in jobs::wasteful(input, &account)? {
        verdict.add(finding(input, &waste)?);
    }
    Ok(())
}

/// It has no weight: a job that runs more often is news as `spend/growth`, and only there.
fn finding(input: Input, waste: &Waste) -> Result<Finding> {
    let snapshot = input.snapshot;
    let Waste { heavy, habits, .. } = waste;
    let name = &heavy.job.name;
    let share = heavy.scale.spelled_share(&heavy.week, &heavy.whole_week);
    let mut finding = Finding::new(RULE, Severity::Warning, name, t!("job-share", name, share))
        .background(t!("job-week", amount = heavy.week.spelled(snapshot)))
        .monthly(waste.avoidable.for_a_month().as_monthly_cost(snapshot));
    if let Some(fit) = &waste.fit {
        finding = with_fix(input, finding, heavy.job, fit)?;
    }
    if habits.silent * 2 > habits.runs {
        let share = percent(habits.silent, habits.runs);
        finding = finding
            .detail(t!("job-silent", share))
            .advice(t!("job-silent-advice", name));
    } else if habits.same_command * 2 > habits.runs {
        let share = percent(habits.same_command, habits.runs);
        finding = finding
            .detail(t!("job-script", share))
            .advice(t!("job-script-advice", name));
    }
    Ok(finding)
}

pub(super) fn with_fix(input: Input, finding: Finding, job: &Job, fit: &Fit) -> Result<Finding> {
    let bytes = size(fit.bytes);
    let unused = size(fit.unused_bytes);
    let kept = list(&fit.kept);
    let (words, outcome) = if fit.kept.is_empty() {
        (t!("fix-job-none"), t!("job-fit-none"))
    } else {
        (t!("fix-job", kept = &kept), t!("job-fit-kept", kept))
    };
    let jobs = input.snapshot.jobs.get()?;
    let is_ambiguous = jobs
        .iter()
        .any(|other| other.id != job.id && (other.name == job.name || other.id == job.name));
    let name = if is_ambiguous { &job.id } else { &job.name };
    Ok(finding
        .detail(t!("job-fit", bytes, unused))
        .background(outcome)
        .members(&fit.lost)
        .fix(input.offer(Task::FitJobs(vec![name.clone()]), words)))
}
