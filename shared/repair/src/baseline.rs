//! `--update-baseline`: puts today's figures into the baseline, and says what changed.

use crate::plan::Plan;
use anyhow::{Context, Result, bail};
use lean_analysis::disk::{HUGE, pruning_advice};
use lean_analysis::history::total_bytes;
use lean_analysis::logs::{stored_digests, unknown_problems};
use lean_analysis::loss;
use lean_snapshot::{
    Baseline, Figures, HeavyPart, LogsBaseline, Names, Need, PromptBaseline, Snapshot,
    SpaceBaseline,
};
use lean_task::BaselinePart;
use lean_text::{disk_size, exact, list, t};

const MOST_KNOWN_MESSAGES: usize = 5000;

pub fn needs(part: BaselinePart) -> &'static [Need] {
    match part {
        BaselinePart::Prompt => &[Need::Measurement],
        BaselinePart::Logs => &[Need::AllLogs],
        BaselinePart::Disk => &[Need::Disk, Need::Space],
        BaselinePart::Inventory => loss::NEEDS,
    }
}

pub fn has(baseline: &Baseline, part: BaselinePart) -> bool {
    match part {
        BaselinePart::Prompt => baseline.prompt.is_some(),
        BaselinePart::Logs => baseline.logs.is_some(),
        BaselinePart::Disk => baseline.disk.is_some(),
        BaselinePart::Inventory => baseline.inventory.is_some(),
    }
}

/// Gives the lines that tell of it.
pub fn update(
    part: BaselinePart,
    snapshot: &Snapshot,
    baseline: &mut Baseline,
) -> Result<Vec<String>> {
    match part {
        BaselinePart::Prompt => update_prompt(snapshot, baseline),
        BaselinePart::Logs => update_logs(snapshot, baseline),
        BaselinePart::Disk => update_disk(snapshot, baseline),
        BaselinePart::Inventory => Ok(update_inventory(snapshot, baseline)),
    }
}

/// The same as a step that can be undone.
pub(crate) fn plan(part: BaselinePart, snapshot: &Snapshot, plan: &mut Plan) -> Result<()> {
    let mut baseline = snapshot.baseline.get()?.clone();
    let lines = update(part, snapshot, &mut baseline)?;
    let file = snapshot.baseline_file.get()?;
    plan.tell_edits(&file.path, lines);
    plan.write_json(file, &baseline)
}

fn update_prompt(snapshot: &Snapshot, baseline: &mut Baseline) -> Result<Vec<String>> {
    let measurement = snapshot
        .measurement
        .get()?
        .as_ref()
        .with_context(|| t!("agent-none"))?;
    let today = &measurement.figures;
    let mut new = PromptBaseline {
        figures: today.clone(),
        taken: snapshot.now,
        had_settings: snapshot
            .settings
            .if_readable()
            .is_some_and(|settings| !settings.document.root.entries().is_empty()),
        ..PromptBaseline::default()
    };
    let mut earlier = None;
    if let Some(old) = &baseline.prompt {
        if old.figures.source == today.source {
            carry_over(old, &mut new);
            earlier = Some(&old.figures);
        } else if let Some(cause) = &measurement.fallback_cause {
            // A failed probe must not replace the agent's own figures with the fallback's. Removing
            // the file allows it.
            bail!("{cause}");
        }
    }
    let lines = prompt_lines(earlier, &new.figures);
    baseline.prompt = Some(new);
    Ok(lines)
}

/// Keeps the servers that are down today, and the days on which toolsets were not yet there.
fn carry_over(old: &PromptBaseline, new: &mut PromptBaseline) {
    new.figures = new.figures.carrying(&old.figures);
    for tool in new.figures.tools.keys() {
        let group = new.figures.group(tool);
        if !old.figures.has_group(&group) {
            new.absent_on.insert(group, old.taken.date_naive());
        } else if let Some(&day) = old.absent_on.get(&group) {
            new.absent_on.insert(group, day);
        }
    }
}

fn prompt_lines(earlier: Option<&Figures>, today: &Figures) -> Vec<String> {
    let mut lines = Vec::new();
    for (platform, cost) in &today.platforms {
        lines.push(
            match earlier.and_then(|earlier| earlier.platforms.get(platform)) {
                Some(old) if old.total != cost.total => format!(
                    "{platform}: {} B → {} B",
                    exact(old.total),
                    exact(cost.total)
                ),
                _ => format!("{platform}: {} B", exact(cost.total)),
            },
        );
    }
    if !today.unmeasured.is_empty() {
        lines.push(t!("unmeasured-list", names = list(today.unmeasured.keys())));
    }
    lines
}

fn update_logs(snapshot: &Snapshot, baseline: &mut Baseline) -> Result<Vec<String>> {
    let digest = &snapshot.all_logs.get()?.digest;
    if let Some(cause) = digest.unreadable.first() {
        bail!("{cause}");
    }
    let groups = unknown_problems(snapshot, digest);
    let mut known: Names = groups
        .iter()
        .flat_map(|group| stored_digests(group))
        .take(MOST_KNOWN_MESSAGES)
        .collect();
    // A rare warning is not new again when the log that had it has been rotated away.
    if let Some(old) = baseline.logs.take() {
        known.extend(
            old.known
                .into_iter()
                .take(MOST_KNOWN_MESSAGES - known.len()),
        );
    }
    baseline.logs = Some(LogsBaseline {
        taken: snapshot.now,
        known,
    });
    Ok(vec![t!("log-baseline", count = groups.len())])
}

/// One damaged file of Hermes's does not keep the sizes from being accepted.
fn update_inventory(snapshot: &Snapshot, baseline: &mut Baseline) -> Vec<String> {
    let inventory = match loss::accepted(snapshot) {
        Ok(inventory) => baseline.inventory.insert(inventory),
        Err(error) => return vec![t!("inventory-kept", cause = format!("{error:#}"))],
    };
    vec![t!(
        "inventory-baseline",
        jobs = inventory.jobs.len(),
        skills = inventory.skills.len(),
        servers = inventory.config.servers.len(),
        plugins = inventory.plugins.len()
    )]
}

fn update_disk(snapshot: &Snapshot, baseline: &mut Baseline) -> Result<Vec<String>> {
    let today = snapshot.disk.get()?;
    let mut bytes = disk_size(total_bytes(today));
    if let Some(old) = baseline.disk.replace(today.clone()) {
        bytes = format!("{} → {bytes}", disk_size(total_bytes(&old)));
    }
    if let Some(space) = snapshot.space.get()? {
        baseline.space = Some(SpaceBaseline {
            taken: snapshot.now,
            volume: space.volume,
            home_bytes: space.home_bytes,
            heaps: space
                .heaps
                .iter()
                .map(|heap| (heap.key(), heap.weight.bytes))
                .collect(),
        });
    }
    let mut lines = vec![t!("disk-baseline", bytes)];
    // What is accepted now will not speak again, so a first baseline must not swallow it without a
    // word.
    for part in HeavyPart::ALL {
        if let Some(weight) = today.get(part.name())
            && weight.bytes >= HUGE
        {
            let huge = t!(
                "disk-huge",
                name = part.name(),
                bytes = disk_size(weight.bytes)
            );
            lines.push(format!("{huge}. {}", pruning_advice(part)));
        }
    }
    Ok(lines)
}
