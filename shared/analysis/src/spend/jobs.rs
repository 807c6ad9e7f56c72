//! Jobs that take a large share, most of which could be avoided.

use super::account::{Account, Payer, Total};
use super::amount::{Amount, Scale};
use super::pace::Pace;
use crate::Input;
use crate::toolsets::fit::{self, Fit};
use anyhow::Result;
use lean_snapshot::{BYTES_PER_TOKEN, Habits, Job, Need};

pub const RULE: &str = "spend/job";

const LARGE_SHARE: f64 = 0.2;
/// Where jobs together take most, since several alike would otherwise hide each other.
const LARGE_AMONG_JOBS: f64 = 0.05;
const MOST: f64 = 0.5;
/// Fewer runs in a week show no habit.
const LEAST_RUNS: u64 = 5;

/// A job that takes a large share.
pub struct Heavy<'a> {
    pub job: &'a Job,
    /// At today's pace.
    pub week: Amount,
    pub whole_week: Amount,
    pub scale: Scale,
    requests_a_week: f64,
}

pub struct Waste<'a> {
    pub heavy: Heavy<'a>,
    pub fit: Option<Fit>,
    pub habits: Habits,
    /// In a week.
    pub avoidable: Amount,
}

/// What [`wasteful`] reads beyond the account, which is worth it only for a heavy job.
pub fn more_needs(input: &Input) -> Result<Vec<Need>> {
    if heavy(&Account::of(input.snapshot)?)?.is_empty() {
        return Ok(Vec::new());
    }
    Ok([fit::NEEDS, &[Need::Habits]].concat())
}

fn heavy<'a>(account: &Account<'a>) -> Result<Vec<Heavy<'a>>> {
    let snapshot = account.snapshot;
    let pace = Pace::of(account)?;
    let scale = Scale::for_all([&pace.whole]);
    let recorded = Total::by(account.last_week(), |entry| entry.payer);
    let mut of_jobs = Amount::default();
    for (payer, week) in &pace.by_payer {
        if matches!(payer, Payer::Job(_)) {
            of_jobs += *week;
        }
    }
    let least_share = if scale.share(&of_jobs, &pace.whole) > MOST {
        LARGE_AMONG_JOBS
    } else {
        LARGE_SHARE
    };
    let mut heavy = Vec::new();
    for (&payer, week) in &pace.by_payer {
        let is_large = scale.share(week, &pace.whole) >= least_share;
        if !matches!(payer, Payer::Job(_)) || !is_large || !week.is_above_floor(snapshot) {
            continue;
        }
        // Without the file, a job that is gone cannot be told from one that runs.
        snapshot.jobs.get()?;
        if let Some(job) = payer.job(snapshot) {
            heavy.push(Heavy {
                job,
                week: *week,
                whole_week: pace.whole,
                scale,
                requests_a_week: recorded[&payer].counts.requests as f64 * pace.stretch,
            });
        }
    }
    Ok(heavy)
}

pub fn wasteful<'a>(input: Input<'a>, account: &Account<'a>) -> Result<Vec<Waste<'a>>> {
    let mut found = Vec::new();
    for heavy in heavy(account)? {
        let fit = fit::worthwhile(input, heavy.job)?;
        let habits = input.snapshot.habits.get()?.get(&heavy.job.id);
        let habits = habits.copied().unwrap_or_default();

        let mut needed = 1.0;
        if let Some(fit) = &fit {
            let unused = (fit.unused_bytes / BYTES_PER_TOKEN) as f64 * heavy.requests_a_week;
            needed -= (unused / heavy.week.tokens as f64).min(1.0);
        }
        if habits.runs >= LEAST_RUNS {
            needed *= 1.0 - habits.silent.max(habits.same_command) as f64 / habits.runs as f64;
        }
        let avoidable = heavy.week.times(1.0 - needed);
        if needed < MOST && avoidable.is_above_floor(input.snapshot) {
            found.push(Waste {
                heavy,
                fit,
                habits,
                avoidable,
            });
        }
    }
    Ok(found)
}
