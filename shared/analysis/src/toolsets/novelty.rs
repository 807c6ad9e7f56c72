//! Whether a tool has been there long enough to be called idle.

use crate::prompt::baseline_for;
use anyhow::Result;
use lean_snapshot::toolsets::current_name;
use lean_snapshot::{Figures, PromptBaseline, Snapshot, Time};

/// It appeared a short while ago, on that platform or else on any, and so has had no time to be
/// used.
pub(super) fn is_new(
    snapshot: &Snapshot,
    today: &Figures,
    tool: &str,
    platform: Option<&str>,
) -> Result<bool> {
    let is_recent =
        |time: Time| (snapshot.now - time).num_days() < snapshot.policy.idle.min_days.into();
    let sightings = snapshot.sightings.get()?;
    let first_seen = sightings.first_seen(tool, platform).unwrap_or(snapshot.now);
    let mut was_absent = sightings.since.is_some_and(|since| since < first_seen);
    if let Some(baseline) = baseline_for(snapshot, today) {
        was_absent |= !has_tool(baseline, tool, platform);
        // A baseline may have come here without the sightings, as in CI.
        if let Some(day) = baseline.absent_on.get(&today.group(tool))
            && is_recent(day.and_time(Default::default()).and_utc())
        {
            return Ok(true);
        }
    }
    Ok(was_absent && is_recent(first_seen))
}

fn has_tool(baseline: &PromptBaseline, tool: &str, platform: Option<&str>) -> bool {
    for (name, cost) in &baseline.figures.platforms {
        if platform.is_none_or(|platform| platform == name)
            && cost
                .offered()
                .any(|known| current_name(known) == current_name(tool))
        {
            return true;
        }
    }
    false
}
