//! `prompt-size --diff`: what changed since the baseline, part by part.

use anyhow::{Context, Result};
use lean_analysis::Input;
use lean_analysis::prompt::{Pair, baseline_for, comparable, section_label};
use lean_report::unified_diff;
use lean_snapshot::{Figures, Need};
use lean_text::{exact, series, t};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

pub const NEEDS: &[Need] = &[Need::Measurement, Need::Baseline];

type Sizes = BTreeMap<String, u64>;

pub fn since_baseline(input: Input) -> Result<Vec<String>> {
    let snapshot = input.snapshot;
    let measured = &snapshot
        .measurement
        .get()?
        .as_ref()
        .with_context(|| t!("agent-none"))?
        .figures;
    let baseline = baseline_for(snapshot, measured).with_context(|| {
        t!(
            "nothing-to-compare",
            command = input.update_prompt_command()
        )
    })?;
    let earlier = &baseline.figures;
    let today = &comparable(measured, earlier);
    let mut lines = changed(&totals(earlier), &totals(today), str::to_owned);
    lines.extend(changed_parts(earlier, today));
    lines.extend(changed(&earlier.skills, &today.skills, |name| {
        t!("skill-named", name)
    }));
    lines.extend(changed_descriptions(earlier, today));
    if lines.is_empty() {
        lines.push(t!("no-change"));
    }
    Ok(lines)
}

fn totals(figures: &Figures) -> Sizes {
    figures
        .platforms
        .iter()
        .map(|(platform, cost)| (platform.clone(), cost.total))
        .collect()
}

/// One line for each name whose size changed, the largest change first.
fn changed(earlier: &Sizes, today: &Sizes, label: fn(&str) -> String) -> Vec<String> {
    let mut changes = Vec::new();
    for name in BTreeSet::from_iter(earlier.keys().chain(today.keys())) {
        let name_shown = label(name);
        changes.push(match (earlier.get(name), today.get(name)) {
            (None, Some(&now)) => (now, format!("+ {name_shown}: {} B", exact(now))),
            (Some(&before), None) => (before, format!("- {name_shown}: {} B", exact(before))),
            (Some(&before), Some(&now)) if before != now => (
                before.abs_diff(now),
                format!("~ {name_shown}: {} B → {} B", exact(before), exact(now)),
            ),
            _ => continue,
        });
    }
    changes.sort_by_key(|(bytes, _)| Reverse(*bytes));
    changes.into_iter().map(|(_, line)| line).collect()
}

/// Platforms usually change alike, and are then listed together.
fn changed_parts(earlier: &Figures, today: &Figures) -> Vec<String> {
    let mut platforms_by_change = BTreeMap::<_, Vec<_>>::new();
    for pair in Pair::all(earlier, today) {
        let mut parts = changed(&pair.before.sections, &pair.now.sections, section_label);
        parts.extend(changed(
            &pair.before.tool_bytes,
            &pair.now.tool_bytes,
            |name| t!("tool-named", name),
        ));
        if !parts.is_empty() {
            platforms_by_change
                .entry(parts)
                .or_default()
                .push(pair.platform);
        }
    }
    let mut lines = Vec::new();
    for (parts, platforms) in platforms_by_change {
        lines.push(String::new());
        lines.push(series(platforms));
        lines.extend(parts);
    }
    lines
}

fn changed_descriptions(earlier: &Figures, today: &Figures) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, tool) in &today.tools {
        if let Some(old) = earlier.tools.get(name)
            && old.description != tool.description
        {
            lines.push(String::new());
            lines.extend(unified_diff(
                [name, name],
                &by_sentence(&old.description),
                &by_sentence(&tool.description),
                1,
            ));
        }
    }
    lines
}

fn by_sentence(description: &[String]) -> String {
    description.join("\n").replace(". ", ".\n") + "\n"
}
