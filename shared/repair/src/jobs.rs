//! `--job`: gives a job a list of its own, with what it needs and no more.

use crate::plan::{JobEdit, Plan, TakesEffect};
use anyhow::{Result, bail, ensure};
use lean_analysis::Input;
use lean_analysis::toolsets::fit;
use lean_snapshot::spelling::near_miss;
use lean_snapshot::{Cut, JOBS_FILE, Job, Snapshot};
use lean_store::Step;
use lean_text::{list, t};

/// By its id or its name.
pub(crate) fn find<'a>(snapshot: &'a Snapshot, name: &str) -> Result<&'a Job> {
    let jobs = snapshot.jobs.get()?;
    if let Some(job) = jobs.iter().find(|job| job.id == name) {
        return Ok(job);
    }
    let named: Vec<&Job> = jobs.iter().filter(|job| job.name == name).collect();
    match named[..] {
        [job] => Ok(job),
        [] => {
            let names = jobs.iter().map(|job| job.name.as_str());
            let hint = match near_miss(name, names.clone()) {
                Some(meant) => t!("did-you-mean", meant),
                None => t!("jobs-are", names = list(names)),
            };
            bail!(t!("no-such-job", name, hint))
        }
        _ => bail!(t!(
            "job-ambiguous",
            name,
            ids = list(named.iter().map(|job| &job.id))
        )),
    }
}

pub(crate) fn fit_lists(input: Input, plan: &mut Plan, names: &[String]) -> Result<()> {
    for name in names {
        let job = find(input.snapshot, name)?;
        ensure!(!job.no_agent, t!("job-has-no-model", name));
        let fit = fit::of(input, job)?;
        if fit.unused_bytes == 0 {
            continue;
        }
        for group in fit.lost {
            plan.effects.cuts.insert(Cut::FromJob {
                group,
                job: job.id.clone(),
            });
        }
        set_list(plan, job, fit.list);
    }
    Ok(())
}

/// In place of any that the plan has for this job so far.
pub(crate) fn set_list(plan: &mut Plan, job: &Job, list: Vec<String>) {
    plan.jobs.retain(|edit| edit.job.id != job.id);
    plan.jobs.push(JobEdit {
        job: job.clone(),
        list,
    });
}

/// Turns the edits into steps.
pub(crate) fn finish(snapshot: &Snapshot, plan: &mut Plan) -> Result<()> {
    for JobEdit { job, list } in &plan.jobs {
        let toolsets = list.join(", ");
        plan.summary
            .push(t!("job-list-set", name = &job.name, toolsets));
        plan.takes_effect.push(TakesEffect::NextRunOfJob);
        plan.steps.push(Step::SetJobList {
            path: snapshot.home.join(JOBS_FILE),
            job: job.id.clone(),
            old: job.list_json.clone(),
            new: serde_json::to_string(list)?,
        });
    }
    Ok(())
}
