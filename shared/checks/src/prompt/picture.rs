//! The figures themselves, for `--show` and JSON. Raises no finding.

use super::difference::section_label;
use super::group_label;
use super::limits::BYTES_PER_TOKEN;
use crate::{Check, Snapshot};
use anyhow::Result;
use lean_prompt::{Cost, Measurement};
use lean_report::{Report, Table};
use lean_text::{exact, list, percent, t};
use serde_json::{Value, json};

pub const CHECK: Check = Check { family: "prompt", rules: &[], run };

fn run(snapshot: &Snapshot, report: &mut Report) -> Result<()> {
    let Some(measurement) = snapshot.measurement()?.filter(|_| snapshot.thorough) else { return Ok(()) };
    let figures = &measurement.figures;
    let with_groups = |(platform, cost): (&String, &Cost)| {
        let mut value = json!(cost);
        value["toolsets"] = json!(figures.toolsets(cost));
        value["source"] = json!(figures.source);
        (platform.clone(), value)
    };
    report.attach("prompt", figures.platforms.iter().map(with_groups).collect::<Value>());
    let about = json!({
        "source": figures.source,
        "version": figures.version,
        "context_length": measurement.context_length(),
        "unmeasured": figures.unmeasured,
    });
    report.attach("measurement", about);
    report.tables.push(platforms(measurement));
    if let Some((platform, cost)) = figures.heaviest() {
        report.tables.extend([parts(measurement, platform, cost), tools(platform, cost)]);
    }
    Ok(())
}

fn platforms(measurement: &Measurement) -> Table {
    let figures = &measurement.figures;
    let source = format!("{} {}", figures.source.name(), figures.version.as_deref().unwrap_or(""));
    let window = measurement.context_length();
    let header = [String::new(), t!("column-bytes"), t!("column-prompt"), t!("column-tools")];
    let mut table = Table::new(
        t!("platforms-title", source = source.trim()),
        header.into_iter().chain(window.map(|_| t!("column-window"))),
    );
    for (platform, cost) in &figures.platforms {
        let name = format!("{platform}{}", if cost.unmeasured.is_empty() { "" } else { " *" });
        let share = window.map(|tokens| percent(cost.total, tokens * BYTES_PER_TOKEN));
        table.row(
            [name, exact(cost.total), exact(cost.system_prompt), exact(cost.tools)].into_iter().chain(share),
            cost.total,
        );
    }
    table.rank(usize::MAX);
    if !figures.unmeasured.is_empty() {
        table.footer.push(format!("* {}", t!("unmeasured-list", names = list(figures.unmeasured.keys()))));
    }
    table.footer.extend(window.map(|tokens| t!("window-estimate", tokens = exact(tokens))));
    table
}

fn parts(measurement: &Measurement, platform: &str, cost: &Cost) -> Table {
    let mut table = Table::new(t!("parts-title", platform), [String::new(), t!("column-bytes"), t!("column-share")]);
    let mut parts = std::collections::BTreeMap::<String, u64>::new();
    for (section, bytes) in &cost.sections {
        let is_own = section.starts_with('#') || section == lean_prompt::DATE;
        *parts.entry(section_label(if is_own { "instructions" } else { section })).or_default() += bytes;
    }
    let groups = measurement.figures.toolsets(cost).into_iter().map(|(group, bytes)| (group_label(&group), bytes));
    for (name, bytes) in parts.into_iter().chain(groups) {
        table.row([name, exact(bytes), percent(bytes, cost.total)], bytes);
    }
    table.rank(30);
    table.footer.extend((!cost.deferred.is_empty()).then(|| t!("deferred-tools", count = cost.deferred.len())));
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
