//! What a week comes to as things stand: the last seven days, less what repairs have saved since
//! and the jobs that were stopped.

use super::account::{Account, Payer, WEEK_DAYS};
use super::amount::Amount;
use anyhow::Result;
use lean_snapshot::Snapshot;
use std::collections::BTreeMap;

pub struct Pace<'a> {
    pub whole: Amount,
    pub by_payer: BTreeMap<Payer<'a>, Amount>,
    /// What the recorded days were multiplied by. More than 1 in a home's first week.
    pub stretch: f64,
}

impl<'a> Pace<'a> {
    pub fn of(account: &Account<'a>) -> Result<Self> {
        let journal = account.snapshot.journal.get()?;
        let days = (account.age().num_hours() as f64 / 24.0).clamp(1.0, WEEK_DAYS as f64);
        let mut pace = Self {
            whole: Amount::default(),
            by_payer: BTreeMap::new(),
            stretch: WEEK_DAYS as f64 / days,
        };
        for entry in account.last_week() {
            if is_stopped(entry.payer, account.snapshot) {
                continue;
            }
            let amount = entry.as_of_today(journal).times(pace.stretch);
            pace.whole += amount;
            *pace.by_payer.entry(entry.payer).or_default() += amount;
        }
        Ok(pace)
    }
}

/// Where jobs.json cannot be read, no job is known to have stopped.
fn is_stopped(payer: Payer, snapshot: &Snapshot) -> bool {
    matches!(payer, Payer::Job(_))
        && snapshot.jobs.if_readable().is_some()
        && payer
            .job(snapshot)
            .is_none_or(|job| !job.is_active || job.no_agent)
}
