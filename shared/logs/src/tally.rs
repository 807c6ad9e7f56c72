//! How often, how much and when.

use crate::{Record, Seconds};

/// Fewer times than this show no trend.
const FEWEST_FOR_A_TREND: u64 = 3;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub count: u64,
    pub bytes: u64,
    /// The first and the last time, of the records that have one.
    pub span: Option<(Seconds, Seconds)>,
    /// The records that have a time, and the sum of their times.
    timed: u64,
    time_sum: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    Rising,
    Steady,
    Falling,
}

impl Tally {
    pub(crate) fn add(&mut self, record: &Record) {
        self.count += 1;
        self.bytes += record.bytes;
        if let Some(time) = record.time {
            self.timed += 1;
            self.time_sum += i128::from(time);
            self.widen_span(time, time);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.count += other.count;
        self.bytes += other.bytes;
        self.timed += other.timed;
        self.time_sum += other.time_sum;
        if let Some((first, last)) = other.span {
            self.widen_span(first, last);
        }
    }

    fn widen_span(&mut self, from: Seconds, to: Seconds) {
        self.span = match self.span {
            Some((first, last)) => Some((first.min(from), last.max(to))),
            None => Some((from, to)),
        };
    }

    /// By where the mean of its times lies within `whole`: in the last third, the first, or
    /// between.
    pub fn trend(&self, whole: &Self) -> Option<Trend> {
        let (first, last) = whole.span?;
        if first >= last || self.timed < FEWEST_FOR_A_TREND {
            return None;
        }
        let mean = (self.time_sum / i128::from(self.timed)) as Seconds;
        let thirds_before_mean = (mean - first) * 3 / (last - first + 1);
        Some(match thirds_before_mean {
            ..=0 => Trend::Falling,
            1 => Trend::Steady,
            2.. => Trend::Rising,
        })
    }
}
