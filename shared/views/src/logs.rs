//! The groups of log records.

use crate::sections::{self, LogGroup};
use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::Table;
use lean_snapshot::{Class, Clock, Digest, Group, Logs, Need, Trend};
use lean_text::{disk_size, exact, t};

pub const VIEW: View = View::new("logs", draw).needs(&[Need::Logs]);

const MOST_BY_COUNT: usize = 20;
const MOST_BY_BYTES: usize = 5;

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    let logs = input.snapshot.logs.get()?;
    let digest = &logs.digest;
    overview.sections.logs = Some(sections::Logs {
        records: digest.total.count,
        bytes: digest.total.bytes,
        files: digest
            .paths
            .iter()
            .map(|path| input.snapshot.home.relative(path))
            .collect(),
        groups: digest
            .groups
            .iter()
            .map(|group| describe(logs, group))
            .collect(),
    });
    if digest.total.count == 0 {
        return Ok(());
    }
    let mut by_count = empty_table(t!(
        "logs-by-count",
        records = exact(digest.total.count),
        groups = digest.groups.len()
    ));
    let mut by_bytes = empty_table(t!("logs-by-bytes"));
    for group in &digest.groups {
        let cells = cells(digest, group);
        by_count.row(cells.clone(), group.tally.count);
        by_bytes.row(cells, group.tally.bytes);
    }
    by_count.rank(MOST_BY_COUNT);
    by_bytes.rank(MOST_BY_BYTES);
    overview.tables.extend([by_count, by_bytes]);
    Ok(())
}

fn describe(logs: &Logs, group: &Group) -> LogGroup {
    let (mut line_files, lines): (Vec<_>, Vec<_>) = group.lines.iter().copied().unzip();
    if logs.digest.paths.len() == 1 {
        line_files.clear();
    }
    LogGroup {
        template: group.template.clone(),
        count: group.tally.count,
        bytes: group.tally.bytes,
        class: group.class,
        level: group.level,
        first: group.tally.span.map(|(first, _)| Clock::time(first)),
        last: group.tally.span.map(|(_, last)| Clock::time(last)),
        trend: group.tally.trend(&logs.digest.total),
        reason: group
            .entry
            .map(|entry| logs.catalogue[entry].reason.about("<*>")),
        overflow: group.is_overflow,
        lines,
        line_files,
    }
}

fn empty_table(title: String) -> Table {
    Table::new(
        title,
        [
            String::new(),
            t!("column-count"),
            t!("column-bytes"),
            t!("column-class"),
        ],
    )
}

fn cells(digest: &Digest, group: &Group) -> [String; 4] {
    let name = if group.is_overflow {
        t!("log-overflow")
    } else {
        group.template.clone()
    };
    let arrow = match group.tally.trend(&digest.total) {
        Some(Trend::Rising) => "↗ ",
        Some(Trend::Falling) => "↘ ",
        Some(Trend::Steady) | None => "",
    };
    let class = match group.class {
        Class::Broken => t!("class-broken"),
        Class::ByDesign => t!("class-by-design"),
        Class::Unknown => t!("class-unknown"),
    };
    [
        name,
        format!("{arrow}{}", exact(group.tally.count)),
        disk_size(group.tally.bytes),
        class,
    ]
}
