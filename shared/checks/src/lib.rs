//! Snapshot in, findings and fixes out. Never prints or writes.

pub mod baseline;
pub mod config;
pub mod cron;
pub mod disk;
mod draft;
pub mod history;
pub mod logs;
pub mod policy;
pub mod prompt;
mod shell;
pub mod skills;
mod snapshot;
pub mod toolsets;
pub mod upgrade;

pub use draft::{Draft, json_step};
pub use shell::Shell;
pub use snapshot::{Agent, Meter, Snapshot};

use lean_report::Report;

/// One small file each. An error that `run` returns becomes a gap.
#[derive(Clone, Copy)]
pub struct Check {
    /// Names the check in a gap.
    pub family: &'static str,
    /// The rules that it can raise, so that an accepted finding that is gone can be told from one not looked for.
    pub rules: &'static [&'static str],
    pub run: fn(&Snapshot, &mut Report) -> anyhow::Result<()>,
}

/// What `weekly-checkup` runs.
pub fn all() -> Vec<Check> {
    [
        config::CHECKS,
        prompt::CHECKS,
        toolsets::CHECKS,
        skills::CHECKS,
        logs::CHECKS,
        &[cron::CHECK, disk::CHECK, history::CHECK],
    ]
    .concat()
}

pub fn is_rule(id: &str) -> bool {
    id == prompt::cache::RULE || all().iter().chain(upgrade::CHECKS).any(|check| check.rules.contains(&id))
}

/// A config that Hermes cannot read is nothing to live with.
pub fn can_be_accepted(rule: &str) -> bool {
    is_rule(rule) && rule != "config/unparsable"
}
