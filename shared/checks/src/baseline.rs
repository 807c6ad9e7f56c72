//! baseline.json: the figures that the user has accepted.

use crate::Snapshot;
use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use lean_home::files;
use lean_prompt::Figures;
use lean_text::{path as shown, t};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Baseline {
    pub format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt: Option<PromptBaseline>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct PromptBaseline {
    #[serde(flatten)]
    pub figures: Figures,
    pub taken: NaiveDate,
    /// For each toolset that joined after the first baseline, the last day on which it was known to be absent.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub absent_on: BTreeMap<String, NaiveDate>,
}

/// Puts today's figures into one tool's part, and says what changed.
pub type Update = fn(&Snapshot, &mut Baseline) -> Result<Vec<String>>;

impl Default for Baseline {
    fn default() -> Self {
        Self { format: FORMAT, prompt: None }
    }
}

impl Baseline {
    /// An absent file is a baseline with no parts.
    pub fn read(path: &Path) -> Result<Self> {
        let Some(value) = files::json::<serde_json::Value>(path).with_context(|| t!("baseline-damaged"))? else {
            return Ok(Self::default());
        };
        check_format(path, value["format"].as_u64(), FORMAT)?;
        let unexpected = |error: serde_path_to_error::Error<_>| anyhow::anyhow!("{}: {}", shown(path), error.path());
        serde_path_to_error::deserialize(value).map_err(unexpected).with_context(|| t!("baseline-damaged"))
    }
}

/// A file from a later release must be neither misread nor overwritten.
pub fn check_format(path: &Path, found: Option<u64>, known: u32) -> Result<()> {
    ensure!(found.is_none_or(|found| found <= known.into()), t!("newer-format", path = shown(path)));
    Ok(())
}
