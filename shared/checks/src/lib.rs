//! Snapshot in, findings and fixes out. Never prints or writes.

pub mod baseline;
pub mod config;
pub mod cron;
mod dialects;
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

const WEEKLY: [&[Check]; 6] = [
    config::CHECKS,
    prompt::CHECKS,
    toolsets::CHECKS,
    skills::CHECKS,
    logs::CHECKS,
    &[cron::CHECK, disk::CHECK, history::CHECK],
];

/// What `weekly-checkup` runs.
pub fn all() -> Vec<Check> {
    WEEKLY.concat()
}

/// Gathered while compiling, so that a tool does not link the checks of the others.
const RULES: [&[&str]; 64] = {
    let mut rules: [&[&str]; 64] = [&[prompt::cache::RULE]; 64];
    let (mut family, mut filled) = (0, 1);
    while family <= WEEKLY.len() {
        let mut checks = if family < WEEKLY.len() {
            WEEKLY[family]
        } else {
            upgrade::CHECKS
        };
        while let [check, rest @ ..] = checks {
            (rules[filled], checks) = (check.rules, rest);
            filled += 1;
        }
        family += 1;
    }
    rules
};

pub fn is_rule(id: &str) -> bool {
    RULES.iter().any(|rules| rules.contains(&id))
}

/// A config that Hermes cannot read is nothing to live with.
pub fn can_be_accepted(rule: &str) -> bool {
    is_rule(rule) && rule != "config/unparsable"
}
