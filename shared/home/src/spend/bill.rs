//! What Hermes has counted of some requests.

use crate::Names;
use crate::database::column_or;
use rusqlite::Row;
use serde::{Deserialize, Serialize};
use std::ops::AddAssign;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub requests: u64,
    /// Without what was read from the cache, or written to it.
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// Reasoning is part of it.
    pub output: u64,
}

impl Counts {
    /// All that the model was given.
    pub fn sent(&self) -> u64 {
        self.input + self.cache_read + self.cache_write
    }

    pub fn tokens(&self) -> u64 {
        self.sent() + self.output
    }

    pub(super) fn without(&self, part: &Self) -> Self {
        Self {
            requests: self.requests.saturating_sub(part.requests),
            input: self.input.saturating_sub(part.input),
            cache_read: self.cache_read.saturating_sub(part.cache_read),
            cache_write: self.cache_write.saturating_sub(part.cache_write),
            output: self.output.saturating_sub(part.output),
        }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.requests += other.requests;
        self.input += other.input;
        self.cache_read += other.cache_read;
        self.cache_write += other.cache_write;
        self.output += other.output;
    }
}

/// The price of a million tokens.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rates {
    pub input: f64,
    /// For what the provider reads from its cache. Default: as `input`.
    pub cached: Option<f64>,
    /// For what it writes there. Default: as `input`.
    pub cache_write: Option<f64>,
    /// Default: as `input`.
    pub output: Option<f64>,
}

impl Rates {
    pub fn price_of(&self, counts: &Counts) -> f64 {
        let price = |tokens: u64, rate: Option<f64>| tokens as f64 * rate.unwrap_or(self.input);
        let sum = price(counts.input, None)
            + price(counts.cache_read, self.cached)
            + price(counts.cache_write, self.cache_write)
            + price(counts.output, self.output);
        sum / 1e6
    }
}

/// The columns that `sessions` and `session_model_usage` share.
#[derive(Clone, Debug, Default)]
pub struct Bill {
    pub model: Arc<str>,
    pub provider: Arc<str>,
    pub counts: Counts,
    /// `None` where Hermes knew no price.
    pub usd: Option<f64>,
}

const COLUMN_NAMES: [&str; 10] = [
    "model",
    "billing_provider",
    "api_call_count",
    "input_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "output_tokens",
    "actual_cost_usd",
    "estimated_cost_usd",
    "cost_status",
];

/// No real count is larger, and sums of such cannot overflow.
const LARGEST_COUNT: f64 = 1e13;

impl Bill {
    /// A query begins with that many columns for [`Bill::from_row`].
    pub(crate) const COLUMNS: usize = COLUMN_NAMES.len();

    pub(crate) fn columns(known: &Names) -> String {
        COLUMN_NAMES
            .map(|name| column_or(known, name, "NULL"))
            .join(", ")
    }

    /// A column is NULL until Hermes has something to put there.
    pub(crate) fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let text = |column| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str().unwrap_or(""));
        let number = |column| row.get(column).map(Option::<f64>::unwrap_or_default);
        let count = |column| number(column).map(|count| count.min(LARGEST_COUNT) as u64);
        Ok(Self {
            model: text(0)?.into(),
            provider: text(1)?.into(),
            counts: Counts {
                requests: count(2)?,
                input: count(3)?,
                cache_read: count(4)?,
                cache_write: count(5)?,
                output: count(6)?,
            },
            usd: recorded_price(number(7)?, number(8)?, text(9)?),
        })
    }
}

/// Hermes writes 0 for a free model, but also for a subscription and where it knows no price.
fn recorded_price(actual: f64, estimated: f64, status: &str) -> Option<f64> {
    if actual > 0.0 {
        Some(actual)
    } else if estimated > 0.0 {
        Some(estimated)
    } else if matches!(status, "actual" | "estimated") {
        Some(0.0)
    } else {
        None
    }
}
