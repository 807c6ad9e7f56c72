//! The figures themselves, for `--show` and JSON. Raises no finding.

use super::difference::section_label;
use super::group_label;
use super::limits::BYTES_PER_TOKEN;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_prompt::{Cost, Measurement};
use lean_report::{Metric, Report, Table, Tile, TileKind, Treemap};
use lean_text::{exact, list, percent, t};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const CHECK: Check = Check {
    family: "prompt",
    rules: &[],
    run,
};

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let Some(measurement) = snapshot.measurement()?.filter(|_| snapshot.thorough) else {
        return Ok(());
    };
    draw(snapshot, measurement, report);
    Ok(())
}

pub(crate) fn draw(snapshot: &Snapshot, measurement: &Measurement, report: &mut Report) {
    let figures = &measurement.figures;
    let with_groups = |(platform, cost): (&String, &Cost)| {
        let mut value = json!(cost);
        value["toolsets"] = json!(figures.toolsets(cost));
        value["source"] = json!(figures.source);
        if let Some(tokens) = measurement.tokens.get(platform) {
            value["tokens"] = json!(tokens);
        }
        (platform.clone(), value)
    };
    report.attach(
        "prompt",
        figures.platforms.iter().map(with_groups).collect::<Value>(),
    );
    let about = json!({
        "source": figures.source,
        "version": figures.version,
        "context_length": measurement.context_length(),
        "unmeasured": figures.unmeasured,
    });
    report.attach("measurement", about);
    report.tables.push(platforms(measurement));
    chart(snapshot, measurement, report);
    if let Some((platform, cost)) = figures.heaviest() {
        report
            .tables
            .extend([parts(measurement, platform, cost), tools(platform, cost)]);
    }
}

fn platforms(measurement: &Measurement) -> Table {
    let figures = &measurement.figures;
    let source = format!(
        "{} {}",
        figures.source.name(),
        figures.version.as_deref().unwrap_or("")
    );
    let window = measurement.context_length();
    let counted = measurement.tokens.values().next();
    let header = [
        String::new(),
        t!("column-bytes"),
        t!("column-prompt"),
        t!("column-tools"),
    ]
    .into_iter()
    .chain(counted.map(|_| t!("column-tokens")));
    let mut table = Table::new(
        t!("platforms-title", source = source.trim()),
        header.chain(window.map(|_| t!("column-window"))),
    );
    for (platform, cost) in &figures.platforms {
        let name = format!(
            "{platform}{}",
            if cost.unmeasured.is_empty() { "" } else { " *" }
        );
        let tokens = measurement.tokens.get(platform);
        let share = window.map(|window| {
            percent(
                tokens.map_or(cost.total / BYTES_PER_TOKEN, |tokens| tokens.total),
                window,
            )
        });
        let tokens = tokens.map(|tokens| {
            format!(
                "{}{}",
                if tokens.is_estimate { "~" } else { "" },
                exact(tokens.total)
            )
        });
        table.row(
            [
                name,
                exact(cost.total),
                exact(cost.system_prompt),
                exact(cost.tools),
            ]
            .into_iter()
            .chain(tokens)
            .chain(share),
            cost.total,
        );
    }
    table.rank(usize::MAX);
    if !figures.unmeasured.is_empty() {
        table.footer.push(format!(
            "* {}",
            t!("unmeasured-list", names = list(figures.unmeasured.keys()))
        ));
    }
    table
        .footer
        .extend(counted.map(|tokens| match tokens.is_estimate {
            true => t!("tokens-estimate", tokenizer = &tokens.tokenizer),
            false => t!("tokens-own", tokenizer = &tokens.tokenizer),
        }));
    table
        .footer
        .extend(window.map(|tokens| t!("window-estimate", tokens = exact(tokens))));
    table
}

/// The agent's own instructions are one part.
fn prompt_parts(cost: &Cost) -> BTreeMap<String, u64> {
    let mut parts = BTreeMap::new();
    for (section, bytes) in &cost.sections {
        let is_own = section.starts_with('#') || section == lean_prompt::DATE;
        *parts
            .entry(section_label(if is_own { "instructions" } else { section }))
            .or_default() += bytes;
    }
    parts
}

fn chart(snapshot: &Snapshot, measurement: &Measurement, report: &mut Report) {
    let figures = &measurement.figures;
    // The check of idle weight reports a history that cannot be read.
    let idle: lean_home::Names = crate::toolsets::idle::find(snapshot)
        .into_iter()
        .flatten()
        .flat_map(|idle| idle.tools)
        .collect();
    let mut platforms: Vec<_> = figures.platforms.iter().collect();
    platforms.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.total));
    for (platform, cost) in platforms {
        let mut groups = BTreeMap::<_, u64>::new();
        for (tool, bytes) in cost.tool_weights() {
            let kind = if idle.contains(&tool) {
                TileKind::Idle
            } else {
                TileKind::Used
            };
            *groups
                .entry((kind, super::plain_name(figures.group(&tool)).to_owned()))
                .or_default() += bytes;
        }
        let wasted = groups
            .iter()
            .filter(|((kind, _), _)| *kind == TileKind::Idle)
            .map(|(_, bytes)| bytes)
            .sum();
        let metrics = [
            Metric::new(
                "request_bytes",
                "What is sent before the user's first word.",
                cost.total,
            ),
            Metric::new(
                "system_prompt_bytes",
                "The system prompt, with the skills index.",
                cost.system_prompt,
            ),
            Metric::new("skills_index_bytes", "The skills index.", cost.skills_index),
            Metric::new("tools_bytes", "The tool schemas.", cost.tools),
            Metric::new(
                "idle_tools_bytes",
                "The schemas of tools with no recorded use.",
                wasted,
            ),
        ];
        report
            .metrics
            .extend(metrics.map(|metric| metric.with("platform", platform)));
        let prompt = prompt_parts(cost)
            .into_iter()
            .map(|(label, bytes)| ((TileKind::Prompt, label), bytes));
        let tiles = prompt
            .chain(groups)
            .map(|((kind, label), bytes)| Tile { label, bytes, kind })
            .collect();
        report.treemaps.push(Treemap {
            title: format!("{platform}: {}", lean_text::size(cost.total)),
            tiles,
        });
    }
}

fn parts(measurement: &Measurement, platform: &str, cost: &Cost) -> Table {
    let mut table = Table::new(
        t!("parts-title", platform),
        [String::new(), t!("column-bytes"), t!("column-share")],
    );

    let groups = measurement
        .figures
        .toolsets(cost)
        .into_iter()
        .map(|(group, bytes)| (group_label(&group), bytes));
    for (name, bytes) in prompt_parts(cost).into_iter().chain(groups) {
        table.row([name, exact(bytes), percent(bytes, cost.total)], bytes);
    }
    table.rank(30);
    if !cost.deferred.is_empty() {
        let bytes = lean_text::size(cost.listing_bytes.values().sum());
        table
            .footer
            .push(t!("deferred-tools", count = cost.deferred.len(), bytes));
    }
    table
}

fn tools(platform: &str, cost: &Cost) -> Table {
    let mut table = Table::new(t!("tools-title", platform), []);
    for (tool, bytes) in &cost.tool_bytes {
        table.row([tool.clone(), exact(*bytes)], *bytes);
    }
    table.rank(8);
    table
}
