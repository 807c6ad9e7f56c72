//! What a conversation keeps besides its messages. It is stored as JSON in `sessions.model_config`.

use anyhow::{Result, ensure};
use lean_text::t;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const FORMAT: u32 = 2;

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct State {
    /// Must stay first: a session is told from those of Hermes by how its JSON starts.
    #[serde(rename = "lean_agent")]
    format: u32,
    /// As they were at the start, so that a provider's cache stays valid.
    pub tools: Vec<Value>,
    /// The strongest that a message has called for, or the user's choice. Never a fallback.
    pub model: Option<ChosenModel>,
    /// Where that model was.
    pub host: Option<String>,
    /// The user has chosen the model, so no message moves the conversation to another.
    #[serde(default)]
    pub is_pinned: bool,
    pub summary: Vec<SummaryEntry>,
}

impl State {
    pub(super) fn new(tools: Vec<Value>) -> Self {
        Self {
            format: FORMAT,
            tools,
            model: None,
            host: None,
            is_pinned: false,
            summary: Vec::new(),
        }
    }

    pub(super) fn parse(json: &str, session_id: &str) -> Result<Self> {
        let state: Self = serde_json::from_str(json)?;
        ensure!(
            state.format <= FORMAT,
            t!("newer-format", path = session_id)
        );
        // Format 1 lacks only what has a default.
        Ok(Self {
            format: FORMAT,
            ..state
        })
    }
}

/// Stored as `[provider, name]`.
#[derive(Clone, Deserialize, Serialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub(crate) struct ChosenModel {
    pub provider: String,
    pub name: String,
}

impl From<(String, String)> for ChosenModel {
    fn from((provider, name): (String, String)) -> Self {
        Self { provider, name }
    }
}

impl From<ChosenModel> for (String, String) {
    fn from(model: ChosenModel) -> Self {
        (model.provider, model.name)
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct SummaryEntry {
    topic: String,
    decision: String,
    /// Files, commands, names and numbers that may be needed again.
    #[serde(default)]
    refs: Vec<String>,
}
