//! What was read from the logs.

use crate::{Digest, Entry, Level, Seconds};
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Logs {
    pub digest: Digest,
    /// The known messages, which groups and incidents refer to by index.
    pub catalogue: Vec<Entry>,
}

/// A file in `logs/` that is past the policy's limit.
#[derive(Clone, Debug)]
pub struct OversizedLog {
    pub path: PathBuf,
    /// Below `logs/`.
    pub name: String,
    pub bytes: u64,
    pub kind: LogKind,
    pub filler: Option<Filler>,
    /// Only of mcp-stderr.log.
    pub most_started: Option<ServerStarts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogKind {
    /// A text log that is no other file through a link.
    Text,
    /// An old part of a log that something rotates.
    Rotated,
    Other,
}

/// The message that takes most of a sample from a log's end.
#[derive(Clone, Debug)]
pub struct Filler {
    pub template: String,
    pub bytes: u64,
    pub sample_bytes: u64,
}

#[derive(Clone, Debug)]
pub struct ServerStarts {
    pub name: String,
    pub count: u64,
}

/// A record from the end of mcp-stderr.log, to which all MCP servers write.
#[derive(Clone, Debug)]
pub enum McpEvent {
    /// The header that Hermes writes before it starts a server.
    Started {
        server: String,
        time: Option<Seconds>,
    },
    /// What some server wrote within the window.
    Output {
        level: Level,
        message: String,
        detail: String,
    },
}

impl McpEvent {
    /// Below the home.
    pub const FILE: &str = "logs/mcp-stderr.log";
}
