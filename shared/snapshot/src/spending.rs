//! The figures of the account, as the JSON format and the history have them.

use lean_text::t;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The last 30 days.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct SpentMonth {
    #[serde(flatten)]
    pub whole: SpendingFigures,
    pub currency: String,
    /// The most tokens first. They add up to the whole, though the history keeps only the first 20.
    pub rows: Vec<SpendingRow>,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct SpendingRow {
    pub kind: PayerKind,
    /// For a job that was removed, its id.
    pub name: String,
    #[serde(flatten)]
    pub figures: SpendingFigures,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PayerKind {
    Job,
    Platform,
    Task,
}

impl PayerKind {
    /// For a person to read.
    pub fn label(self, name: &str) -> String {
        match self {
            Self::Job => t!("payer-job", name),
            Self::Platform => name.to_owned(),
            Self::Task => t!("payer-task", name),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Job => "job",
            Self::Platform => "platform",
            Self::Task => "task",
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
pub struct SpendingFigures {
    pub requests: u64,
    /// Input, cache and output together.
    pub tokens: u64,
    /// Those that were read from the cache.
    pub cached_tokens: u64,
    /// Those of the system prompt and the tools, estimated from today's size.
    pub fixed_tokens: u64,
    pub output_tokens: u64,
    /// Null where no token has a price.
    pub money: Option<f64>,
    /// Those that are not in `money`.
    pub unpriced_tokens: u64,
}
