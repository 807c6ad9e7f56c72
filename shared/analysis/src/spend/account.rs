//! Every charge with its payer and its price, and the sums over them.

use super::amount::Amount;
use super::pricing::{PriceSource, currency, price_of};
use anyhow::Result;
use chrono::TimeDelta;
use lean_snapshot::{
    BYTES_PER_TOKEN, Change, Charge, Conversation, Cost, Counts, Job, Journal, Need, PayerKind,
    Snapshot, SpendingFigures, SpendingRow, SpentMonth, Starter, Time, Work,
};
use std::collections::BTreeMap;

pub const NEEDS: &[Need] = &[Need::Spend, Need::Measurement, Need::Journal];

pub const WEEK_DAYS: i64 = 7;
pub const MONTH_DAYS: i64 = 30;

/// A side task has a row of its own, whichever conversation called for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Payer<'a> {
    /// By its id.
    Job(&'a str),
    Platform(&'a str),
    Task(&'a str),
}

/// Days are counted back from now, not from midnight.
#[derive(Clone, Copy, Debug)]
pub enum Period {
    LastDays(i64),
    /// 0 is the last seven days.
    WeeksAgo(i32),
    Since(Time),
    /// All the weeks that are read.
    All,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub conversation: &'a Conversation,
    pub charge: &'a Charge,
    pub payer: Payer<'a>,
    pub amount: Amount,
    pub price_source: Option<PriceSource>,
    /// Of the tokens, those of the system prompt and the tools: today's, and what repairs have
    /// taken out since.
    pub fixed_tokens: u64,
    fixed_tokens_today: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    pub counts: Counts,
    pub amount: Amount,
    pub fixed_tokens: u64,
}

pub struct Account<'a> {
    pub snapshot: &'a Snapshot,
    entries: Vec<Entry<'a>>,
}

impl<'a> Payer<'a> {
    pub fn of(starter: &'a Starter) -> Self {
        match starter {
            Starter::Job(id) => Self::Job(id),
            Starter::Platform(name) => Self::Platform(name),
        }
    }

    /// `None` also for a job that was removed.
    pub fn job(self, snapshot: &Snapshot) -> Option<&Job> {
        let Self::Job(id) = self else {
            return None;
        };
        // The check of the jobs reports a file that cannot be read.
        let jobs = snapshot.jobs.if_readable()?;
        jobs.iter().find(|job| job.id == id)
    }

    pub fn name(self, snapshot: &Snapshot) -> String {
        match (self.job(snapshot), self) {
            (Some(job), _) => job.name.clone(),
            (None, Self::Job(name) | Self::Platform(name) | Self::Task(name)) => name.to_owned(),
        }
    }

    pub fn label(self, snapshot: &Snapshot) -> String {
        self.kind().label(&self.name(snapshot))
    }

    fn kind(self) -> PayerKind {
        match self {
            Self::Job(_) => PayerKind::Job,
            Self::Platform(_) => PayerKind::Platform,
            Self::Task(_) => PayerKind::Task,
        }
    }

    /// What each of its requests begins with today.
    pub fn fixed_part(self, snapshot: &Snapshot) -> Option<&Cost> {
        let measured = snapshot.measured()?;
        match self {
            Self::Job(_) => measured.cost_of_job(self.job(snapshot)?),
            Self::Platform(name) => measured.figures.platforms.get(name),
            Self::Task(_) => None,
        }
    }
}

impl Period {
    fn contains(self, time: Time, now: Time) -> bool {
        match self {
            Self::LastDays(days) => time >= now - TimeDelta::days(days),
            Self::WeeksAgo(weeks) => (now - time).num_weeks() == i64::from(weeks),
            Self::Since(start) => time >= start,
            Self::All => true,
        }
    }
}

impl Entry<'_> {
    /// The tokens that these changes take off such requests, by what was measured of them.
    pub fn saved_by<'c>(&self, changes: impl IntoIterator<Item = &'c Change>) -> i64 {
        if self.charge.work != Work::Own {
            return 0;
        }
        let mut bytes = 0;
        for change in changes {
            for prediction in &change.effects.predictions {
                if !change.undone && prediction.starter == self.conversation.starter {
                    bytes += prediction.bytes;
                }
            }
        }
        bytes / BYTES_PER_TOKEN as i64 * self.charge.bill.counts.requests as i64
    }

    fn saved_since(&self, journal: &Journal) -> i64 {
        let changes = journal.changes.iter();
        self.saved_by(changes.filter(|change| change.time > self.charge.time))
    }

    /// What the same requests would take after the repairs that were made since.
    pub fn as_of_today(&self, journal: &Journal) -> Amount {
        let tokens = self
            .amount
            .tokens
            .saturating_add_signed(-self.saved_since(journal));
        // Where a token is longer than usual, the estimate must not eat into what is still sent.
        let least = self.fixed_tokens_today + self.charge.bill.counts.output;
        self.amount.part(tokens.max(least))
    }
}

impl Total {
    pub fn of<'e, 'a: 'e>(entries: impl IntoIterator<Item = &'e Entry<'a>>) -> Self {
        let mut total = Self::default();
        for entry in entries {
            total.add(entry);
        }
        total
    }

    pub fn by<'e, 'a: 'e, Key: Ord>(
        entries: impl IntoIterator<Item = &'e Entry<'a>>,
        key: impl Fn(&Entry<'a>) -> Key,
    ) -> BTreeMap<Key, Self> {
        let mut totals = BTreeMap::<Key, Self>::new();
        for entry in entries {
            totals.entry(key(entry)).or_default().add(entry);
        }
        totals
    }

    pub fn add(&mut self, entry: &Entry) {
        self.counts += entry.charge.bill.counts;
        self.amount += entry.amount;
        self.fixed_tokens += entry.fixed_tokens;
    }

    pub fn figures(&self) -> SpendingFigures {
        SpendingFigures {
            requests: self.counts.requests,
            tokens: self.amount.tokens,
            cached_tokens: self.counts.cache_read,
            fixed_tokens: self.fixed_tokens,
            output_tokens: self.counts.output,
            money: self.amount.known_money(),
            unpriced_tokens: self.amount.unpriced_tokens,
        }
    }
}

impl<'a> Account<'a> {
    /// It reads the parts in [`NEEDS`].
    pub fn of(snapshot: &'a Snapshot) -> Result<Self> {
        let journal = snapshot.journal.get()?;
        let mut entries = Vec::new();
        for conversation in &snapshot.spend.get()?.conversations {
            let starter = Payer::of(&conversation.starter);
            let fixed_bytes = starter.fixed_part(snapshot).map_or(0, |cost| cost.total);
            for charge in &conversation.charges {
                let counts = &charge.bill.counts;
                let mut entry = Entry {
                    conversation,
                    charge,
                    payer: starter,
                    amount: Amount::default(),
                    price_source: None,
                    fixed_tokens: 0,
                    fixed_tokens_today: 0,
                };
                match &charge.work {
                    Work::Own => {
                        let today = counts.requests * (fixed_bytes / BYTES_PER_TOKEN);
                        entry.fixed_tokens_today = today.min(counts.sent());
                        let then = today.saturating_add_signed(entry.saved_since(journal));
                        entry.fixed_tokens = then.min(counts.sent());
                    }
                    // A subagent has a prompt and tools of its own, which are not measured.
                    Work::Delegated => {}
                    Work::SideTask(name) => entry.payer = Payer::Task(name),
                }
                entry.amount.tokens = counts.tokens();
                match price_of(snapshot, &charge.bill) {
                    Some(price) => {
                        entry.amount.money = price.money;
                        entry.price_source = Some(price.source);
                    }
                    None => entry.amount.unpriced_tokens = counts.tokens(),
                }
                entries.push(entry);
            }
        }
        Ok(Self { snapshot, entries })
    }

    pub fn during(&self, period: Period) -> impl Iterator<Item = &Entry<'a>> {
        let now = self.snapshot.now;
        let entries = self.entries.iter();
        entries.filter(move |entry| period.contains(entry.charge.time, now))
    }

    pub fn last_week(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.during(Period::WeeksAgo(0))
    }

    pub fn last_month(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.during(Period::LastDays(MONTH_DAYS))
    }

    pub fn month(&self) -> SpentMonth {
        let mut rows = Vec::new();
        for (payer, total) in Total::by(self.last_month(), |entry| entry.payer) {
            rows.push(SpendingRow {
                kind: payer.kind(),
                name: payer.name(self.snapshot),
                figures: total.figures(),
            });
        }
        rows.sort_by_key(|row| std::cmp::Reverse(row.figures.tokens));
        SpentMonth {
            whole: Total::of(self.last_month()).figures(),
            currency: currency(self.snapshot).to_owned(),
            rows,
        }
    }

    /// How long the home has been in use.
    pub fn age(&self) -> TimeDelta {
        let since = self
            .snapshot
            .spend
            .if_readable()
            .and_then(|spend| spend.since);
        since.map_or(TimeDelta::zero(), |since| self.snapshot.now - since)
    }
}
