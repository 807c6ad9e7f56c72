//! All checks, and all rules.

use crate::check::Check;
use crate::{
    config, cron, disk, gateway, health, logs, loss, prompt, schedule, skills, spend, toolsets,
    upgrade,
};

/// What `weekly-checkup` runs.
pub fn weekly() -> Vec<Check> {
    [
        config::CHECKS,
        health::CHECKS,
        loss::CHECKS,
        spend::CHECKS,
        prompt::CHECKS,
        toolsets::CHECKS,
        &[gateway::CHECK],
        skills::CHECKS,
        logs::CHECKS,
        cron::CHECKS,
        disk::CHECKS,
    ]
    .concat()
}

/// Those too that only one flag or command runs.
pub fn all() -> Vec<Check> {
    [
        &weekly(),
        upgrade::CHECKS,
        &[prompt::cache::CHECK, schedule::CHECK],
    ]
    .concat()
}

pub(crate) fn is_rule(id: &str) -> bool {
    all().iter().any(|check| check.rules.contains(&id))
}

/// A config that Hermes cannot read, or a checkup that does not run, is nothing to live with.
pub fn can_be_accepted(rule: &str) -> bool {
    is_rule(rule) && ![config::unparsable::RULE, schedule::RULE].contains(&rule)
}
