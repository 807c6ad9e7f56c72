//! What a repair is expected to save, and what has been recorded since.

use super::account::{Account, Period};
use crate::prompt::JobSaving;
use anyhow::Result;
use chrono::TimeDelta;
use lean_snapshot::{BYTES_PER_TOKEN, Change, Prediction, Starter, Time, WEEKS_READ, Work};
use std::collections::BTreeMap;

/// The requests of the jobs and platforms that a change touched, since that change.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome {
    pub requests: u64,
    pub tokens: u64,
    /// What they would have taken at the mean of the time before.
    pub tokens_as_before: u64,
    /// Only the weeks that are read are in it.
    pub is_partial: bool,
}

#[derive(Default)]
struct Use {
    requests: u64,
    tokens: u64,
}

/// `by_platform` has the bytes that each request saves.
pub fn predict(
    account: &Account,
    by_platform: &BTreeMap<String, i64>,
    jobs: &[JobSaving],
) -> Result<Vec<Prediction>> {
    let journal = account.snapshot.journal.get()?;
    let mut month = BTreeMap::<&Starter, Use>::new();
    for entry in account.last_month() {
        if entry.charge.work == Work::Own {
            let used = month.entry(&entry.conversation.starter).or_default();
            used.requests += entry.charge.bill.counts.requests;
            used.tokens += entry.as_of_today(journal).tokens;
        }
    }
    let mut predictions = Vec::new();
    for (starter, used) in month {
        let with_own_list = jobs.iter().find(|job| job.starter() == *starter);
        let bytes = match with_own_list {
            Some(job) => job.bytes(),
            None => by_platform.get(starter.platform()).copied().unwrap_or(0),
        };
        if bytes != 0 && used.requests > 0 {
            predictions.push(Prediction {
                starter: starter.clone(),
                bytes,
                requests_a_month: used.requests,
                tokens_a_request: used.tokens / used.requests,
            });
        }
    }
    Ok(predictions)
}

/// In tokens. Negative where the requests grew.
pub fn saved_a_month(predictions: &[Prediction]) -> i64 {
    let mut tokens = 0;
    for prediction in predictions {
        tokens += prediction.bytes * prediction.requests_a_month as i64 / BYTES_PER_TOKEN as i64;
    }
    tokens
}

/// `later` are the changes after it. What they saved is theirs.
pub fn outcome(account: &Account, change: &Change, later: &[Change]) -> Outcome {
    let horizon: Time = account.snapshot.now - TimeDelta::weeks(WEEKS_READ.into());
    let mut outcome = Outcome {
        is_partial: change.time < horizon,
        ..Outcome::default()
    };
    for prediction in &change.effects.predictions {
        for entry in account.during(Period::Since(change.time)) {
            if entry.charge.work != Work::Own || entry.conversation.starter != prediction.starter {
                continue;
            }
            let made_before = later.iter().filter(|other| other.time <= entry.charge.time);
            let requests = entry.charge.bill.counts.requests;
            outcome.requests += requests;
            outcome.tokens +=
                (entry.amount.tokens).saturating_add_signed(entry.saved_by(made_before));
            outcome.tokens_as_before += requests * prediction.tokens_a_request;
        }
    }
    outcome
}
