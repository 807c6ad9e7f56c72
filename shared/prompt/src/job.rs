//! What the probe's Python half, in `probe/`, is sent.

use crate::sharing::Recordings;
use lean_home::cron::JobShape;
use lean_home::{Home, Names, Settings};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The text for `python -c`. It loads the modules from the job.
pub(crate) const BOOTSTRAP: &str = include_str!("../probe/bootstrap.py");

#[derive(Serialize)]
pub(crate) struct Module {
    name: &'static str,
    pub source: &'static str,
}

macro_rules! module {
    ($name:literal) => {
        Module {
            name: $name,
            source: include_str!(concat!("../probe/", $name, ".py")),
        }
    };
}

/// Each imports only those before it.
pub(crate) const MODULES: &[Module] = &[
    module!("lean_supervisor"),
    module!("lean_hermes"),
    module!("lean_scratch"),
    module!("lean_guard"),
    module!("lean_runtime"),
    module!("lean_shortcuts"),
    module!("lean_sharing"),
    module!("lean_mcp"),
    module!("lean_request"),
    module!("lean_prices"),
    module!("lean_dialect"),
    module!("lean_migration"),
    module!("lean_main"),
];

/// Files that Hermes may rewrite while it reads them.
pub(crate) const COPIED: [&str; 13] = [
    ".env",
    "SOUL.md",
    "auth.json",
    "honcho.json",
    "mem0.json",
    "memories/MEMORY.md",
    "memories/USER.md",
    "context_length_cache.yaml",
    "models_dev_cache.json",
    "cache/discord_capabilities.json",
    "cache/endpoint_model_metadata.json",
    "cache/openrouter_model_metadata.json",
    "cache/tool_discovery_cache.json",
];
/// Folders that Hermes only reads.
const LINKED: [&str; 7] = [
    "skills",
    "plugins",
    "node",
    "node_modules",
    "bin",
    "installs",
    "tools",
];

/// Sent as one line of JSON on stdin.
#[derive(Serialize)]
pub(crate) struct Job<'a> {
    pub modules: &'static [Module],
    pub home: &'a Path,
    pub root: &'a Path,
    /// The private folder in which to build a copy of the home.
    pub scratch: PathBuf,
    /// The text of the copy's config.yaml.
    pub config: &'a str,
    pub copied: Vec<&'static str>,
    pub linked: Vec<String>,
    /// With none, Hermes is only asked how it reads the config.
    pub platforms: &'a Names,
    /// Of the cron jobs that have a list of their own.
    pub job_shapes: &'a BTreeSet<JobShape>,
    /// The MCP servers of the config that are to be started.
    pub servers: Names,
    /// For the servers that plugins bring, which only Hermes knows of.
    pub not_contacted: &'a [String],
    /// The time for all servers together.
    pub server_seconds: f64,
    /// What servers have answered before. With `None`, nothing is recorded either.
    pub recordings: Option<Recordings>,
    /// Hermes's source, if its Python does not find it by itself.
    pub checkout: Option<&'a Path>,
    pub bytecode: Option<&'a Path>,
    pub install_switch: String,
    pub shortcuts: bool,
    pub migrates: bool,
}

pub(crate) fn files_to_copy(home: &Home) -> Vec<&'static str> {
    let mut names = COPIED.to_vec();
    names.retain(|name| home.join(name).exists());
    names
}

pub(crate) fn folders_to_link(home: &Home, settings: &Settings) -> Vec<String> {
    let mut names = LINKED.map(str::to_owned).to_vec();
    for dir in settings.at(&["skills", "external_dirs"]).one_or_many() {
        let dir = dir.trim();
        let is_relative_to_home = !dir.starts_with(['/', '~', '$']);
        if is_relative_to_home {
            names.push(dir.to_owned());
        }
    }
    names.retain(|name| home.join(name).exists());
    names
}
