//! `prompt-size --diff`: what changed since the baseline, part by part.

use super::difference::{Pair, section_label};
use super::growth::comparable;
use crate::Snapshot;
use anyhow::{Context, Result};
use lean_report::unified_diff;
use lean_text::{exact, t};
use std::collections::{BTreeMap, BTreeSet};

/// One line for each name whose size changed, the largest change first.
fn changed(
    before: &BTreeMap<String, u64>,
    now: &BTreeMap<String, u64>,
    label: impl Fn(&str) -> String,
) -> Vec<String> {
    let mut names: Vec<_> = before
        .keys()
        .chain(now.keys())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(|name| (name, before.get(name), now.get(name)))
        .collect();
    names.sort_by_key(|(_, before, now)| {
        std::cmp::Reverse(before.unwrap_or(&0).abs_diff(*now.unwrap_or(&0)))
    });
    let line = |(name, before, now): (&String, Option<&u64>, Option<&u64>)| match (
        before.copied(),
        now.copied(),
    ) {
        (None, Some(now)) => Some(format!("+ {}: {} B", label(name), exact(now))),
        (Some(before), None) => Some(format!("- {}: {} B", label(name), exact(before))),
        (Some(before), Some(now)) if before != now => Some(format!(
            "~ {}: {} B → {} B",
            label(name),
            exact(before),
            exact(now)
        )),
        _ => None,
    };
    names.into_iter().filter_map(line).collect()
}

pub fn since_baseline(snapshot: &Snapshot) -> Result<Vec<String>> {
    let measured = &snapshot
        .measurement()?
        .with_context(|| t!("agent-none"))?
        .figures;
    let earlier = &super::comparable(snapshot, measured)
        .with_context(|| {
            t!(
                "nothing-to-compare",
                command = super::accept_command(snapshot)
            )
        })?
        .figures;
    let today = &comparable(measured, earlier);
    let totals = |figures: &lean_prompt::Figures| {
        figures
            .platforms
            .iter()
            .map(|(platform, cost)| (platform.clone(), cost.total))
            .collect()
    };
    let mut lines = changed(&totals(earlier), &totals(today), str::to_owned);
    // Platforms usually change alike, and are then listed together.
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for (platform, pair) in Pair::all(earlier, today) {
        let tools = changed(&pair.before.tool_bytes, &pair.now.tool_bytes, |name| {
            t!("tool-named", name)
        });
        alike
            .entry(
                [
                    changed(&pair.before.sections, &pair.now.sections, section_label),
                    tools,
                ]
                .concat(),
            )
            .or_default()
            .push(platform.as_str());
    }
    for (parts, platforms) in alike.into_iter().filter(|(parts, _)| !parts.is_empty()) {
        lines.extend(
            [String::new(), platforms.join(", ")]
                .into_iter()
                .chain(parts),
        );
    }
    lines.extend(changed(&earlier.skills, &today.skills, |name| {
        t!("skill-named", name)
    }));
    for (name, tool) in &today.tools {
        if let Some(old) = earlier
            .tools
            .get(name)
            .filter(|old| old.description != tool.description)
        {
            let [old, new] =
                [old, tool].map(|tool| tool.description.join("\n").replace(". ", ".\n") + "\n");
            lines.extend([String::new()].into_iter().chain(unified_diff(
                [name, name],
                &old,
                &new,
                1,
            )));
        }
    }
    Ok(if lines.is_empty() {
        vec![t!("no-change")]
    } else {
        lines
    })
}
