//! What an edit does to the requests of the jobs that have a list of their own.

use super::saving::change_line;
use lean_snapshot::{Job, Measurement, Names, Starter, TOOL_SEARCH_TOOLS};
use lean_text::t;

pub struct JobSaving {
    pub id: String,
    pub name: String,
    /// Bytes per request.
    pub before: u64,
    pub after: u64,
    pub gains: Names,
}

/// The jobs, and what was measured with them.
#[derive(Clone, Copy)]
pub struct MeasuredJobs<'a> {
    pub jobs: &'a [Job],
    pub measurement: &'a Measurement,
}

impl JobSaving {
    /// Both have the same jobs in the same order.
    pub fn all(before: MeasuredJobs, after: MeasuredJobs) -> Vec<Self> {
        let mut savings = Vec::new();
        let unmeasured: Names = before
            .measurement
            .figures
            .unmeasured
            .keys()
            .cloned()
            .collect();
        for (old_job, job) in before.jobs.iter().zip(after.jobs) {
            if job.own_list().is_some()
                && let Some(old) = before.measurement.cost_of_job(old_job)
                && let Some(new) = after.measurement.cost_of_job(job)
            {
                let had: Names = old.offered().cloned().collect();
                let mut gains = &new.offered().cloned().collect() - &had;
                // A server that answers only now and then is no gain.
                gains.retain(|tool: &String| {
                    !TOOL_SEARCH_TOOLS.contains(&tool.as_str())
                        && !after.measurement.figures.is_from_any(tool, &unmeasured)
                });
                savings.push(Self {
                    id: job.id.clone(),
                    name: job.name.clone(),
                    before: old.total,
                    after: new.total,
                    gains,
                });
            }
        }
        savings
    }

    pub fn starter(&self) -> Starter {
        Starter::Job(self.id.clone())
    }

    pub fn label(&self) -> String {
        t!("cron-job", name = &self.name)
    }

    /// Negative where it grows.
    pub fn bytes(&self) -> i64 {
        self.before as i64 - self.after as i64
    }

    pub(super) fn line(&self) -> String {
        change_line(&self.label(), self.before, self.after)
    }
}
