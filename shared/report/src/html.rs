//! One page that needs no network and no script. The template escapes all text.

use crate::chart::{self, PlacedTile, TileKind, Treemap, Trend};
use crate::item::Item;
use crate::view::Table;
use crate::{Breakdown, Remedy, Report, Severity};
use chrono::{DateTime, Utc};
use lean_home::local_time;
use lean_text::{Language, exact, size, t};
use maud::{DOCTYPE, Markup, PreEscaped, html};

// The room that text needs in a tile, in percent of the map.
const TEXT_WIDTH: f64 = 11.0;
const ONE_LINE_HEIGHT: f64 = 6.0;
const TWO_LINES_HEIGHT: f64 = 11.0;

/// More do not fit a phone side by side, and are turned.
const MOST_LEVEL_HEADERS: usize = 6;

// The drawing of a trend, in the units of its SVG.
const TREND_WIDTH: f64 = 300.0;
const TREND_HEIGHT: f64 = 60.0;
/// Keeps the stroke from being clipped at the top. The bottom is zero.
const TREND_MARGIN: f64 = 4.0;

impl Report {
    pub fn to_html(&self) -> String {
        let changes = self.change_lines();
        let notes = self.notes();
        // One picture comes before the problems. Without a cost, it is the heaviest request.
        let leading = if self.breakdowns.is_empty() {
            self.treemaps.len().min(1)
        } else {
            0
        };
        let (leading_maps, other_maps) = self.treemaps.split_at(leading);
        let body = html! {
            (self.head())
            @if !changes.is_empty() {
                pre { (changes.join("\n")) }
            }
            .grid {
                @for breakdown in &self.breakdowns { (breakdown_figure(breakdown)) }
                @for map in leading_maps { (treemap_figure(map)) }
            }
            (self.problem_list())
            @if !self.trends.is_empty() {
                h2 { (t!("trends-title")) }
                .grid {
                    @for trend in &self.trends { (trend_figure(trend)) }
                }
            }
            @if !other_maps.is_empty() {
                h2 { (t!("treemaps-title")) }
                .grid {
                    @for map in other_maps { (treemap_figure(map)) }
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
            (self.head())
            (self.problem_list())
            p { (footer) }
        };
        page(title, body)
    }

    fn head(&self) -> Markup {
        html! {
            @if let Some(origin) = &self.origin {
                p {
                    (local_time(origin.time))
                    @if let Some(home) = &origin.home { " · " (home) }
                }
            }
            @if let Some(caveat) = self.caveat() { p { (caveat) } }
            @if let Some(week) = &self.week { p { (week.line()) } }
        }
    }

    fn problem_list(&self) -> Markup {
        html! {
            ol {
                @for item in &self.items() { (list_item(item)) }
            }
            ul {
                @for hint in &self.hints() { (list_item(hint)) }
            }
        }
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

fn breakdown_figure(breakdown: &Breakdown) -> Markup {
    html! {
        figure.cost {
            figcaption { strong { (breakdown.title) } }
            @for part in &breakdown.parts {
                .ends { b { (part.label) } span { (part.amount) " · " (part.percent()) } }
                .bar { i style={ "width:" (part.percent()) } {} }
            }
            @for note in &breakdown.notes { p.key { (note) } }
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
            @for line in item.all_details() { p { (line) } }
            @for remedy in &item.remedies { (remedy_paragraph(remedy)) }
        }
    }
}

fn remedy_paragraph(remedy: &Remedy) -> Markup {
    // The command has an element of its own, so the message is asked for its label alone.
    match remedy {
        Remedy::Fix(offer) => command_paragraph(&t!("remedy-fix", command = ""), &offer.command),
        Remedy::Keep(offer) => command_paragraph(&t!("remedy-keep", command = ""), &offer.command),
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
    let points = polyline_points(trend);
    html! {
        figure.trend {
            figcaption { strong { (trend.title) } }
            svg viewBox=(view_box) preserveAspectRatio="none" role="img" aria-label=(trend.title) {
                polygon points={ "0," (TREND_HEIGHT) " " (points) " " (TREND_WIDTH) "," (TREND_HEIGHT) } {}
                polyline points=(points) {}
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
    let rise = TREND_HEIGHT - TREND_MARGIN;
    let mut points = Vec::new();
    for (index, height) in heights.iter().enumerate() {
        let x = index as f64 * step;
        let y = TREND_HEIGHT - height * rise;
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
            table class=[(table.header.len() > MOST_LEVEL_HEADERS).then_some("wide")] {
                tr {
                    @for cell in &table.header { th { span { (cell) } } }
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
