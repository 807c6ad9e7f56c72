//! Toolsets and servers that one platform never calls, whatever the others do.

use super::idle::{self, WORTH_A_WARNING, WantedBack};
use super::novelty::is_new;
use super::sync::Lists;
use super::uses::Uses;
use crate::Input;
use anyhow::Result;
use lean_snapshot::{CRON, Figures, Snapshot};
use std::collections::BTreeMap;

pub const RULE: &str = "toolsets/idle-on-platform";

/// Whether the platform's own history is long enough to take "no use was seen" for "unused".
pub fn has_long_history(snapshot: &Snapshot, platform: &str) -> Result<bool> {
    let usage = snapshot.usage.get()?;
    if platform == CRON {
        // A job that has not run yet may need anything.
        for job in snapshot.jobs.get()? {
            let takes_this_list = job.is_active && !job.no_agent && job.own_list().is_none();
            if takes_this_list && !usage.jobs.contains_key(&job.id) {
                return Ok(false);
            }
        }
    }
    let limits = &snapshot.policy.idle;
    let (days, conversations) = match usage.platforms.get(platform) {
        Some(own) => ((snapshot.now - own.since).num_days(), own.conversations),
        None => (0, 0),
    };
    Ok(days >= limits.min_days.into() && conversations >= limits.min_sessions)
}

/// The bytes of each that its list could do without.
pub fn find(input: Input, figures: &Figures, platform: &str) -> Result<BTreeMap<String, u64>> {
    let snapshot = input.snapshot;
    let mut found = BTreeMap::new();
    let Some(cost) = figures.platforms.get(platform) else {
        return Ok(found);
    };
    let uses = Uses::new(input)?;
    let relied_on = uses.relied_on()?;
    let wanted_back = WantedBack::of(snapshot)?;
    let choices = Lists::on_disk(input)?.effective(platform);
    for (group, bytes) in figures.toolsets(cost) {
        let name = group.name();
        if bytes < WORTH_A_WARNING
            || !choices.contains(name)
            || uses.last_on(name, platform).is_some()
            || uses.is_needed(name, &relied_on)?
            || input.accepts(idle::RULE, name)
        {
            continue;
        }
        let mut is_spared = false;
        let mut has_old_tool = false;
        for tool in figures.tools_of(&group) {
            is_spared |= wanted_back.has(name, tool);
            has_old_tool |= !is_new(snapshot, figures, tool, Some(platform))?;
        }
        if has_old_tool && !is_spared {
            found.insert(name.to_owned(), bytes);
        }
    }
    Ok(found)
}
