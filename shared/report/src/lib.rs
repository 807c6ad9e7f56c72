//! Findings, gaps and the full picture, with one renderer per format. Knows no rule.

mod chart;
mod finding;
mod fix;
mod html;
mod item;
mod json;
mod markdown;
mod message;
mod prometheus;
mod safe;
mod text;
mod view;

pub use chart::{Tile, TileKind, Treemap, Trend};
pub use finding::{Batch, Finding, Gap, Location, Remedy, Severity};
pub use fix::{Need, Plan, Step, unified_diff};
pub use item::Item;
pub use message::{Message, Room};
pub use prometheus::Metric;
pub use safe::Sanitizer;
pub use text::TextOptions;
pub use view::{Row, Table};

use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub gaps: Vec<Gap>,
    /// What a command that changes something did, line by line. Always printed.
    pub actions: Vec<String>,
    /// A requested preview, line by line. Always printed.
    pub diff: Vec<String>,
    /// The full picture, for `--show`.
    pub tables: Vec<Table>,
    pub trends: Vec<Trend>,
    pub treemaps: Vec<Treemap>,
    pub metrics: Vec<Metric>,
    /// The profile, where the report covers one.
    pub profile: Option<String>,
    /// Further top-level keys of the JSON format.
    pub data: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Clean,
    Findings,
    Incomplete,
}

impl Report {
    pub fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    pub fn gap(&mut self, check: &str, cause: impl Into<String>) {
        let gap = Gap {
            check: check.to_owned(),
            cause: cause.into(),
            profile: None,
            also: Vec::new(),
        };
        // Several checks stumble over one unreadable file.
        match self.gaps.iter_mut().find(|known| known.cause == gap.cause) {
            Some(known) if known.check != check && !known.also.contains(&gap.check) => {
                known.also.push(gap.check)
            }
            Some(_) => {}
            None => self.gaps.push(gap),
        }
    }

    pub fn attach(&mut self, key: &str, data: impl Serialize) {
        self.data.insert(
            key.to_owned(),
            serde_json::to_value(data).expect("report data has string keys"),
        );
    }

    pub fn is_empty(&self) -> bool {
        let no_lines = self.actions.is_empty() && self.diff.is_empty();
        self.findings.is_empty()
            && self.gaps.is_empty()
            && self.tables.is_empty()
            && self.trends.is_empty()
            && self.data.is_empty()
            && no_lines
    }

    /// Takes in the report of one profile among several.
    pub fn absorb(&mut self, profile: &str, other: Self) {
        let name = || Some(profile.to_owned());
        self.findings
            .extend(other.findings.into_iter().map(|finding| Finding {
                profile: name(),
                ..finding
            }));
        self.gaps.extend(other.gaps.into_iter().map(|gap| Gap {
            profile: name(),
            ..gap
        }));
        self.actions.extend(
            other
                .actions
                .iter()
                .map(|line| format!("[{profile}] {line}")),
        );
        self.diff.extend(other.diff);
        self.tables
            .extend(other.tables.into_iter().map(|table| Table {
                title: format!("[{profile}] {}", table.title),
                ..table
            }));
        let titled = |title: &str| format!("[{profile}] {title}");
        self.trends
            .extend(other.trends.into_iter().map(|trend| Trend {
                title: titled(&trend.title),
                ..trend
            }));
        self.treemaps
            .extend(other.treemaps.into_iter().map(|map| Treemap {
                title: titled(&map.title),
                ..map
            }));
        self.metrics.extend(
            other
                .metrics
                .into_iter()
                .map(|metric| metric.with("profile", profile)),
        );
        self.data.entry("profiles").or_insert(serde_json::json!({}))[profile] = other.data.into();
    }

    /// Errors and warnings. Notes never break silence.
    pub fn problems(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.severity != Severity::Note)
    }

    pub fn status(&self) -> Status {
        match (self.gaps.is_empty(), self.problems().next()) {
            (false, _) => Status::Incomplete,
            (true, Some(_)) => Status::Findings,
            (true, None) => Status::Clean,
        }
    }

    /// Puts the worst first, and folds the findings of one cause into the first of them.
    pub fn consolidate(&mut self) {
        self.findings
            .sort_by_key(|finding| (finding.severity, finding.is_symptom));
        let mut places = std::collections::HashMap::new();
        let mut merged: Vec<Finding> = Vec::new();
        for finding in std::mem::take(&mut self.findings) {
            let key = finding
                .cause
                .clone()
                .map(|cause| (finding.profile.clone(), cause));
            match key.map(|key| *places.entry(key).or_insert(merged.len())) {
                Some(place) if place < merged.len() => merged[place].related.push(finding),
                _ => merged.push(finding),
            }
        }
        self.findings = merged;
    }
}
