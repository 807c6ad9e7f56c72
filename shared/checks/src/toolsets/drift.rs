//! A platform whose toolsets differ from the rule.

use crate::check::{Check, Verdict};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::config::first_damage;
use lean_analysis::toolsets::sync::{Deviation, Lists, RULE, followers, source, spared};
use lean_analysis::toolsets::{bytes_on, used_lately};
use lean_report::{Cause, Finding, Severity};
use lean_snapshot::toolsets::LISTS;
use lean_snapshot::{Names, Need, Snapshot};
use lean_task::Task;
use lean_text::{list, series, size, t};
use std::cmp::Reverse;

pub const CHECK: Check = Check::new("toolsets", &[RULE], judge)
    .needs(&[Need::Measurement, Need::Journal])
    .more_needs(more_needs)
    .under_each_dialect();

/// No fix takes away what is in use.
fn more_needs(input: &Input) -> Result<Vec<Need>> {
    let rule = input.snapshot.policy.toolsets.clone().unwrap_or_default();
    for input in input.each_dialect() {
        let lists = Lists::on_disk(input)?;
        for platform in followers(input.snapshot)? {
            if !lists.deviation(platform, &rule).surplus.is_empty() {
                return Ok(vec![Need::Usage]);
            }
        }
    }
    Ok(Vec::new())
}

fn judge(input: Input, verdict: &mut Verdict) -> Result<()> {
    let snapshot = input.snapshot;
    let lists = Lists::on_disk(input)?;
    // The damage has a finding of its own, and a comparison with it would only mislead.
    if first_damage(input, lists.resolver, source(snapshot)).is_some() {
        return Ok(());
    }
    let rule = snapshot.policy.toolsets.clone().unwrap_or_default();
    let section = lists.resolver.settings.at(&[LISTS]);
    for platform in followers(snapshot)? {
        let deviation = lists.deviation(platform, &rule);
        let finding = if !deviation.surplus.is_empty() {
            too_much(lists, platform, &deviation)?
        } else if !deviation.missing.is_empty() {
            too_little(input, platform, &deviation.missing)
        } else {
            continue;
        };
        let line = section
            .entry(platform)
            .map_or(section.line, |entry| entry.key.line);
        let finding = finding
            .keep(input.offer(Task::InitPolicy, t!("keep-as-it-is")))
            .at(&snapshot.home.config_path(), line)
            .symptom_of(Cause::List(platform.to_owned()));
        verdict.add(finding);
    }
    Ok(())
}

fn lacks(snapshot: &Snapshot, platform: &str, missing: &Names) -> String {
    t!(
        "drift-less",
        platform,
        source = source(snapshot),
        names = list(missing)
    )
}

/// Without a policy, a shorter list is taken for its owner's choice.
fn too_little(input: Input, platform: &str, missing: &Names) -> Finding {
    let message = lacks(input.snapshot, platform, missing);
    if input.snapshot.policy.toolsets.is_none() {
        return Finding::new(RULE, Severity::Note, platform, message);
    }
    let grant = input.offer_to_grant(&Task::SyncPlatforms(vec![platform.to_owned()]));
    Finding::new(RULE, Severity::Warning, platform, message).fix(grant)
}

fn too_much(lists: Lists, platform: &str, deviation: &Deviation) -> Result<Finding> {
    let input = lists.input;
    let snapshot = input.snapshot;
    let Deviation { surplus, missing } = deviation;
    let has_policy = snapshot.policy.toolsets.is_some();
    let names = with_sizes(snapshot, platform, surplus);
    let message = if has_policy {
        t!("drift-beyond-policy", platform, names)
    } else {
        t!("drift-more", platform, source = source(snapshot), names)
    };
    let bytes = surplus
        .iter()
        .map(|name| bytes_on(snapshot, platform, name));
    let mut finding = Finding::new(RULE, Severity::Warning, platform, message)
        .members(surplus)
        .weight(surplus.len() as u64)
        .bytes_by_platform([(platform.to_owned(), bytes.sum())].into());
    if lists.resolver.list(platform).is_none() {
        finding = finding.background(t!("drift-no-list"));
    }
    let also_adds = has_policy && !missing.is_empty();
    if also_adds {
        finding = finding.detail(lacks(snapshot, platform, missing));
    }

    let used = used_lately(input, platform, surplus)?;
    let unused = surplus - &used;
    if !used.is_empty() {
        finding = finding.detail(t!("drift-used", names = list(&used)));
    }
    if unused.is_empty() {
        return Ok(finding);
    }
    if !also_adds && lists.effective(platform) == unused {
        finding = finding.detail(t!("fix-leaves-no-tool", platform));
    }
    let platforms = vec![platform.to_owned()];
    let words = taking_away(platform, &used);
    let would_sync_take_used = spared(input, platform, surplus)? != used;
    let offer = if would_sync_take_used {
        input.offer(Task::drop(&unused, &platforms), words)
    } else if also_adds {
        input.offer_to_grant(&Task::SyncPlatforms(platforms))
    } else {
        input.offer(Task::SyncPlatforms(platforms), words)
    };
    Ok(finding.fix(offer))
}

/// The words of a fix for a finding that has named what is too much, and what of that is `used`.
pub(super) fn taking_away(platform: &str, used: &Names) -> String {
    if used.is_empty() {
        t!("fix-take", platform)
    } else {
        t!("fix-take-others", platform)
    }
}

/// The heaviest first.
fn with_sizes(snapshot: &Snapshot, platform: &str, names: &Names) -> String {
    let mut sized: Vec<_> = names
        .iter()
        .map(|name| (name, bytes_on(snapshot, platform, name)))
        .collect();
    sized.sort_by_key(|(_, bytes)| Reverse(*bytes));
    let mut labels = Vec::new();
    for (name, bytes) in sized {
        labels.push(if bytes > 0 {
            t!("with-aside", text = name, aside = size(bytes))
        } else {
            name.clone()
        });
    }
    series(labels)
}
