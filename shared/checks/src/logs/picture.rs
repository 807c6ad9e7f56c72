//! The groups themselves, for `--show` and JSON.

use crate::{Check, Snapshot};
use anyhow::Result;
use lean_logs::{Class, Clock, Digest, Group, MOST_READ, Trend};
use lean_report::{Finding, Report, Severity, Table};
use lean_text::{disk_size, exact, t};
use serde_json::{Value, json};

const PARTIAL: &str = "logs/partial";
pub const CHECK: Check = Check {
    family: "logs",
    rules: &[PARTIAL],
    run,
};

fn describe(snapshot: &Snapshot, digest: &Digest, group: &Group) -> Value {
    let (first, last) = group
        .tally
        .span
        .map(|(first, last)| (Clock::time(first), Clock::time(last)))
        .unzip();
    let entry = group
        .entry
        .map(|entry| &snapshot.log_catalogue().entries[entry]);
    let mut described = json!({
        "template": group.template, "count": group.tally.count, "bytes": group.tally.bytes, "class": group.class,
        "level": group.level, "first": first, "last": last, "trend": group.tally.trend(&digest.total),
        "reason": entry.map(|entry| entry.reason.about("<*>")), "overflow": group.is_overflow,
    });
    if snapshot.log_options.with_lines {
        described["lines"] = group.lines.iter().map(|(_, line)| *line).collect();
        if digest.paths.len() > 1 {
            described["line_files"] = group.lines.iter().map(|(source, _)| *source).collect();
        }
    }
    described
}

fn table(title: String, digest: &Digest, weight: fn(&Group) -> u64, most: usize) -> Table {
    let mut table = Table::new(
        title,
        [
            String::new(),
            t!("column-count"),
            t!("column-bytes"),
            t!("column-class"),
        ],
    );
    for group in &digest.groups {
        let class = match group.class {
            Class::Broken => t!("class-broken"),
            Class::ByDesign => t!("class-by-design"),
            Class::Unknown => t!("class-unknown"),
        };
        let trend = match group.tally.trend(&digest.total) {
            Some(Trend::Rising) => "↗ ",
            Some(Trend::Falling) => "↘ ",
            _ => "",
        };

        let name = if group.is_overflow {
            t!("log-overflow")
        } else {
            group.template.clone()
        };
        table.row(
            [
                name,
                format!("{trend}{}", exact(group.tally.count)),
                disk_size(group.tally.bytes),
                class,
            ],
            weight(group),
        );
    }
    table.rank(most);

    table
}

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let digest = snapshot.logs()?;
    for path in &digest.partial {
        let file = snapshot.home.relative(path);
        report.add(Finding::new(
            PARTIAL,
            Severity::Note,
            &file,
            t!("log-partial", file = &file, bytes = disk_size(MOST_READ)),
        ));
    }
    if !snapshot.thorough {
        return Ok(());
    }
    let groups: Value = digest
        .groups
        .iter()
        .map(|group| describe(snapshot, digest, group))
        .collect();
    let files: Vec<_> = digest
        .paths
        .iter()
        .map(|path| snapshot.home.relative(path))
        .collect();
    let mut logs =
        json!({"records": digest.total.count, "bytes": digest.total.bytes, "files": files});
    logs["groups"] = groups;
    report.data.insert("logs".to_owned(), logs);
    if digest.total.count > 0 {
        let title = t!(
            "logs-by-count",
            records = exact(digest.total.count),
            groups = digest.groups.len()
        );
        report.tables.extend([
            table(title, digest, |group| group.tally.count, 20),
            table(t!("logs-by-bytes"), digest, |group| group.tally.bytes, 5),
        ]);
    }
    Ok(())
}
