//! How the recent runs of each job ended.

use super::Job;
use crate::{Home, Time, database, files, parse_time};
use anyhow::Result;
use chrono::TimeDelta;
use std::collections::BTreeMap;

const WINDOW: TimeDelta = TimeDelta::days(14);
/// Each is a file that holds a whole prompt.
const MOST_OUTPUTS: usize = 30;
/// What later releases record as the error of a run that a restart cut off.
const CUT_OFF: [&str; 3] = [
    "Interrupted by gateway shutdown",
    "Fire claim ",
    "execution was not started",
];
const SCRIPT_ERROR: &str = "\n## Script Error\n";
const SCRIPT_OUTPUT: &str = "\n## Script Output\n";

/// Each list has the newest run first.
#[derive(Clone, Debug, Default)]
pub struct JobRecord {
    pub runs: Vec<Outcome>,
    /// Of a script that feeds the model. When it fails the model is told so, and the run counts as
    /// a success.
    pub script_runs: Vec<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Succeeded,
    Failed(String),
    /// The gateway ended during the run.
    CutOff,
}

/// By id, for each active job.
pub fn records(home: &Home, jobs: &[Job], now: Time) -> Result<BTreeMap<String, JobRecord>> {
    let mut records = BTreeMap::new();
    if !jobs.iter().any(|job| job.is_active) {
        return Ok(records);
    }
    let mut runs = executions(home, now - WINDOW)?;
    for job in jobs.iter().filter(|job| job.is_active) {
        let record = JobRecord {
            runs: runs.remove(&job.id).unwrap_or_default(),
            script_runs: script_runs(home, job)?,
        };
        records.insert(job.id.clone(), record);
    }
    Ok(records)
}

fn executions(home: &Home, since: Time) -> Result<BTreeMap<String, Vec<Outcome>>> {
    database::read(&home.join("cron/executions.db"), |connection| {
        let mut runs = BTreeMap::<String, Vec<Outcome>>::new();
        if database::columns(connection, "executions")?.is_empty() {
            return Ok(runs);
        }
        let mut statement = connection.prepare(
            "SELECT job_id, status, claimed_at, coalesce(error, '') AS error
             FROM executions WHERE status IN ('completed', 'failed', 'unknown')
             ORDER BY julianday(claimed_at) DESC",
        )?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let claimed: String = row.get("claimed_at")?;
            if parse_time(&claimed) < Some(since) {
                continue;
            }
            let error: String = row.get("error")?;
            let status: String = row.get("status")?;
            let outcome = if status == "unknown" || is_cut_off(&error) {
                Outcome::CutOff
            } else if status == "failed" {
                Outcome::Failed(error)
            } else {
                Outcome::Succeeded
            };
            runs.entry(row.get("job_id")?).or_default().push(outcome);
        }
        Ok(runs)
    })
}

fn is_cut_off(error: &str) -> bool {
    CUT_OFF.iter().any(|words| error.contains(words))
}

fn script_runs(home: &Home, job: &Job) -> Result<Vec<Outcome>> {
    let mut runs = Vec::new();
    if job.script.is_none() || job.no_agent {
        return Ok(runs);
    }
    // They are named by their time.
    let mut outputs = files::children(&home.join("cron/output").join(&job.id))?;
    outputs.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    for path in outputs.iter().rev().take(MOST_OUTPUTS) {
        let bytes = files::read(path, files::DATA_LIMIT)?.unwrap_or_default();
        runs.push(script_outcome(&files::decode(&bytes)));
    }
    Ok(runs)
}

fn script_outcome(output: &str) -> Outcome {
    let headings = [SCRIPT_ERROR, SCRIPT_OUTPUT].into_iter();
    // The script and the model may quote a heading, after the true one. So may the output of another
    // job, which comes before it.
    let place = if output.contains("\n## Output from job") {
        headings.filter_map(|heading| output.rfind(heading)).max()
    } else {
        headings
            .chain(["\n## Response\n"])
            .filter_map(|heading| output.find(heading))
            .min()
    };
    let Some(block) = place.and_then(|place| output[place..].strip_prefix(SCRIPT_ERROR)) else {
        return Outcome::Succeeded;
    };
    let fenced = block.lines().skip_while(|line| *line != "```").skip(1);
    let error: Vec<&str> = fenced.take_while(|line| *line != "```").collect();
    Outcome::Failed(error.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_heading_that_hermes_wrote_is_a_script_error() {
        let failed = "## Prompt\n\n## Script Error\nReport this.\n\n```\nexit 1\nno route\n```\n";
        assert_eq!(
            script_outcome(failed),
            Outcome::Failed("exit 1\nno route".to_owned())
        );
        let fed = format!("\n## Output from job 'a'\n{failed}\n## Script Output\nFine");
        assert_eq!(script_outcome(&fed), Outcome::Succeeded);
        for quoting in ["\n## Script Output\n```\n", "## Prompt\nHi\n## Response\n"] {
            let output = format!("{quoting}## Script Error\n```\nold\n```\n");
            assert_eq!(script_outcome(&output), Outcome::Succeeded);
        }
    }
}
