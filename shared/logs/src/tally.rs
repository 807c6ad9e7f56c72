//! How often, how much and when.

use crate::{Record, Seconds};

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub count: u64,
    pub bytes: u64,
    /// The first and the last time, of the records that have one.
    pub span: Option<(Seconds, Seconds)>,
    timed: u64,
    time_sum: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    Rising,
    Steady,
    Falling,
}

impl Tally {
    pub(crate) fn add(&mut self, record: &Record) {
        let (span, time_sum) = (
            record.time.map(|time| (time, time)),
            record.time.unwrap_or(0).into(),
        );
        self.absorb(&Self {
            count: 1,
            bytes: record.bytes,
            span,
            timed: span.is_some().into(),
            time_sum,
        });
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.count += other.count;
        self.bytes += other.bytes;
        self.timed += other.timed;
        self.time_sum += other.time_sum;
        self.span = match (self.span, other.span) {
            (Some(own), Some(other)) => Some((own.0.min(other.0), own.1.max(other.1))),
            (own, other) => own.or(other),
        };
    }

    /// By where the mean of its times lies within `whole`: in the last third, the first, or between.
    pub fn trend(&self, whole: &Self) -> Option<Trend> {
        let (first, last) = whole
            .span
            .filter(|(first, last)| first < last && self.timed >= 3)?;
        let mean = (self.time_sum / i128::from(self.timed)) as i64;
        Some(
            [Trend::Falling, Trend::Steady, Trend::Rising]
                [((mean - first) * 3 / (last - first + 1)).clamp(0, 2) as usize],
        )
    }
}
