//! Jobs that fail or cannot deliver, judged by their recent runs. Those with one cause are one item.

use super::trouble::Trouble;
use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::{Batch, Finding, Remedy, Severity};
use lean_snapshot::{Job, JobRecord, Need, Outcome, local_time};
use lean_text::t;

const RULE: &str = "cron/failing";
pub const CHECK: Check = Check::new("cron", &[RULE], judge).needs(&[Need::JobRecords]);

/// A job that fails one run in so many is unreliable.
const TOLERATED_ONE_IN: usize = 5;
/// Fewer failures than this show no pattern.
const SEVERAL: usize = 3;
/// After so many runs that worked, one failure is a mishap.
const GOOD_RECORD: usize = 9;
/// So many times the usual number of runs between two failures show that they have ended.
const USUAL_PAUSES: usize = 3;

/// A longer word with a digit is an id or a time, and differs from run to run.
const LONGEST_CODE: usize = 5;

/// The runs of a job or of its script that failed.
struct Failures<'a> {
    /// How many runs ago each was, the newest first.
    ages: Vec<usize>,
    runs: usize,
    last_error: &'a str,
}

impl<'a> Failures<'a> {
    fn among(runs: &'a [Outcome]) -> Self {
        let mut failures = Self {
            ages: Vec::new(),
            runs: runs.len(),
            last_error: "",
        };
        for (age, run) in runs.iter().enumerate() {
            if let Outcome::Failed(error) = run {
                if failures.ages.is_empty() {
                    failures.last_error = error;
                }
                failures.ages.push(age);
            }
        }
        failures
    }

    fn include_the_last_run(&self) -> bool {
        self.ages.first() == Some(&0)
    }

    /// One outage that has ended is no pattern, however long it was.
    fn come_and_go(&self) -> bool {
        let count = self.ages.len();
        let [newest, .., oldest] = self.ages[..] else {
            return false;
        };
        let is_one_outage = oldest - newest < count;
        let has_ended = newest * (count - 1) > USUAL_PAUSES * (oldest - newest);
        count >= SEVERAL && count * TOLERATED_ONE_IN >= self.runs && !is_one_outage && !has_ended
    }

    fn are_a_mishap(&self, trouble: Option<Trouble>) -> bool {
        self.include_the_last_run()
            && !self.ages.contains(&1)
            && self.runs > GOOD_RECORD
            && !self.come_and_go()
            && !trouble.is_some_and(Trouble::is_lasting)
    }
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let jobs = input.snapshot.jobs.get()?;
    // Without them, each job is still judged by its last run.
    let records = input.snapshot.job_records.get();
    let unknown = JobRecord::default();
    for job in jobs.iter().filter(|job| job.is_active) {
        let record = records.as_ref().ok().and_then(|all| all.get(&job.id));
        let record = record.unwrap_or(&unknown);
        let found = often_cut_off(job, &record.runs).or_else(|| failing(input, job, record));
        let is_told = found
            .as_ref()
            .is_some_and(|found| found.severity != Severity::Note);
        let undelivered = if is_told {
            None
        } else {
            undelivered(input, job)
        };
        if let Some(mut finding) = undelivered.or(found) {
            if let Some(time) = job.last_run {
                finding = finding.background(t!("job-last-run", time = local_time(time)));
            }
            verdict.add(finding);
        }
    }
    records?;
    Ok(())
}

fn often_cut_off(job: &Job, runs: &[Outcome]) -> Option<Finding> {
    let cut_off = runs.iter().filter(|run| **run == Outcome::CutOff).count();
    let is_lately = runs.iter().take(SEVERAL).any(|run| *run == Outcome::CutOff);
    if cut_off < SEVERAL || cut_off * 2 < runs.len() || !is_lately {
        return None;
    }
    let name = &job.name;
    let finding = Finding::new(RULE, Severity::Warning, name, t!("job-cut-off", name))
        .detail(t!("job-failed-runs", failed = cut_off, runs = runs.len()))
        .advice(t!("job-cut-off-advice"));
    Some(finding)
}

fn failing(input: Input, job: &Job, record: &JobRecord) -> Option<Finding> {
    let name = &job.name;
    let of_job = Failures::among(&record.runs);
    let of_script = Failures::among(&record.script_runs);
    // One restart says nothing about the job.
    let has_failed = job.has_failed && record.runs.first() != Some(&Outcome::CutOff);
    let (failures, error, mut message) = if has_failed {
        let error = job.last_error.as_deref().unwrap_or("");
        (&of_job, error, t!("job-failing", name))
    } else if of_job.come_and_go() {
        (&of_job, of_job.last_error, t!("job-unreliable", name))
    } else if of_script.include_the_last_run() || of_script.come_and_go() {
        (
            &of_script,
            of_script.last_error,
            t!("job-script-failing", name),
        )
    } else {
        return None;
    };
    let trouble = Trouble::of_run(error);
    if trouble == Some(Trouble::ScriptReports) {
        message = t!("job-reports", name);
    }
    let severity = Severity::warning_if(!failures.are_a_mishap(trouble));
    let mut finding = Finding::new(RULE, severity, name, message);
    let quote = input.mask_foreign(&essence(error));
    if !quote.is_empty() {
        finding = finding.detail(quote.clone());
    }
    if failures.runs > 1 && !failures.ages.is_empty() {
        let failed = failures.ages.len();
        finding = finding.detail(t!("job-failed-runs", failed, runs = failures.runs));
    }
    let advice = |id: &str| match trouble {
        Some(trouble) => trouble.cure(),
        None => t!(
            "job-failing-advice",
            run = input.hermes_command(&["cron", "run", id]),
            pause = input.hermes_command(&["cron", "pause", id])
        ),
    };
    let cause = shared_cause(job, trouble, &quote);
    Some(finding.advice(advice(&job.id)).batch(Batch {
        headline: t!("jobs-failing"),
        cause: Some(cause),
        entry: name.clone(),
        remedies: vec![Remedy::Advice(advice("NAME"))],
    }))
}

fn undelivered(input: Input, job: &Job) -> Option<Finding> {
    let name = &job.name;
    let error = job.undelivered()?;
    let trouble = Trouble::of_delivery(error);
    let quote = input.mask_foreign(&essence(error));
    let cause = shared_cause(job, trouble, &quote);
    let advice = trouble.map_or(t!("job-undelivered-advice"), Trouble::cure);
    let finding = Finding::new(RULE, Severity::Warning, name, t!("job-undelivered", name))
        .detail(quote)
        .advice(advice.clone());
    Some(finding.batch(Batch {
        headline: t!("jobs-undelivered"),
        cause: Some(cause),
        entry: name.clone(),
        remedies: vec![Remedy::Advice(advice)],
    }))
}

/// Words that are the same for each job with this cause.
fn shared_cause(job: &Job, trouble: Option<Trouble>, quote: &str) -> String {
    if let Some(cause) = trouble.and_then(Trouble::shared_cause) {
        return cause;
    }
    let is_own = |word: &str| {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_id = bare.len() > LONGEST_CODE && bare.contains(|c: char| c.is_ascii_digit());
        bare == job.name || bare == job.id || is_id
    };
    let words = quote
        .split(' ')
        .map(|word| if is_own(word) { "…" } else { word });
    Vec::from_iter(words).join(" ")
}

/// A script's error is its status and all of its output, of which the end tells most.
fn essence(error: &str) -> String {
    // Hermes puts what the script printed after what it complained of.
    let complaint = match error.split_once("\nstdout:") {
        Some((before, _)) if before.contains("\nstderr:") => before,
        _ => error,
    };
    let mut lines: Vec<&str> = complaint.lines().map(str::trim).collect();
    lines.retain(|line| !["", "stdout:", "stderr:"].contains(line));
    match lines[..] {
        [first, .., last] => format!("{first}: {last}"),
        _ => lines.concat(),
    }
}
