//! One page that needs no network and no script. The template escapes all text.

use crate::{Item, Remedy, Report, Severity, Table, TileKind, Treemap, Trend};
use lean_text::{Language, exact, size, t};
use maud::{DOCTYPE, Markup, PreEscaped, html};

fn item(item: &Item) -> Markup {
    let class = match item.severity {
        None | Some(Severity::Error) => "error",
        Some(Severity::Warning) => "warning",
        Some(Severity::Note) => "note",
    };
    html! {
        li class=(class) {
            strong { (item.headline) }
            @for line in &item.details { p { (line) } }
            @for remedy in &item.remedies {
                @match remedy {
                    Remedy::Fix(command) => p.command { span { (t!("remedy-fix", command = "")) } code { (command) } },
                    Remedy::Keep(command) => p.command { span { (t!("remedy-keep", command = "")) } code { (command) } },
                    Remedy::Advice(text) => p { (text) },
                }
            }
        }
    }
}

fn kinds() -> [(TileKind, &'static str, String); 3] {
    [
        (TileKind::Prompt, "prompt", t!("tile-prompt")),
        (TileKind::Used, "used", t!("tile-used")),
        (TileKind::Idle, "idle", t!("tile-idle")),
    ]
}

fn treemap(map: &Treemap) -> Markup {
    let (kinds, weight) = (kinds(), |kind| {
        map.tiles
            .iter()
            .filter(|tile| tile.kind == kind)
            .map(|tile| tile.bytes)
            .sum::<u64>()
    });
    html! {
        figure {
            figcaption {
                strong { (map.title) }
                @for (kind, class, name) in &kinds {
                    @if weight(*kind) > 0 { span.key { i class=(class) {} (name) " " (size(weight(*kind))) } }
                }
            }
            .map {
                @for (tile, [left, top, width, height]) in map.layout() {
                    div class=(kinds[tile.kind as usize].1) title=(format!("{}: {} B", tile.label, exact(tile.bytes)))
                        style=(format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")) {
                        @if width > 11.0 && height > 6.0 { b { (tile.label) } }
                        @if width > 11.0 && height > 11.0 { (size(tile.bytes)) }
                    }
                }
            }
        }
    }
}

fn trend(trend: &Trend) -> Markup {
    let heights = trend.heights(usize::MAX);
    let step = 300.0 / (heights.len().max(2) - 1) as f64;
    let points: Vec<_> = heights
        .iter()
        .zip(0..)
        .map(|(height, index)| {
            format!("{:.1},{:.1}", f64::from(index) * step, 56.0 - height * 52.0)
        })
        .collect();
    html! {
        figure.trend {
            figcaption { strong { (trend.title) } }
            svg viewBox="0 0 300 60" preserveAspectRatio="none" role="img" aria-label=(trend.title) {
                polyline points=(points.join(" ")) {}
            }
            .ends {
                @for (time, value) in [trend.points.first(), trend.points.last()].into_iter().flatten() {
                    span { (time.date_naive()) ": " ((trend.spell)(*value)) }
                }
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    html! {
        details {
            summary { (table.title) }
            table {
                tr { @for cell in &table.header { th { (cell) } } }
                @for row in &table.rows { tr { @for cell in &row.cells { td { (cell) } } } }
            }
            @for line in &table.footer { p { (line) } }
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
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string() + "\n"
}

impl Report {
    pub fn to_html(&self) -> String {
        let (lines, notes) = ([&self.diff[..], &self.actions].concat(), self.notes());
        let body = html! {
            @if !lines.is_empty() { pre { (lines.join("\n")) } }
            ol { @for problem in &self.items() { (item(problem)) } }
            @if !self.treemaps.is_empty() { h2 { (t!("treemaps-title")) } .grid { @for map in &self.treemaps { (treemap(map)) } } }
            @if !self.trends.is_empty() { h2 { (t!("trends-title")) } .grid { @for line in &self.trends { (trend(line)) } } }
            @if !notes.is_empty() {
                details {
                    summary { (t!("notes-title", count = notes.len())) }
                    ul { @for note in &notes { (item(note)) } }
                }
            }
            @for figures in &self.tables { (table(figures)) }
        };
        page(&self.title(), body)
    }

    /// The problems alone: mail programs do not draw the charts.
    pub fn to_mail(&self, title: &str, footer: &str) -> String {
        page(
            title,
            html! { ol { @for problem in &self.items() { (item(problem)) } } p { (footer) } },
        )
    }
}
