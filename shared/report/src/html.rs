//! One page that needs no network and no script. The template escapes all text.

use crate::chart::{self, PlacedTile, TileKind, Treemap, Trend};
use crate::item::Item;
use crate::view::Table;
use crate::{Remedy, Report, Severity};
use chrono::{DateTime, Utc};
use lean_text::{Language, exact, size, t};
use maud::{DOCTYPE, Markup, PreEscaped, html};

// The room that text needs in a tile, in percent of the map.
const TEXT_WIDTH: f64 = 11.0;
const ONE_LINE_HEIGHT: f64 = 6.0;
const TWO_LINES_HEIGHT: f64 = 11.0;

// The drawing of a trend, in the units of its SVG.
const TREND_WIDTH: f64 = 300.0;
const TREND_HEIGHT: f64 = 60.0;
/// Keeps the stroke from being clipped at the top and the bottom.
const TREND_MARGIN: f64 = 4.0;

impl Report {
    pub fn to_html(&self) -> String {
        let changes = self.change_lines();
        let notes = self.notes();
        let body = html! {
            @if !changes.is_empty() {
                pre { (changes.join("\n")) }
            }
            (problems(&self.items()))
            @if !self.treemaps.is_empty() {
                h2 { (t!("treemaps-title")) }
                .grid {
                    @for map in &self.treemaps { (treemap_figure(map)) }
                }
            }
            @if !self.trends.is_empty() {
                h2 { (t!("trends-title")) }
                .grid {
                    @for trend in &self.trends { (trend_figure(trend)) }
                }
            }
            @if !notes.is_empty() {
                details {
                    summary { (t!("notes-title", count = notes.len())) }
                    ul {
                        @for note in &notes { (list_item(note)) }
                    }
                }
            }
            @for table in &self.tables { (folded_table(table)) }
        };
        page(&self.title(), body)
    }

    /// The problems alone: mail programs do not draw the charts.
    pub fn to_mail(&self, title: &str, footer: &str) -> String {
        let body = html! {
            (problems(&self.items()))
            p { (footer) }
        };
        page(title, body)
    }
}

fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang=(Language::current().code()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                (body)
            }
        }
    };
    page.into_string() + "\n"
}

fn problems(items: &[Item]) -> Markup {
    html! {
        ol {
            @for item in items { (list_item(item)) }
        }
    }
}

fn list_item(item: &Item) -> Markup {
    let class = match item.severity {
        None | Some(Severity::Error) => "error",
        Some(Severity::Warning) => "warning",
        Some(Severity::Note) => "note",
    };
    html! {
        li class=(class) {
            strong { (item.headline) }
            @for line in &item.details { p { (line) } }
            @for remedy in &item.remedies { (remedy_paragraph(remedy)) }
        }
    }
}

fn remedy_paragraph(remedy: &Remedy) -> Markup {
    // The command has an element of its own, so the message is asked for its label alone.
    match remedy {
        Remedy::Fix(command) => command_paragraph(&t!("remedy-fix", command = ""), command),
        Remedy::Keep(command) => command_paragraph(&t!("remedy-keep", command = ""), command),
        Remedy::Advice(text) => html! { p { (text) } },
    }
}

fn command_paragraph(label: &str, command: &str) -> Markup {
    html! {
        p.command {
            span { (label) }
            code { (command) }
        }
    }
}

fn treemap_figure(map: &Treemap) -> Markup {
    html! {
        figure {
            figcaption {
                strong { (map.title) }
                @for kind in [TileKind::Prompt, TileKind::Used, TileKind::Idle] {
                    (legend_entry(kind, map.bytes_of(kind)))
                }
            }
            .map {
                @for placed in map.layout() { (tile_box(placed)) }
            }
        }
    }
}

fn tile_class(kind: TileKind) -> &'static str {
    match kind {
        TileKind::Prompt => "prompt",
        TileKind::Used => "used",
        TileKind::Idle => "idle",
    }
}

fn legend_entry(kind: TileKind, bytes: u64) -> Markup {
    let name = match kind {
        TileKind::Prompt => t!("tile-prompt"),
        TileKind::Used => t!("tile-used"),
        TileKind::Idle => t!("tile-idle"),
    };
    html! {
        @if bytes > 0 {
            span.key {
                i class=(tile_class(kind)) {}
                (name) " " (size(bytes))
            }
        }
    }
}

fn tile_box(PlacedTile { tile, area }: PlacedTile) -> Markup {
    let tooltip = format!("{}: {} B", tile.label, exact(tile.bytes));
    let position = format!(
        "left:{:.2}%;top:{:.2}%;width:{:.2}%;height:{:.2}%",
        area.left, area.top, area.width, area.height
    );
    html! {
        div class=(tile_class(tile.kind)) title=(tooltip) style=(position) {
            @if area.width > TEXT_WIDTH {
                @if area.height > ONE_LINE_HEIGHT { b { (tile.label) } }
                @if area.height > TWO_LINES_HEIGHT { (size(tile.bytes)) }
            }
        }
    }
}

fn trend_figure(trend: &Trend) -> Markup {
    let view_box = format!("0 0 {TREND_WIDTH} {TREND_HEIGHT}");
    html! {
        figure.trend {
            figcaption { strong { (trend.title) } }
            svg viewBox=(view_box) preserveAspectRatio="none" role="img" aria-label=(trend.title) {
                polyline points=(polyline_points(trend)) {}
            }
            .ends {
                @if let Some((time, value)) = trend.points.first() {
                    (dated_value(trend, time, *value))
                }
                @if let Some((time, value)) = trend.points.last() {
                    (dated_value(trend, time, *value))
                }
            }
        }
    }
}

fn polyline_points(trend: &Trend) -> String {
    let heights = chart::heights(&trend.values());
    let segments = heights.len().saturating_sub(1).max(1);
    let step = TREND_WIDTH / segments as f64;
    let bottom = TREND_HEIGHT - TREND_MARGIN;
    let rise = TREND_HEIGHT - 2.0 * TREND_MARGIN;
    let mut points = Vec::new();
    for (index, height) in heights.iter().enumerate() {
        let x = index as f64 * step;
        let y = bottom - height * rise;
        points.push(format!("{x:.1},{y:.1}"));
    }
    points.join(" ")
}

fn dated_value(trend: &Trend, time: &DateTime<Utc>, value: u64) -> Markup {
    let spelled = (trend.spell)(value);
    html! { span { (time.date_naive()) ": " (spelled) } }
}

fn folded_table(table: &Table) -> Markup {
    html! {
        details {
            summary { (table.title) }
            table {
                tr {
                    @for cell in &table.header { th { (cell) } }
                }
                @for row in &table.rows {
                    tr {
                        @for cell in &row.cells { td { (cell) } }
                    }
                }
            }
            @for line in &table.footer { p { (line) } }
        }
    }
}
