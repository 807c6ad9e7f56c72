//! An agent's raw answer about what it sends.

use crate::Request;
use lean_home::Names;
use lean_home::cron::JobShape;
use lean_home::dialect::Answers;
use lean_home::spend::Rates;
use lean_home::toolsets::ToolGroup;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Figures from different sources are never compared.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    #[default]
    Hermes,
    LeanAgent,
    /// What state.db kept of past conversations.
    Recorded,
    /// A saved or captured request body.
    Request,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hermes => "Hermes",
            Self::LeanAgent => "lean-agent",
            Self::Recorded => "state.db",
            Self::Request => "request",
        }
    }
}

/// What an agent answers when asked: the probe's output, and that of `lean-agent prompt-size
/// --json`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Facts {
    pub agent: Source,
    pub version: Option<String>,
    pub platforms: BTreeMap<String, PlatformFacts>,
    /// For the cron jobs that have a list of their own.
    pub jobs: Vec<JobFacts>,
    /// Hermes's own table, in USD, by provider and model.
    pub prices: BTreeMap<String, BTreeMap<String, Rates>>,
    pub model: Option<String>,
    /// The lists that this release's migration of the config changes, each as it was and as it will
    /// be.
    pub migrated: BTreeMap<String, Migration>,
    /// Text in the prompt that the user wrote, by where it is edited.
    pub own_texts: BTreeMap<String, String>,
    /// The toolset of each tool; `mcp-NAME` for a server's.
    pub owners: BTreeMap<String, String>,
    /// The MCP servers that answered, each with its own names for its tools.
    pub servers: BTreeMap<String, Names>,
    /// Where the gateway looks for context files.
    pub directory: Option<PathBuf>,
    pub bundled_skills: Option<PathBuf>,
    /// Those that Hermes can find. `None` where it was not asked.
    pub memory_providers: Option<Names>,
    pub dialect: Answers,
    /// The tables and trials that failed, each with its error.
    pub unread: BTreeMap<String, String>,
    /// What the guard kept Hermes from doing.
    pub refused: Vec<String>,
    /// The commit or version by which state.db marks the tools of a conversation.
    pub code: Option<String>,
    /// Hermes's loader got nothing from the config, and so Hermes runs on its defaults.
    pub has_no_config: bool,
    /// MCP servers whose tools the provider fetches, so that no request has them.
    #[serde(skip)]
    pub remote_servers: Names,
    /// Of a saved request, what was left out as the user's own words.
    #[serde(skip)]
    pub words_bytes: u64,
    /// What it got, when no platform is measured. It holds secrets, so it is never stored.
    #[serde(skip_serializing)]
    pub config: Option<serde_json::Value>,
}

impl Facts {
    /// The name by which a list reaches the tool. Hermes files some under another, as
    /// `browser_exec` under `browser-use`.
    pub fn toolset_of(&self, tool: &str) -> Option<ToolGroup> {
        let filed = ToolGroup::parse(self.owners.get(tool)?);
        if let ToolGroup::Toolset(name) = &filed
            && let Some(catalog) = &self.dialect.catalog
            && !catalog.knows(name)
            && let Some(owner) = catalog.owner(tool)
        {
            return Some(ToolGroup::Toolset(owner.to_owned()));
        }
        Some(filed)
    }
}

/// One list of the config. The probe gives the two as a pair.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Migration {
    pub before: Option<Vec<String>>,
    pub after: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct PlatformFacts {
    #[serde(flatten)]
    pub request: Request,
    /// Tool names before tool search hides some.
    pub offered: Names,
    pub toolsets: Names,
    pub context_length: Option<u64>,
    /// The schemas of the tools that a body has and defers.
    #[serde(skip)]
    pub deferred_bytes: u64,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct JobFacts {
    pub shape: JobShape,
    #[serde(flatten)]
    pub found: PlatformFacts,
}
