//! What a tool counts under.

use serde::{Deserialize, Serialize};
use std::fmt;

/// How Hermes tells a server's toolset from its own.
const SERVER_PREFIX: &str = "mcp-";

/// Stored and shown in JSON as Hermes spells it: `terminal`, or `mcp-NAME`.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(from = "String", into = "String")]
pub enum ToolGroup {
    Toolset(String),
    Server(String),
}

impl ToolGroup {
    pub fn parse(spelling: &str) -> Self {
        match spelling.strip_prefix(SERVER_PREFIX) {
            Some(server) => Self::Server(server.to_owned()),
            None => Self::Toolset(spelling.to_owned()),
        }
    }

    /// As the config and `--drop` spell it.
    pub fn name(&self) -> &str {
        match self {
            Self::Toolset(name) | Self::Server(name) => name,
        }
    }

    pub fn server(&self) -> Option<&str> {
        match self {
            Self::Toolset(_) => None,
            Self::Server(name) => Some(name),
        }
    }
}

/// [`ToolGroup::name`] of an entry of a list, which may name a server in either way.
pub fn plain_name(entry: &str) -> &str {
    entry.strip_prefix(SERVER_PREFIX).unwrap_or(entry)
}

impl fmt::Display for ToolGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Toolset(name) => f.write_str(name),
            Self::Server(name) => write!(f, "{SERVER_PREFIX}{name}"),
        }
    }
}

impl From<String> for ToolGroup {
    fn from(spelling: String) -> Self {
        Self::parse(&spelling)
    }
}

impl From<ToolGroup> for String {
    fn from(group: ToolGroup) -> Self {
        group.to_string()
    }
}
