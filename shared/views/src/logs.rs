//! The groups of log records.

use crate::sections::{self, LogGroup};
use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_report::Table;
use lean_snapshot::{Class, Clock, Digest, Group, Level, Logs, Need, Trend};
use lean_text::{disk_size, exact, t};

pub const VIEW: View = View::new("logs", draw).needs(&[Need::Logs]);

const MOST_OF_FILES: usize = 20;
const MOST_OF_A_HOME: usize = 10;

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
    let is_of_a_home = input.snapshot.is_of_a_home();
    let records = exact(digest.total.count);
    let groups = digest.groups.len();
    let mut table = empty_table(if is_of_a_home {
        t!("logs-problems", records, groups)
    } else {
        t!("logs-by-count", records, groups)
    });
    for group in &digest.groups {
        if !is_of_a_home || calls_for_a_look(group) {
            table.row(cells(digest, group), group.tally.count);
        }
    }
    if !table.rows.is_empty() {
        table.rank(if is_of_a_home {
            MOST_OF_A_HOME
        } else {
            MOST_OF_FILES
        });
        overview.tables.push(table);
    }
    Ok(())
}

/// Most of a home's records are Hermes's account of its ordinary work.
fn calls_for_a_look(group: &Group) -> bool {
    match group.class {
        Class::Broken => true,
        Class::ByDesign => false,
        Class::Unknown => group.level >= Level::Warning,
    }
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
