//! What each platform sends, and what that is made of.

use crate::sections::{MeasurementFacts, PlatformPrompt};
use crate::view::{Overview, View};
use anyhow::Result;
use lean_analysis::Input;
use lean_analysis::prompt::{group_label, section_label};
use lean_analysis::toolsets::idle;
use lean_report::{Metric, Table, Tile, TileKind, Treemap};
use lean_snapshot::{BYTES_PER_TOKEN, Cost, Figures, Measurement, Names, Need, Section, Source};
use lean_text::{exact, list, percent, size, t};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub const VIEW: View = View::new("prompt", draw).needs(&[Need::Measurement]);
/// It marks what is idle, and so reads every tool call.
pub const TILES: View = View::new("prompt", draw_tiles)
    .needs(&[Need::Measurement])
    .more_needs(idle::needs)
    .for_treemaps_and_metrics();

const MOST_PARTS: usize = 30;
const MOST_TOOLS: usize = 8;

fn draw(input: Input, overview: &mut Overview) -> Result<()> {
    if let Some(measurement) = input.snapshot.measurement.get()? {
        draw_measurement(measurement, overview);
    }
    Ok(())
}

fn draw_tiles(input: Input, overview: &mut Overview) -> Result<()> {
    if let Some(measurement) = input.snapshot.measurement.get()? {
        add_tiles(input, &measurement.figures, overview);
    }
    Ok(())
}

pub(crate) fn draw_measurement(measurement: &Measurement, overview: &mut Overview) {
    let figures = &measurement.figures;
    let mut by_platform = BTreeMap::new();
    for (platform, cost) in &figures.platforms {
        let prompt = PlatformPrompt {
            cost: cost.clone(),
            toolsets: figures.toolsets(cost),
            source: figures.source,
            tokens: measurement.tokens.get(platform).cloned(),
        };
        by_platform.insert(platform.clone(), prompt);
    }
    overview.sections.prompt = Some(by_platform);
    overview.sections.measurement = Some(MeasurementFacts {
        source: figures.source,
        version: figures.version.clone(),
        context_length: measurement.context_length(),
        unmeasured: figures.unmeasured.clone(),
    });
    overview.tables.push(platforms_table(measurement));
    if let Some((platform, cost)) = figures.heaviest() {
        overview.tables.push(parts_table(figures, platform, cost));
        if cost.tools > 0 {
            overview.tables.push(tools_table(platform, cost));
        }
    }
}

pub(crate) fn add_tiles(input: Input, figures: &Figures, overview: &mut Overview) {
    // The check of idle weight reports a history that cannot be read.
    let idle_tools: Names = idle::find(input)
        .unwrap_or_default()
        .into_iter()
        .flat_map(|idle| idle.tools)
        .collect();
    let mut platforms = Vec::from_iter(&figures.platforms);
    platforms.sort_by_key(|(_, cost)| Reverse(cost.total));
    for (platform, cost) in platforms {
        let tiles = tiles(figures, cost, &idle_tools);
        for metric in metrics(cost, &tiles) {
            overview.metrics.push(metric.with("platform", platform));
        }
        overview.treemaps.push(Treemap {
            title: t!("labelled", label = platform, text = size(cost.total)),
            tiles,
        });
    }
}

fn platforms_table(measurement: &Measurement) -> Table {
    let figures = &measurement.figures;
    let source = format!(
        "{} {}",
        figures.source.name(),
        figures.version.as_deref().unwrap_or("")
    );
    let header = [
        String::new(),
        t!("column-bytes"),
        t!("column-prompt"),
        t!("column-tools"),
    ];
    let mut table = Table::new(t!("platforms-title", source = source.trim()), header);
    for (platform, cost) in &figures.platforms {
        table.row(platform_cells(measurement, platform, cost), cost.total);
    }
    table.rank(usize::MAX);
    if !figures.unmeasured.is_empty() {
        table.footer.push(format!(
            "* {}",
            t!("unmeasured-list", names = list(figures.unmeasured.keys()))
        ));
    }
    if let Some(tokens) = measurement.tokens.values().next() {
        let tokenizer = &tokens.tokenizer;
        table.header.push(t!("column-tokens"));
        table.footer.push(if tokens.is_estimate {
            t!("tokens-estimate", tokenizer)
        } else {
            t!("tokens-own", tokenizer)
        });
    }
    if let Some(window) = measurement.context_length() {
        table.header.push(t!("column-window"));
        table
            .footer
            .push(t!("window-estimate", tokens = exact(window)));
    }
    table
}

fn platform_cells(measurement: &Measurement, platform: &str, cost: &Cost) -> Vec<String> {
    let name = if cost.unmeasured.is_empty() {
        platform.to_owned()
    } else {
        format!("{platform} *")
    };
    let mut cells = vec![
        name,
        exact(cost.total),
        exact(cost.system_prompt),
        exact(cost.tools),
    ];
    let mut token_count = cost.total / BYTES_PER_TOKEN;
    if let Some(tokens) = measurement.tokens.get(platform) {
        token_count = tokens.total;
        let about = if tokens.is_estimate { "~" } else { "" };
        cells.push(format!("{about}{}", exact(token_count)));
    }
    if let Some(window) = measurement.context_length() {
        cells.push(percent(token_count, window));
    }
    cells
}

/// The instructions of an agent that was asked are one part, since its user cannot edit them.
fn prompt_parts(figures: &Figures, cost: &Cost) -> BTreeMap<String, u64> {
    let mut parts = BTreeMap::new();
    for (section, bytes) in &cost.sections {
        let label = match Section::of(section) {
            Section::Heading(_) if figures.source != Source::Request => t!("part-instructions"),
            Section::Date => t!("part-instructions"),
            _ => section_label(section),
        };
        *parts.entry(label).or_default() += bytes;
    }
    parts
}

fn tiles(figures: &Figures, cost: &Cost, idle_tools: &Names) -> Vec<Tile> {
    let mut tiles = Vec::new();
    for (label, bytes) in prompt_parts(figures, cost) {
        tiles.push(Tile {
            label,
            bytes,
            kind: TileKind::Prompt,
        });
    }
    let mut groups = BTreeMap::<_, u64>::new();
    for (tool, bytes) in cost.tool_weights() {
        let kind = if idle_tools.contains(&tool) {
            TileKind::Idle
        } else {
            TileKind::Used
        };
        *groups
            .entry((kind, figures.group(&tool).name().to_owned()))
            .or_default() += bytes;
    }
    for ((kind, label), bytes) in groups {
        tiles.push(Tile { label, bytes, kind });
    }
    tiles
}

fn metrics(cost: &Cost, tiles: &[Tile]) -> [Metric; 5] {
    let idle_bytes = tiles
        .iter()
        .filter(|tile| tile.kind == TileKind::Idle)
        .map(|tile| tile.bytes)
        .sum();
    [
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
            idle_bytes,
        ),
    ]
}

fn parts_table(figures: &Figures, platform: &str, cost: &Cost) -> Table {
    let mut parts = Vec::from_iter(prompt_parts(figures, cost));
    for (group, bytes) in figures.toolsets(cost) {
        parts.push((group_label(&group), bytes));
    }
    let mut table = Table::new(
        t!("parts-title", platform),
        [String::new(), t!("column-bytes"), t!("column-share")],
    );
    for (name, bytes) in parts {
        table.row([name, exact(bytes), percent(bytes, cost.total)], bytes);
    }
    table.rank(MOST_PARTS);
    if let Some(bytes) = cost.deferred_bytes {
        table.footer.push(t!(
            "deferred-by-request",
            count = cost.deferred.len(),
            bytes = size(bytes),
            names = list(&cost.deferred)
        ));
    } else if !cost.deferred.is_empty() {
        let bytes = size(cost.listing_bytes.values().sum());
        table
            .footer
            .push(t!("deferred-tools", count = cost.deferred.len(), bytes));
    }
    table
}

fn tools_table(platform: &str, cost: &Cost) -> Table {
    let mut table = Table::new(t!("tools-title", platform), []);
    for (tool, &bytes) in &cost.tool_bytes {
        table.row([tool.clone(), exact(bytes)], bytes);
    }
    table.rank(MOST_TOOLS);
    table
}
