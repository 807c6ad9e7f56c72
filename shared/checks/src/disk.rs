//! `disk/growth`: the home's heavy parts against the baseline, with what prunes each.

use crate::baseline::Baseline;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_home::{Home, files};
use lean_report::{Finding, Report, Severity, Table};
use lean_text::{disk_size, exact, t};
use std::collections::BTreeMap;

const RULE: &str = "disk/growth";
pub const CHECK: Check = Check {
    family: "disk",
    rules: &[RULE],
    run,
};

/// Without a baseline, a part of this size speaks all the same.
const HUGE: u64 = 2 << 30;
/// Small files cost a NAS more than their bytes say.
const MANY_FILES: u64 = 1000;

pub type Parts = BTreeMap<String, Weight>;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct Weight {
    pub bytes: u64,
    pub files: u64,
}

/// Each part's name, what it consists of, and what prunes it. `logs/size` covers the logs.
type Part = (&'static str, &'static [&'static str], fn() -> String);
const PARTS: [Part; 8] = [
    ("state.db", &["state.db", "state.db-wal"], || {
        t!("prune-database")
    }),
    ("sessions", &["sessions"], || t!("prune-database")),
    ("state-snapshots", &["state-snapshots"], || {
        t!("prune-snapshots")
    }),
    ("backups", &["backups"], || t!("prune-backups")),
    ("checkpoints", &["checkpoints"], || t!("prune-checkpoints")),
    ("cron/output", &["cron/output"], || t!("prune-cron-output")),
    (
        "cache",
        &[
            "cache",
            "audio_cache",
            "image_cache",
            "video_cache",
            "document_cache",
            "browser_screenshots",
        ],
        || t!("prune-cache"),
    ),
    ("lean/backups", &["lean/backups"], || {
        t!("prune-own-backups")
    }),
];

pub(crate) fn weigh(home: &Home) -> Result<Parts> {
    let mut parts = Parts::new();
    for (name, paths, _) in PARTS {
        for path in paths {
            let (bytes, files) = files::weigh(&home.join(path))?;
            let weight = parts.entry(name.to_owned()).or_default();
            *weight = Weight {
                bytes: weight.bytes + bytes,
                files: weight.files + files,
            };
        }
    }
    parts.retain(|_, weight| weight.files > 0);
    Ok(parts)
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let (today, baseline, limits) = (
        snapshot.disk()?,
        snapshot.baseline()?.disk.as_ref(),
        &snapshot.policy.disk,
    );
    let baseline = baseline.map(|baseline| {
        snapshot
            .history()
            .ok()
            .and_then(|history| history.lowest_disk(baseline))
            .unwrap_or(baseline)
    });
    let mut table = Table::new(
        t!("disk-title"),
        [String::new(), t!("column-bytes"), t!("column-files")],
    );
    for (name, _, pruner) in PARTS {
        let Some(now) = today.get(name) else { continue };
        table.row(
            [name.to_owned(), disk_size(now.bytes), exact(now.files)],
            now.bytes,
        );
        report.metrics.push(
            lean_report::Metric::new("disk_bytes", "The heavy parts of the home.", now.bytes)
                .with("part", name),
        );
        let grew = |before, now: u64, least| {
            limits.tolerance.overshoot(before, now).is_some() && now - before >= least
        };
        let bytes = disk_size(now.bytes);
        let message = match baseline.map(|parts| parts.get(name).copied().unwrap_or_default()) {
            None if now.bytes >= HUGE => t!("disk-huge", name, bytes),
            Some(before) if grew(before.bytes, now.bytes, limits.min_growth.0) => {
                t!("disk-growth", name, bytes, before = disk_size(before.bytes))
            }
            Some(before) if name == "cron/output" && grew(before.files, now.files, MANY_FILES) => {
                t!(
                    "disk-files",
                    name,
                    files = exact(now.files),
                    before = exact(before.files)
                )
            }
            _ => continue,
        };
        let finding = Finding::new(RULE, Severity::Warning, name, message)
            .advice(pruner())
            .weight(now.bytes);
        report.add(finding.keep(snapshot.command("log-inspect", &["--update-baseline"])));
    }
    table.rank(PARTS.len());
    if !today.is_empty() {
        report.tables.push(table);
        report.attach("disk", today);
    }
    Ok(())
}

pub fn update_baseline(snapshot: &Snapshot, baseline: &mut Baseline) -> Result<Vec<String>> {
    let (today, earlier) = (weigh(&snapshot.home)?, baseline.disk.take());
    let total = |parts: &Parts| disk_size(parts.values().map(|weight| weight.bytes).sum());
    let bytes = earlier
        .iter()
        .chain([&today])
        .map(total)
        .collect::<Vec<_>>()
        .join(" → ");
    // What is accepted now will not speak again, so a first baseline must not swallow it without a word.
    let huge = PARTS.iter().filter_map(|(name, _, pruner)| {
        Some((
            name,
            today.get(*name).filter(|now| now.bytes >= HUGE)?,
            pruner,
        ))
    });
    let huge = huge.map(|(name, now, pruner)| {
        format!(
            "{}. {}",
            t!("disk-huge", name = *name, bytes = disk_size(now.bytes)),
            pruner()
        )
    });
    let lines = [t!("disk-baseline", bytes)]
        .into_iter()
        .chain(huge)
        .collect();
    baseline.disk = Some(today);
    Ok(lines)
}
