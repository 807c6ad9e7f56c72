//! baseline.json: the figures that the user has accepted.

use crate::Snapshot;
use anyhow::{Context, Result};
use chrono::NaiveDate;
use lean_home::files;
use lean_prompt::Figures;
use lean_text::t;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Baseline {
    pub format: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt: Option<PromptBaseline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub logs: Option<crate::logs::LogsBaseline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disk: Option<crate::disk::Parts>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct PromptBaseline {
    #[serde(flatten)]
    pub figures: Figures,
    pub taken: lean_home::Time,
    /// config.yaml set something.
    #[serde(default)]
    pub had_settings: bool,
    /// For each toolset that joined after the first baseline, the last day on which it was known to be absent.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub absent_on: BTreeMap<String, NaiveDate>,
}

/// Puts today's figures into one tool's part, and says what changed.
pub type Update = fn(&Snapshot, &mut Baseline) -> Result<Vec<String>>;

impl Default for Baseline {
    fn default() -> Self {
        Self {
            format: FORMAT,
            prompt: None,
            logs: None,
            disk: None,
        }
    }
}

impl Baseline {
    /// An absent file is a baseline with no parts.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(files::versioned(path, FORMAT)
            .with_context(|| t!("baseline-damaged"))?
            .unwrap_or_default())
    }
}
