//! Toolsets that are used, but never on this platform.

use crate::check::{Check, Verdict};
use crate::costs::Month;
use anyhow::Result;
use lean_analysis::toolsets::idle;
use lean_analysis::toolsets::idle_on_platform::{self, RULE, has_long_history};
use lean_analysis::toolsets::sync::{followers, source};
use lean_analysis::{Input, spend};
use lean_report::{Finding, Severity};
use lean_snapshot::{CRON, Need, Snapshot};
use lean_task::Task;
use lean_text::{list, size, t};
use std::collections::BTreeMap;

pub const CHECK: Check = Check::new("toolsets", &[RULE], judge)
    .needs(&[Need::Measurement])
    .more_needs(more_needs);

fn more_needs(input: &Input) -> Result<Vec<Need>> {
    let mut needs = idle::needs(input)?;
    if !needs.is_empty() {
        needs.extend(spend::NEEDS);
    }
    Ok(needs)
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let Some(figures) = idle::figures_of_a_home(snapshot)? else {
        return Ok(());
    };
    let mut platforms = Vec::new();
    for platform in figures.platforms.keys() {
        if has_long_history(snapshot, platform)? {
            platforms.push(platform);
        }
    }
    if platforms.is_empty() {
        return Ok(());
    }
    let idle_everywhere = idle::find(input)?;
    let month = Month::of(input, &[])?;
    for platform in platforms {
        let mut groups = idle_on_platform::find(input, figures, platform)?;
        for idle in &idle_everywhere {
            if !idle.is_partial {
                groups.remove(idle.group.name());
            }
        }
        if !groups.is_empty() {
            verdict.add(finding(input, &month, platform, &groups)?);
        }
    }
    Ok(())
}

/// Jobs are judged one by one, and a list that the sync rule ties to another would only drift.
fn is_free_to_differ(snapshot: &Snapshot, platform: &str) -> Result<bool> {
    let followers = followers(snapshot)?;
    let leads_others = platform == source(snapshot) && !followers.is_empty();
    let follows_a_policy = snapshot.policy.toolsets.is_some() && followers.contains(&platform);
    Ok(platform != CRON && !leads_others && !follows_a_policy)
}

fn finding(
    input: Input,
    month: &Month,
    platform: &str,
    groups: &BTreeMap<String, u64>,
) -> Result<Finding> {
    let snapshot = input.snapshot;
    let bytes = groups.values().sum();
    let bytes_by_platform = BTreeMap::from([(platform.to_owned(), bytes)]);
    let week = month.cost_of(&bytes_by_platform).for_a_week();
    let is_worth_it = week.is_above_floor(snapshot) && is_free_to_differ(snapshot, platform)?;
    let message = t!(
        "idle-on-platform",
        platform,
        names = list(groups.keys()),
        bytes = size(bytes)
    );
    let task = Task::drop(groups.keys(), &[platform.to_owned()]);
    Ok(
        Finding::new(RULE, Severity::warning_if(is_worth_it), platform, message)
            .weight(bytes)
            .bytes_by_platform(bytes_by_platform)
            .members(groups.keys())
            .fix(input.offer(task, t!("fix-take", platform))),
    )
}
