//! What is known of config.yaml and jobs.json as files, whether or not they parse.

use crate::Time;
use lean_config::SyntaxError;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct ConfigFile {
    pub exists: bool,
    /// Neither our loader nor Hermes's own takes the file.
    pub syntax_error: Option<SyntaxError>,
    /// The home's owner, if the file's permissions keep that user out.
    pub locked_out: Option<Owner>,
    /// A package manager owns the file.
    pub is_managed: bool,
    /// The administrator's file, whose settings beat the user's.
    pub managed_path: PathBuf,
    /// A plugin may bring names that no table has.
    pub has_plugins: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Owner {
    pub user: u32,
    pub group: u32,
}

/// Files and folders that Hermes needs, and that keep the home's owner out.
#[derive(Clone, Debug)]
pub struct LockedOut {
    pub owner: Owner,
    pub paths: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Scheduler {
    /// Why Hermes cannot load jobs.json either.
    pub load_error: Option<String>,
    /// When it last looked at its jobs.
    pub last_tick: Option<Time>,
}
